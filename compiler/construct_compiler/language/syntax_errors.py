"""Turns a parser's error into a diagnostic that says what was probably meant."""

import re

from lark import Lark, UnexpectedInput, UnexpectedToken

from construct_compiler.diagnostics import Diagnostic, Source, suggest

_FOREIGN = {
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    "//": "a comment starts with `#`",
    "/*": "a comment starts with `#`",
    ";": "leave it out: nothing ends a line",
    "\u201c": 'use straight quotes: `"`',
    "\u2018": "use straight quotes: `'`",
    "`": 'put text in double quotes: `"`',
}
_KINDS = {"NAME": "a name", "STRING": "a quoted string", "NUMBER": "a number", "DATE": "a date as YYYY-MM-DD"}
# These could continue almost any line, so listing them would hide what is really missing.
_CONTINUATIONS = {"COMPARE", "AND", "OR", "NOT", "IN", "DOT", "LPAR", "TRUE", "FALSE", "NULL", "$END"}
_LINE_KEYWORDS = (
    "on when unless deny ask warn allow hint unknown observe test input output require ensure advise"
)
_NOT_CODE = re.compile(r'''"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*'|#.*''')
_WORD = re.compile(r"[^\s,(){}\[\]]+|\S")


def explain(error: UnexpectedInput, text: str, source: Source, base: int, parser: Lark) -> Diagnostic:
    """`text` is the part of the source, from offset `base`, that was being parsed."""
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return _unfinished(text, source, base)
    at = error.pos_in_stream or 0
    token = error.token if isinstance(error, UnexpectedToken) else None
    word = _WORD.match(text, at)
    found = str(token) if token and token.type == "STRING" else word[0] if word else ""
    span = source.span(base + at, base + at + len(found))
    expected = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]

    if found.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return Diagnostic("merge-conflict", "this file has a merge conflict", span, "resolve it")
    if found[:1] in ("'", '"') and token is None:
        line_end = (text + "\n").index("\n", at)
        advice = 'close it on this line; `"""` strings may span lines'
        return Diagnostic(
            "unclosed-string", "this string never ends", source.span(base + at, base + line_end), advice
        )
    if found.startswith(("/", "*")) and re.search(
        r"\b(read|write) +[\w.-]*$", text[text.rfind("\n", 0, at) + 1 : at]
    ):
        return Diagnostic("syntax", f"unexpected `{found[:40]}`", span, "put the pattern in double quotes")
    for mark, advice in _FOREIGN.items():
        if found.startswith(mark) and not found.startswith("!="):
            span = source.span(base + at, base + at + len(mark))
            return Diagnostic("syntax", f"`{mark}` is not part of the language", span, advice)
    if "COMPARE" in expected:
        expected.discard("EQUAL")
    misspelt = _misspelt_keyword(text, at, source, base)
    if misspelt:
        return misspelt
    wanted = sorted(_describe(name, parser) for name in (expected - _CONTINUATIONS or expected - {"$END"}))
    return Diagnostic(
        "syntax", f"unexpected `{found[:40]}`", span, _advice(found, text, at, expected, wanted)
    )


def _advice(found: str, text: str, at: int, expected: set[str], wanted: list[str]) -> str:
    if found[:1] in ("'", '"') and "COMMA" in expected and text[:at].rstrip(" ")[-1:] in ("'", '"'):
        return "put a comma between the two strings"
    keywords = [one.strip("`") for one in wanted if one.startswith("`")]
    listed = ", ".join(wanted[:-1]) + " or " + wanted[-1] if len(wanted) > 1 else "".join(wanted)
    if found == "}" and {"NAME", "STRING", "LBRACE"} <= expected:
        return "the key before it needs a value, such as `true`"
    return suggest(found, keywords) or f"expected {listed}"


def _misspelt_keyword(text: str, at: int, source: Source, base: int) -> Diagnostic | None:
    """A misspelt keyword reads as a name, so the parser only stumbles later on its line."""
    start = text.rfind("\n", 0, at) + 1
    first = re.compile(r" *(?:final +)?([A-Za-z_-]++)(?![?:])").match(text, start)
    if not first:
        return None
    in_block = "{" in text[:start]
    known = (_LINE_KEYWORDS if in_block else "let gate fence contract disable scenario profile final").split()
    is_rule = re.match(r"(?:final +)?(gate|fence|contract)\b", text)
    advice = None if first[1] in known or (in_block and not is_rule) else suggest(first[1], known)
    if not advice:
        return None
    span = source.span(base + first.start(1), base + first.end(1))
    return Diagnostic("unknown-keyword", f"`{first[1]}` is not a keyword", span, advice)


def code_only(text: str) -> str:
    """The text with its strings and comments blanked out, and every offset kept."""
    return _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def _unfinished(text: str, source: Source, base: int) -> Diagnostic:
    code = code_only(text)
    opened: list[int] = []
    for bracket in re.finditer(r"[][{}()]", code):
        opened = [*opened, bracket.start()] if bracket[0] in "[{(" else opened[:-1]
    if opened:
        at = opened[-1]
        closer = {"{": "}", "[": "]", "(": ")"}[text[at]]
        span = source.span(base + at, base + at + 1)
        return Diagnostic("unclosed-block", f"this `{text[at]}` is never closed", span, f"add `{closer}`")
    end = len(code.rstrip())
    start = code.rfind("\n", 0, end) + 1
    return _misspelt_keyword(text, start, source, base) or Diagnostic(
        "syntax",
        "this declaration is not finished",
        source.span(base + start, base + end),
        "complete it or remove it",
    )


def _describe(terminal: str, parser: Lark) -> str:
    if terminal == "COMPARE":
        return "a comparison"
    return _KINDS.get(terminal) or f"`{parser.get_terminal(terminal).pattern.value}`"
