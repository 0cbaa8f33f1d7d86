"""The value of a string, and the parts of a template."""

import re
from collections.abc import Callable
from textwrap import dedent

from lark import Token, Tree, UnexpectedInput

from construct_compiler.base.diagnostics import Diagnostic, Span
from construct_compiler.source.language.model import Expr, Template
from construct_compiler.source.language.syntax.grammar import syntax_tree, too_deep

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_ESCAPE = re.compile(r'\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[ntr"\\])')
# A doubled brace, a value in braces, or a brace with no partner. A string inside a value may hold braces.
_BRACES = re.compile(r"""\{\{|\}\}|\{((?:'[^']*'|"[^"]*"|[^{}'"])*+)\}|[{}]""")
_HOLE = "\0"
_ADVICE = "put one value between braces, with its strings in the other quotes. Write a plain brace twice"


def string_value(literal: str) -> str:
    """Only double quotes know escapes, and a backslash before anything else stays."""
    if literal.startswith('"""'):
        inner = literal[3:-3]
        return dedent(inner[1:]) if inner.startswith("\n") else inner
    if literal.startswith("'"):
        return literal[1:-1]
    return _ESCAPE.sub(lambda found: _ESCAPES.get(found[1]) or chr(int(found[1][1:], 16)), literal[1:-1])


def template(span: Span, lower: Callable[[Tree[Token], int], Expr], problems: list[Diagnostic]) -> Template:
    """`span` is the whole of `f"..."`. `lower` builds a value from its tree and its offset in the source."""
    holes: list[Expr] = []
    start = span.start + len("f")

    def marked(found: re.Match[str]) -> str:
        if found[0] in ("{{", "}}"):
            return found[0][0]
        if tree := _hole_tree(found[1] or ""):
            holes.append(lower(tree, start + found.start(1)))
            return _HOLE
        place = span.source.span(start + found.start(), start + found.end())
        problems.append(Diagnostic("bad-template", f"`{found[0]}` is not a value", place, _ADVICE))
        return ""

    first, *texts = string_value(_BRACES.sub(marked, span.text[1:])).split(_HOLE)
    if len(texts) != len(holes):
        problems.append(Diagnostic("bad-template", "this holds a null character", span, "remove it"))
    parts: list[str | Expr] = [first]
    for hole, text in zip(holes, texts, strict=False):
        parts += [hole, text]
    return Template(span, [part for part in parts if part])


def _hole_tree(text: str) -> Tree[Token] | None:
    try:
        tree = syntax_tree(text, start="hole")
    except UnexpectedInput:
        return None
    return None if too_deep(tree) else tree
