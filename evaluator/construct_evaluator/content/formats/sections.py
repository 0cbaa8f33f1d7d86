"""The sections of a TOML or INI file by their headers alone, so that even a malformed file has some."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def is_under(key: str, section: str) -> bool:
    """INI files mark a subsection in several ways: `pylint.basic`, `mypy-yaml`, `coverage:run`."""
    key, section = (one.translate({ord("-"): ".", ord(":"): ".", ord('"'): None}) for one in (key, section))
    return f"{key}.".startswith(f"{section}.")


def sections_in(text: str, names: Sequence[str]) -> dict[str, list[str]]:
    """The lines under each named section, without blanks and comment lines."""
    found: dict[str, list[str]] = {}
    name = None
    for raw in text.splitlines():
        line = "".join(raw.partition(" #")[0].split())
        if line[:1] == "[" and line[-1] == "]" and raw[0] == "[":
            name = next((one for one in names if is_under(line.strip("[]"), one)), None)
        if name and line and line[0] not in "#;":
            found.setdefault(name, []).append(raw)
    return found
