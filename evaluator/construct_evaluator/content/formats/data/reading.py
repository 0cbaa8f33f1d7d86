"""Reads a file of data in the format that its name gives, or else in the first that fits."""

from __future__ import annotations

from construct_evaluator.content.formats.data.cursor import UnreadableError
from construct_evaluator.system.jsonio import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def documents_in(text: str, name: str) -> list[Any]:
    """A blank file has none, and only YAML may have several. Raises UnreadableError."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        return []
    reader = _BY_ENDING.get(name.rpartition(".")[2].lower(), _any_format)
    try:
        return reader(text)
    except RecursionError:
        raise UnreadableError("it is nested too deeply") from None
    except ValueError:
        raise UnreadableError("a number is too long") from None


def _json(text: str) -> list[Any]:
    try:
        return [loads(text)]
    except ValueError:
        from construct_evaluator.content.formats.jsonc import blank_extras, error_in

    bare = blank_extras(text)
    try:
        return [loads(bare)] if bare.strip() else []
    except ValueError as error:
        raise UnreadableError(error_in(bare) or str(error)) from None


def _toml(text: str) -> list[Any]:
    from construct_evaluator.content.formats.data.toml import read_toml

    return [read_toml(text)]


def _yaml(text: str) -> list[Any]:
    from construct_evaluator.content.formats.data.yaml import read_yaml

    return [document for document in read_yaml(text) if document is not None]


def _ini(text: str) -> list[Any]:
    from construct_evaluator.content.formats.data.ini import read_ini

    return [read_ini(text)]


def _any_format(text: str) -> list[Any]:
    """For names such as `Pipfile` and `.nycrc`. Any prose is a YAML value, so only a mapping counts."""
    has_section = text.startswith("[") or "\n[" in text
    for reader in (_json, _toml, _yaml, _ini) if has_section else (_json, _toml, _yaml):
        try:
            documents = reader(text)
        except UnreadableError:
            continue
        if all(isinstance(document, dict) for document in documents):
            return documents
    raise UnreadableError("it is not JSON, TOML, YAML or INI")


_BY_ENDING = {
    **dict.fromkeys(("json", "jsonc"), _json),
    **dict.fromkeys(("yaml", "yml"), _yaml),
    **dict.fromkeys(("ini", "cfg", "coveragerc", "flake8", "pylintrc", "editorconfig"), _ini),
    "toml": _toml,
}
