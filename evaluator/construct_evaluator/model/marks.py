"""Marks such as `{path}` in the words of a program that the policy runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

# Programs read a word that starts so as an option, a file of options or a command.
OPTION_STARTS = ("-", "+", "@")
MAX_ARGUMENT = 32 * 1024


def parameters_of(fact: Mapping[str, Any]) -> list[str]:
    """Those that an outside fact declares, and then `path` if its words use that without declaring it."""
    takes = list(fact.get("takes", ()))
    uses_path = any("{path}" in str(word) for word in fact.get("run", ()))
    return [*takes, "path"] if uses_path and "path" not in takes else takes


def filled(word: str, values: Mapping[str, str]) -> str:
    """In one pass, so that a value which holds a mark stays as it is."""
    first, *rest = word.split("{")
    pieces = [first]
    for piece in rest:
        name, closing, after = piece.partition("}")
        pieces.append(values[name] + after if closing and name in values else "{" + piece)
    return "".join(pieces)


def as_operand(path: str) -> str:
    return "./" + path if path.startswith(OPTION_STARTS) else path
