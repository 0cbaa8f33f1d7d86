"""JSON with comments and trailing commas, and whether a text is JSON at all."""

from __future__ import annotations

from construct_evaluator.jsonio import loads

# Unclosed strings and comments match to their limit, so that no text is scanned twice.
_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_COMMENT = _STRING + r"|(//[^\r\n]*|/\*[\s\S]*?\*/|\A\ufeff)|/\*[\s\S]*"
_TRAILING_COMMA = _STRING + r"|[\[{]\s*,|(,)(?=\s*[\]}])"


def blank_extras(text: str) -> str:
    """`text` with its BOM, comments and trailing commas as spaces. Offsets and line ends stay."""
    import re

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0]

    return re.sub(_TRAILING_COMMA, blank, re.sub(_COMMENT, blank, text))


def error_in(text: str, comments: bool = False) -> str | None:
    """Where and why `text` is not JSON, or None. The answer never quotes the text."""
    text = text.removeprefix("\ufeff")
    try:
        loads(text)
    except (ValueError, RecursionError):
        return _first_error(blank_extras(text) if comments else text)
    return None


def _first_error(text: str) -> str | None:
    import json

    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"line {error.lineno}, column {error.colno}: {cause[0].lower()}{cause[1:]}"
    except RecursionError:
        # Too deep for this parser is not malformed.
        return None
    return None
