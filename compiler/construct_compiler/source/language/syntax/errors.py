"""Turns a parser's error into a diagnostic that says what was probably meant."""

import re

from lark import UnexpectedInput, UnexpectedToken

from construct_compiler.base.diagnostics import Diagnostic, Source, Span, in_words
from construct_compiler.base.spelling import suggest
from construct_compiler.base.structs import Struct
from construct_compiler.source.language.syntax.grammar import lark_parser
from construct_compiler.source.language.syntax.keywords import DECLARATIONS, LINES, SYNONYMS
from construct_compiler.source.language.syntax.scanning import DECLARATION_START, code_only, line_around

_KINDS = {
    "NAME": "a name",
    "STRING": "a quoted string",
    "TEMPLATE": "a quoted string",
    "NUMBER": "a number",
    "DATE": "a date as YYYY-MM-DD",
    "COMPARE": "a comparison",
}
# These could continue almost any line, so listing them would hide what is really missing.
_CONTINUATIONS = {"COMPARE", "AND", "OR", "NOT", "IN", "DOT", "LPAR", "TRUE", "FALSE", "NULL", "$END"}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_WORD = re.compile(r"[^\s,(){}\[\]]+|\S")
_FIRST_WORD = re.compile(r"[ \t]*(?:final +)?([A-Za-z_-]++)(?![?:(.]| *=)")
_MAX_SHOWN = 40

# What other languages use, and this one does not.
_FOREIGN_MARKS = {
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
_CONTEXT = 200
_QUOTE = "[\"']"
# Each is sought in the line of a syntax error, in which \0 stands where the parser stopped.
_COMMON_MISTAKES = {
    r"\b(read|write) +[\w.-]*\0[/*.]": "put the pattern in double quotes",
    r"^ *(on|allow|deny|ask|warn) +\w+\0,": "give each effect a line of its own",
    rf"^ *(on|allow|deny|ask|warn) .*, *\w+ +\0{_QUOTE}": "give each effect a line of its own",
    r"^ *(on|allow|deny|ask|warn) .*\0(or|and)\b": "separate patterns with commas",
    rf"^ *(on|allow) +\0{_QUOTE}": 'name the effect first, as in `write "docs/**"`',
    rf"^ *(deny|ask|warn) +\w+ .*\0{_QUOTE}[A-Z].*[.?!]{_QUOTE} *$": "put a fence's reason in a `hint`",
    rf"{_QUOTE} *\0{_QUOTE}|^ *\0{_QUOTE}.*{_QUOTE},? *$": "put a comma between the two strings",
    r"^ *(deny|ask|warn|hint|advise) +\0\w": "put the text in double quotes",
    rf"^ *test +\w+ +\0{_QUOTE}": 'give a verdict, an effect and a subject, as in `test deny run "make"`',
    r"^ *(ensure|require) +[\w-]* *\0[({]": 'continue with `NAME "Reason." { condition }`',
    r"\w\0(\[\]|<\w+>)": "write the type of a list as `[string]`",
    r": *\w+ *\0\|": 'put each choice in quotes: `"DONE" | "BLOCKED"`',
    r"\0(matches|like|contains|regex)\b": 'these are functions, as in `matches(path, "src/**")`',
    r"\.\w+\0\(": "there are no methods: use `like`, `contains`, `matches` or `regex`",
    r"[<>]=? [^\0]*\0[<>]": "join two comparisons with `and`",
    r"\([^\0]* \0\w+:": "put a comma before it",
    r"^ *[\w-]+( +\w+)?\0:": "leave the colon out",
    rf"^(final +)?\w+ +\0{_QUOTE}": "a name has no quotes or spaces, as in `no-prod-apply`",
    r"^let .*\0,": 'put a list in brackets: `["a", "b"]`',
    r"^[\w-]+ *\0\+?=": "start it with `let`",
    r"^let [\w-]+ *\0-=": "a list can only be added to: declare it again with `=` and the items to keep",
    r"\0\+(?!=)": 'join texts in a template, as in `f"{parent(path)}/index.ts"`',
    r"^adjust +[\w-]+ +\0(deny|ask|warn|observe)\b": "put `to` before it",
    r"^(adjust|disable) +[\w-]+\0,": "give each rule a line of its own",
    r"^adjust .*until +\S+ +\0because": "put `because` before `until`",
}


def ended_early(error: UnexpectedInput) -> bool:
    return isinstance(error, UnexpectedToken) and error.token.type == "$END"


class Piece(Struct):
    """The part of a source, from offset `base`, that was being parsed."""

    text: str
    source: Source
    base: int

    def explain(self, error: UnexpectedInput) -> Diagnostic:
        return self._unfinished() if ended_early(error) else self._unexpected(error)

    def _span(self, start: int, end: int) -> Span:
        return self.source.span(self.base + start, self.base + end)

    def _unexpected(self, error: UnexpectedInput) -> Diagnostic:
        text, at = self.text, error.pos_in_stream or 0
        is_string = isinstance(error, UnexpectedToken) and error.token.type == "STRING"
        word = _WORD.match(text, at)
        found = str(error.token) if is_string else word[0] if word else ""  # type: ignore[attr-defined]
        span = self._span(at, at + len(found))
        start, end = line_around(text, at)

        if found.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            return Diagnostic("merge-conflict", "this file has a merge conflict", span, "resolve it")
        if found.startswith(("'", '"')) and not is_string:
            advice = 'close it on this line; `"""` strings may span lines'
            return Diagnostic("unclosed-string", "this string never ends", self._span(at, end), advice)
        message = f"unexpected `{found[:_MAX_SHOWN]}`"
        line = text[start:at][-_CONTEXT:] + "\0" + text[at:end][:_CONTEXT]
        for mistake, advice in _COMMON_MISTAKES.items():
            if re.search(mistake, line):
                return Diagnostic("syntax", message, span, advice)
        known = self._foreign(found, at) or self._last_comma(start) or self._keyword(at)
        return known or Diagnostic("syntax", message, span, _what_fits(found, error))

    def _foreign(self, found: str, at: int) -> Diagnostic | None:
        for mark, advice in _FOREIGN_MARKS.items():
            if found.startswith(mark) and not found.startswith("!="):
                span = self._span(at, at + len(mark))
                return Diagnostic("syntax", f"`{mark}` is not part of the language", span, advice)
        return None

    def _last_comma(self, line_start: int) -> Diagnostic | None:
        """After a comma too many, the next line's keyword reads as one more pattern."""
        first = _FIRST_WORD.match(self.text, line_start)
        before = code_only(self.text[:line_start]).rstrip()
        if first and first[1] in LINES.get(self._kind(), ()) and before.endswith(","):
            span = self._span(len(before) - 1, len(before))
            return Diagnostic("syntax", "nothing follows this comma", span, "remove it")
        return None

    def _kind(self) -> str:
        heading = DECLARATION_START.match(self.text)
        return (heading and heading["keyword"]) or ""

    def _keyword(self, at: int) -> Diagnostic | None:
        """A wrong keyword reads as a name, so the parser may only stumble later on its line."""
        start, _ = line_around(self.text, at)
        first, kind = _FIRST_WORD.match(self.text, start), self._kind()
        if not first:
            return None
        word, span = first[1], self._span(*first.span(1))
        in_block = "{" in self.text[:start]
        known = LINES.get(kind, ()) if in_block else (*DECLARATIONS, "profile", "final")
        advice: str | None
        if word in known:
            return None
        if word == "observe" and not in_block:
            advice = 'write `adjust all to observe because "Reason."`, or name a pack or a rule for `all`'
            return Diagnostic("unknown-keyword", "`observe` is a line of a rule", span, advice)
        if (
            known
            and in_block
            and any(word in LINES[rule] for rule in ("gate", "fence", "contract", "trigger"))
        ):
            advice = f"its lines are {', '.join(known)}"
            return Diagnostic("unknown-keyword", f"a {kind} has no `{word}` line", span, advice)
        advice = suggest(SYNONYMS.get(word, word), known)
        return Diagnostic("unknown-keyword", f"`{word}` is not a keyword", span, advice) if advice else None

    def _unfinished(self) -> Diagnostic:
        code = code_only(self.text)
        opened: list[int] = []
        for bracket in re.finditer(r"[][{}()]", code):
            if bracket[0] in _CLOSERS:
                opened.append(bracket.start())
            elif opened:
                opened.pop()
        if opened:
            mark, span = code[opened[-1]], self._span(opened[-1], opened[-1] + 1)
            advice = f"add `{_CLOSERS[mark]}`"
            return Diagnostic("unclosed-block", f"this `{mark}` is never closed", span, advice)
        end = len(code.rstrip())
        span = self._span(line_around(code, end)[0], end)
        return self._keyword(end) or Diagnostic(
            "syntax", "this declaration is not finished", span, "complete it or remove it"
        )


def _what_fits(found: str, error: UnexpectedInput) -> str:
    expected: set[str] = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    if found == "}" and {"NAME", "STRING", "LBRACE"} <= expected:
        return "the word before it needs a value, such as `true`, or a comma in front of it"
    if "COMPARE" in expected:
        expected.discard("EQUAL")
    wanted = sorted(set(map(_described, expected - _CONTINUATIONS or expected - {"$END"})))
    keywords = [one.strip("`") for one in wanted if one.startswith("`")]
    return suggest(SYNONYMS.get(found, found), keywords) or f"expected {in_words(wanted, 'or')}"


def _described(terminal: str) -> str:
    return _KINDS.get(terminal) or f"`{lark_parser(False).get_terminal(terminal).pattern.value}`"
