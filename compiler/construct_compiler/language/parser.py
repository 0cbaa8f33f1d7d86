"""Text to declarations. After a syntax error it carries on, so that one run reports every error."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from construct_compiler.diagnostics import Diagnostic, Source
from construct_compiler.language.build import Builder
from construct_compiler.language.model import Declaration
from construct_compiler.language.syntax_errors import code_only, explain
from construct_compiler.tiers import TierName

MAX_NESTING = 100
_MAX_ERRORS_IN_DECLARATION = 10
_MAX_ERRORS_IN_FILE = 200
_REMEMBERED_DECLARATIONS = 20_000
_DECLARATION_START = re.compile(
    r"^(?:final +)?(?:(?:let|gate|fence|contract|disable|scenario) +(?P<name>[\w-]+)"
    r"|(?!to )[a-z]+ +(?P<record>[\w-]+)(?: +extends +[\w-]+)? *\{)",
    re.MULTILINE,
)


@dataclass
class Parsed:
    declarations: list[Declaration] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # Names whose declaration could not be read. A use of one is not a second error.
    broken: set[str] = field(default_factory=set)


class _WholeWords(PostLex):
    """Keeps the lexer from reading a keyword off the front of a longer word."""

    always_accept = ("NAME",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def lark_parser(every_token: bool) -> Lark:
    here = Path(__file__).parent
    return Lark(
        (here / "grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        propagate_positions=True,
        keep_all_tokens=every_token,
        postlex=_WholeWords(),
        # Beside the bytecode, and so as trustworthy: lark's default is a pickle in the shared temp folder.
        cache=str(here / "__pycache__" / f"grammar.{int(every_token)}.tables"),
    )


def syntax_tree(text: str, every_token: bool = False) -> Tree[Token]:
    """Raises lark's UnexpectedInput."""
    return lark_parser(every_token).parse(text, on_error=_keyword_as_name)


def _keyword_as_name(error: UnexpectedInput) -> bool:
    """No word is reserved: where a keyword makes no sense and a name does, as for a field, it is a name."""
    if not isinstance(error, UnexpectedToken) or error.token.type == "NAME" or not error.token.isalpha():
        return False
    if "NAME" not in error.expected:
        return False
    try:
        error.interactive_parser.feed_token(error.token.update(type="NAME"))
    except UnexpectedToken:  # `expected` holds what any rule with this ending may be followed by.
        return False
    return True


def parse(source: Source, tier: TierName = "project", pack: str | None = None) -> Parsed:
    """Each declaration is parsed alone, so errors stay apart and an editor parses only what changed."""
    parsed, text = Parsed(), source.text
    starts = sorted({0, *(match.start() for match in _DECLARATION_START.finditer(code_only(text)))})
    pieces = [(start, text[start:end]) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    if any(_is_cut_short(piece) for _, piece in pieces[:-1]):
        # Either something is missing, or a line inside a declaration only looks like the start of one.
        with suppress(UnexpectedInput):
            _build(syntax_tree(text), Builder(source, 0, tier, pack), parsed)
            return parsed
    for start, piece in pieces:
        if len(parsed.diagnostics) < _MAX_ERRORS_IN_FILE:
            _recover(piece, Builder(source, start, tier, pack), parsed)
    return parsed


_remembered_tree = lru_cache(maxsize=_REMEMBERED_DECLARATIONS)(syntax_tree)


def _is_cut_short(piece: str) -> bool:
    try:
        _remembered_tree(piece)
    except UnexpectedInput as error:
        return isinstance(error, UnexpectedToken) and error.token.type == "$END"
    return False


def _recover(text: str, builder: Builder, parsed: Parsed) -> None:
    """Parse one declaration, leaving out each line that has an error until the rest parses."""
    heading = _DECLARATION_START.match(text)
    reported = -1
    for _ in range(_MAX_ERRORS_IN_DECLARATION):
        try:
            return _build(_remembered_tree(text), builder, parsed)
        except UnexpectedInput as error:
            diagnostic = explain(error, text, builder.source, builder.base, lark_parser(False))
        assert diagnostic.span
        at = diagnostic.span.start - builder.base
        start, end = text.rfind("\n", 0, at) + 1, (text + "\n").index("\n", at)
        line = text[start:end]
        if at <= reported or (builder.damaged and diagnostic.code == "unclosed-block"):
            break
        parsed.diagnostics.append(diagnostic)
        if not start or any(line.count(left) != line.count(right) for left, right in ("{}", "[]")):
            break
        builder.damaged, reported = True, end
        text = text[:start] + " " * len(line) + text[end:]
    if heading:
        parsed.broken.add(heading["name"] or heading["record"])
    return None


def _build(tree: Tree[Token], builder: Builder, parsed: Parsed) -> None:
    for child in tree.children:
        assert isinstance(child, Tree)
        if too_deep(child):
            message = f"this is nested more than {MAX_NESTING} levels deep"
            span = builder.source.span(builder.base + child.meta.start_pos)
            parsed.diagnostics.append(Diagnostic("too-deep", message, span, "flatten it"))
        else:
            parsed.declarations.append(builder.declaration(child))
    parsed.diagnostics += builder.diagnostics


def too_deep(tree: Tree[Token]) -> bool:
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if not level:
            return False
    return True
