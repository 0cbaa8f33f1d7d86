"""The one canonical layout of a `.cx` file. Only white space and optional commas change."""

from collections.abc import Sequence

from lark import Token, Tree, UnexpectedInput

from construct_compiler.base.diagnostics import Failure, Source
from construct_compiler.source.language.syntax.grammar import syntax_tree, too_deep
from construct_compiler.source.language.syntax.layout import (
    Break,
    Comment,
    Group,
    Indent,
    NewLine,
    Part,
    laid_out,
)

Node = Tree[Token] | Token
_ONE_PER_LINE = ("gate", "fence", "contract", "trigger", "scenario")
# These lists put as many items on a line as fit.
_FILLED = ("patterns", "names", "values", "given", "history")
_TIGHT_BEFORE = (",", ":", "?", ".", ")", "]")
_TIGHT_AFTER = (".", "(", "[")


def formatted(source: Source) -> str:
    """Raises Failure if the text has syntax errors."""
    try:
        tree = syntax_tree(source.text, every_token=True)
    except UnexpectedInput:
        raise _refusal(source) from None
    if any(too_deep(child) for child in tree.children if isinstance(child, Tree)):
        raise _refusal(source)
    return laid_out(_Printer(source.text, tree).file())


def _refusal(source: Source) -> Failure:
    # Imported late: only text with errors needs the typed model.
    from construct_compiler.source.language.syntax.parser import parse

    return Failure(*parse(source).diagnostics)


def _edge(node: Node, side: int) -> Token:
    """A node's first token if `side` is 0, and its last if it is -1."""
    while isinstance(node, Tree):
        node = node.children[side]
    return node


def _is(node: Node, *marks: str) -> bool:
    return isinstance(node, Token) and node.value in marks


class _Printer:
    def __init__(self, text: str, tree: Tree[Token]) -> None:
        self.tree = tree
        # By a token's start: the comment after it on its line, and the lines before it. "" is a blank line.
        self.after: dict[int | None, str] = {}
        self.before: dict[int | None, list[str]] = {}
        previous = None
        for token in [*tree.scan_values(lambda _: True), None]:
            gap = text[previous.end_pos if previous else 0 : token.start_pos if token else None]
            lines = [line.strip() for line in (gap if token else gap + "\n").split("\n")][:-1]
            if previous and lines and (comment := lines.pop(0)):
                self.after[previous.start_pos] = comment
            self.before[token.start_pos if token else None] = lines
            previous = token

    def file(self) -> list[Part]:
        parts: list[Part] = []
        declarations = [child for child in self.tree.children if isinstance(child, Tree)]
        for previous, tree in zip([None, *declarations], declarations, strict=False):
            apart = (
                not previous or tree.data != previous.data or tree.data not in ("let", "disable", "adjust")
            )
            parts += [NewLine(apart), *self._line(tree)]
        return [*parts, *self._comments_before(None, ends=True)]

    def _comments_before(self, start: int | None, ends: bool = False, opens: bool = False) -> list[Part]:
        """Blank lines are kept, but not at the start or the end of a block."""
        lines = self.before.pop(start, [])
        while opens and lines[:1] == [""]:
            del lines[0]
        while ends and lines[-1:] == [""]:
            lines.pop()
        return [Comment(line, True) if line else NewLine(True) for line in lines]

    def _line(self, node: Node, opens: bool = False) -> list[Part]:
        """Something that starts a line. Comments around it stay outside, so they do not make it break."""
        before = self._comments_before(_edge(node, 0).start_pos, opens=opens)
        after = self._comment_after(node)
        return [*before, NewLine(), *self._node(node), *after]

    def _last_comments(self, closing: Node, opens: bool = True) -> list[Part]:
        return self._comments_before(_edge(closing, 0).start_pos, ends=True, opens=opens)

    def _comment_after(self, node: Node) -> list[Part]:
        start = _edge(node, -1).start_pos
        return [Comment(self.after.pop(start), False)] if start in self.after else []

    def _token(self, token: Token, shown: bool = True) -> list[Part]:
        before = [Comment(line, True) for line in self.before.pop(token.start_pos, []) if line]
        return [*before, *([str(token)] if shown else []), *self._comment_after(token)]

    def _node(self, node: Node) -> list[Part]:
        if isinstance(node, Token):
            return self._token(node)
        children = node.children
        if len(children) == 1 and node.data not in _FILLED:
            return self._node(children[0])
        if node.data in _ONE_PER_LINE or node.data == "check":
            at = next(index for index, child in enumerate(children) if _is(child, "{"))
            return [*self._spaced(children[:at]), " ", *self._block(children[at:])]
        if node.data in ("record", "packet"):
            assert isinstance(children[-1], Tree)
            return [*self._spaced(children[:-1]), " ", *self._block(children[-1].children)]
        if node.data in ("block", "fields"):
            return self._inner_block(children, ", " if node.data == "fields" else "  ")
        if node.data == "list":
            return self._list(children)
        if node.data in _FILLED or node.data == "call":
            return [Group([Indent(self._spaced(self._without_last_comma(children), fill=True))])]
        if node.data in ("logic", "test"):
            return [Group([self._broken(children)])]
        return self._spaced(children)

    def _spaced(self, children: Sequence[Node], fill: bool = False) -> list[Part]:
        parts: list[Part] = []
        for previous, child in zip([None, *children], children, strict=False):
            if (
                previous is None
                or _is(child, *_TIGHT_BEFORE)
                or _is(previous, *_TIGHT_AFTER)
                or (isinstance(child, Tree) and child.data == "parameters")
            ):
                pass
            elif fill and _is(previous, ","):
                parts.append(Break(fill=True))
            elif _is(previous, ":") and isinstance(child, Tree) and child.data == "logic":
                parts += [Group([Indent([Break(), *self._node(child)])])]
                continue
            elif not (fill and _is(child, "(") and previous is children[0]):
                parts.append(" ")
            parts += self._node(child)
        return parts

    def _broken(self, children: list[Node]) -> Part:
        """A long condition breaks before `and` or `or`, and a long test before `given` or `after`."""
        parts: list[Part] = []
        for previous, child in zip([None, *children], children, strict=False):
            if _is(child, "and", "or") or (isinstance(child, Tree) and child.data in _FILLED):
                parts.append(Break())
            elif previous is not None:
                parts.append(" ")
            parts += self._node(child)
        return Indent(parts)

    def _without_last_comma(self, children: list[Node]) -> list[Node]:
        """Drop a comma before a closing bracket, unless a comment is attached to it."""
        comma = children[-2] if len(children) > 2 else None
        if isinstance(comma, Token) and comma == "," and _is(children[-1], ")", "]"):
            has_comment = comma.start_pos in self.after or any(self.before.get(comma.start_pos, ()))
            return children if has_comment else [*children[:-2], children[-1]]
        return children

    def _list(self, children: list[Node]) -> list[Part]:
        opening, *items, closing = self._without_last_comma(children)
        start = self._node(opening)
        inside = [Break(""), *self._spaced(items, fill=True), *self._last_comments(closing)]
        return [Group([*start, Indent(inside), Break(""), "]"]), *self._comment_after(closing)]

    def _inner_block(self, children: list[Node], separator: str) -> list[Part]:
        """A block inside a line: it stays on that line if it fits."""
        opening, *members, closing = children
        start, inside = self._node(opening), list[Part]()
        for member in members:
            if isinstance(member, Token):
                inside += self._token(member, shown=False)
            else:
                inside += [Break(separator if inside else " "), *self._node(member)]
        inside += self._last_comments(closing)
        end = Break(" " if members else "")
        return [Group([*start, Indent(inside), end, "}"]), *self._comment_after(closing)]

    def _block(self, children: list[Node]) -> list[Part]:
        opening, *members, closing = children
        start, inside = self._node(opening), list[Part]()
        for member in members:
            if isinstance(member, Token):
                inside += self._token(member, shown=False)
            else:
                inside += self._line(member, opens=not inside)
        inside += self._last_comments(closing, opens=not inside)
        body: list[Part] = [Indent(inside), NewLine()] if inside else []
        return [*start, *body, "}", *self._comment_after(closing)]
