"""Values as parts of a text."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown
from construct_evaluator.system import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# A class cannot hold a brace, since braces are expanded first. `?` stands in for it, and for a comma.
_IN_GLOBS = str.maketrans({"*": "[*]", "?": "[?]", "[": "[[]", "{": "?", "}": "?", ",": "?"})


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple)):
        return " ".join(map(as_text, value))
    if isinstance(value, Unknown):
        return "..."
    return "" if value is None else jsonio.dumps(value)


def joined(values: Iterable[Any]) -> str | Unknown:
    texts = []
    for value in values:
        for item in value if isinstance(value, (list, tuple)) else [value]:
            if isinstance(item, Unknown):
                return item
        texts.append(as_text(value))
    return "".join(texts)


def escaped(kind: str, value: Any) -> str | Unknown:
    """A pattern of that kind, `glob` or `regex`, which matches the value."""
    text = joined([value])
    if isinstance(text, Unknown):
        return text
    if kind == "glob":
        return text.translate(_IN_GLOBS)
    import re

    return re.escape(text)
