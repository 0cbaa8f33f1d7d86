"""YAML's scalars: plain, quoted, and blocks after `|` or `>`."""

from __future__ import annotations

import re

from construct_evaluator.content.formats.data.cursor import Cursor, Unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DOCUMENT_MARK = re.compile(r"(?m)^(?:---|\.\.\.)(?![^ \t\n])")
PLAIN_START = re.compile(r"[^-?:,\[\]{}#&*!|>'\"%@` \t\n]|[-?:][^ \t\n]")
QUOTED = re.compile(r"(?s)'[^']*(?:''[^']*)*'|\"[^\"\\]*(?:\\.[^\"\\]*)*\"")
# One line of a plain scalar. It ends before `: ` and ` #`, and inside brackets also before `,[]{}`.
PLAIN = re.compile(r"(?:[ \t]*(?:[^ \t\n:#]+|:(?=[^ \t\n]))|(?<![ \t\n])#)+")
_PLAIN_IN_BRACKETS = re.compile(r"(?:[ \t]*(?:[^ \t\n:#,\[\]{}]+|:(?=[^ \t\n,\[\]{}]))|(?<![ \t\n])#)+")
_BREAKS = re.compile(r"(?:[ \t]*\n)+( *)[ \t]*")

_IN_SINGLE_QUOTES = re.compile(r"(?P<space>[ \t\n]+)|'(?P<letter>')")
_IN_DOUBLE_QUOTES = re.compile(
    r"(?s)(?P<space>[ \t\n]+)|\\(?P<joined>\n[ \t\n]*)"
    r"|\\(?P<code>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|\\(?P<letter>.)"
)
_ESCAPED = dict(zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029'))

_BLOCK_HEADER = re.compile(r"([|>])([1-9][-+]?|[-+]?[1-9]?)(?:[ \t]+(?:#.*)?)?(?:\n|\Z)")
_FIRST_INDENT = re.compile(r"(?: *\n)*( *)")
_LINE = re.compile(r"( *)(.*)(\n?)")

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]*)|0x[0-9a-fA-F]+")
_FRACTION = re.compile(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# YAML 1.1 and 1.2 give these different types: switches, dates, and rarer ways to write a number.
_DISPUTED = re.compile(
    r"(?ai)yes|no|on|off|[-+]?\.(?:inf|nan)|\d{4}-\d\d?-\d\d?(?:[t ]+\d\d?:\d\d:.*)?"
    r"|[-+]?(?:0[xob][0-9a-f_]+|\d[\d_]*(?::[0-5]?\d)*(?:\.[\d_]*)?(?:e[-+]?\d+)?)"
)


def typed(text: str) -> Any:
    """The value of a plain scalar."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _FRACTION.fullmatch(text):
        return float(text)
    return Unquoted(text) if _DISPUTED.fullmatch(text) else text


def plain(cursor: Cursor, indent: int, in_brackets: bool) -> str:
    """It goes on over the lines that are indented by more than `indent`."""
    if not cursor.sees(PLAIN_START):
        raise cursor.error("expected a value")
    line = _PLAIN_IN_BRACKETS if in_brackets else PLAIN
    parts = [cursor.need(line, "a value")[0]]
    while breaks := _BREAKS.match(cursor.text, cursor.at):
        is_inside = in_brackets or len(breaks[1]) > indent
        more = line.match(cursor.text, breaks.end())
        if not (is_inside and more) or DOCUMENT_MARK.match(cursor.text, breaks.end()):
            break
        parts += [_folded(breaks[0]), more[0]]
        cursor.at = more.end()
    return "".join(parts)


def quoted(cursor: Cursor) -> str:
    written = cursor.need(QUOTED, "a closing quote")[0]
    if DOCUMENT_MARK.search(written):
        raise cursor.error("expected a closing quote")

    def meant(found: re.Match[str]) -> str:
        part = found[found.lastgroup or 0]
        if found.lastgroup == "space":
            return _folded(part) if "\n" in part else part
        if found.lastgroup == "joined":
            return "\n" * (part.count("\n") - 1)
        if found.lastgroup == "code":
            return cursor.character(part[1:])
        if written[0] == '"' and part not in _ESCAPED:
            raise cursor.error("a string has an unknown escape")
        return _ESCAPED.get(part, part)

    return (_IN_DOUBLE_QUOTES if written[0] == '"' else _IN_SINGLE_QUOTES).sub(meant, written[1:-1])


def block(cursor: Cursor, indent: int) -> str:
    """Its lines are those indented by more than `indent`."""
    style, options = cursor.need(_BLOCK_HEADER, "the end of the line").groups()
    start = cursor.at
    if options.strip("+-"):
        width = max(indent, 0) + int(options.strip("+-"))
    else:
        width = max(len(cursor.need(_FIRST_INDENT, "a line")[1]), indent + 1, 1)
        cursor.at = start
    lines = _block_lines(cursor, width)
    body = lines.rstrip("\n")
    ending = lines[len(body) :]
    if "+" not in options:
        ending = "" if "-" in options or not body else ending[:1]
    return (_folded_block(body) if style == ">" else body) + ending


def _block_lines(cursor: Cursor, width: int) -> str:
    lines = []
    while cursor.peek():
        line = cursor.need(_LINE, "a line")
        spaces, rest, line_break = line.groups()
        if rest and len(spaces) < width:
            cursor.at = line.start()
            break
        lines.append(spaces[width:] + rest + line_break)
    return "".join(lines)


def _folded_block(body: str) -> str:
    """Lines are joined, but for those that are indented further."""
    pieces = re.split(r"(\n+)", body)
    for at in range(1, len(pieces), 2):
        if all(line[:1] not in ("", " ", "\t") for line in (pieces[at - 1], pieces[at + 1])):
            pieces[at] = _folded(pieces[at])
    return "".join(pieces)


def _folded(space: str) -> str:
    """One line break is a space. Each further one stays."""
    return "\n" * (space.count("\n") - 1) or " "
