"""Text to lark's tree."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from construct_compiler.base.caching import precomputed_folder

MAX_NESTING = 100


class _WholeWords(PostLex):
    """Keeps the lexer from reading a keyword off the front of a longer word."""

    always_accept = ("NAME",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def lark_parser(every_token: bool) -> Lark:
    """The formatter asks for `every_token`. Its tree has no positions, since the tokens have them."""
    return Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["start", "hole"],
        propagate_positions=not every_token,
        maybe_placeholders=not every_token,
        keep_all_tokens=every_token,
        postlex=_WholeWords(),
        # lark's default is a pickle in the shared temp folder, which anyone could plant.
        cache=str(precomputed_folder() / f"grammar.{int(every_token)}.tables"),
    )


def syntax_tree(text: str, every_token: bool = False, start: str = "start") -> Tree[Token]:
    """Raises lark's UnexpectedInput."""
    return lark_parser(every_token).parse(text, start, on_error=_keyword_as_name)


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


def too_deep(tree: Tree[Token]) -> bool:
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if not level:
            return False
    return True
