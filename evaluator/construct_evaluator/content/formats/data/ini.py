"""Reads INI as Python's tools write it: `setup.cfg`, `tox.ini`, `.coveragerc`."""

from __future__ import annotations

from construct_evaluator.content.formats.data.cursor import UnreadableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read_ini(text: str, strict: bool = True) -> dict[str, Any]:
    """Each section's settings. A setting above the first section stands beside the sections.

    A line that is no setting raises UnreadableError, or without `strict` is a key with no value.
    """
    sections: dict[str, dict[str, list[str]]] = {"": {}}
    section, key, key_indent = sections[""], "", 0
    for number, written in enumerate(text.split("\n"), 1):
        line = written.partition(" #")[0].strip()
        indent = len(written) - len(written.lstrip())
        if not line or line[0] in "#;":
            continue
        if key and indent > key_indent:
            section[key].append(line)
        elif line[0] == "[" and line[-1] == "]":
            section, key = sections.setdefault(line.strip("[] "), {}), ""
        else:
            end = min(line.find(mark) if mark in line else len(line) for mark in "=:")
            if strict and end in (0, len(line)):
                raise UnreadableError(f"line {number}: expected a key and `=`")
            key, key_indent = line[:end].strip(), indent
            section[key] = [line[end + 1 :]]
    read = {name: {key: _value(lines) for key, lines in one.items()} for name, one in sections.items()}
    return {**read.pop(""), **read}


def _value(lines: list[str]) -> str | int | float:
    """A list means the same on one line as on several, so commas and line breaks get one spelling."""
    text = ", ".join(item.strip() for line in lines for item in line.split(",") if item.strip())
    digits = text.removeprefix("-").replace(".", "", 1)
    if not (digits.isascii() and digits.isdigit()):
        return text
    return float(text) if "." in text else int(text)
