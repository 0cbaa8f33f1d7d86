"""JSON with comments and trailing commas, and whether a text is JSON at all."""

from __future__ import annotations

from construct_evaluator.system.jsonio import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Unclosed strings and comments match to their limit, so that no text is scanned twice.
_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_COMMENT = _STRING + r"|(//[^\r\n]*|/\*[\s\S]*?\*/|\A\ufeff)|/\*[\s\S]*"
_TRAILING_COMMA = _STRING + r"|[\[{]\s*,|(,)(?=\s*[\]}])"


def blank_extras(text: str) -> str:
    """`text` with its BOM, comments and trailing commas as spaces. Offsets and line ends stay."""
    return _blanked(_TRAILING_COMMA, blank_comments(text))


def blank_comments(text: str) -> str:
    """The same, but trailing commas stay."""
    return _blanked(_COMMENT, text)


def _blanked(pattern: str, text: str) -> str:
    import re

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0]

    return re.sub(pattern, blank, text)


def error_in(text: str, comments: bool = False, templates: Sequence[str] = ()) -> str | None:
    """Where and why `text` is not JSON, or None. The answer never quotes the text.

    A blank text has no error, and nor has one that first fails at a marker among `templates`.
    """
    text = text.removeprefix("\ufeff")
    try:
        loads(text)
    except ValueError:
        return _first_error(blank_extras(text) if comments else text, templates)
    return None


def _first_error(text: str, templates: Sequence[str]) -> str | None:
    import json

    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 1, 0) : error.pos + 3]
        if text.strip() and not any(mark in near and mark + '"' not in near for mark in templates):
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            return f"line {error.lineno}, column {error.colno}: {cause[0].lower()}{cause[1:]}"
    except RecursionError:
        pass  # Too deep for this parser is not malformed.
    return None
