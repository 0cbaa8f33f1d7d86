"""The README and the pages of the manual, as blocks, code spans, links and headings."""

from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt

from tests.support.repo import CHECKOUT

PAGES = {page.name: page for page in [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]}


@dataclass(frozen=True)
class Block:
    """A code block. Its fence names a language, and then perhaps `file=PATH`."""

    page: str
    line: int
    language: str
    file: str
    text: str


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(PAGES[page].read_text("utf-8"))


def blocks(page):
    found = []
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            language, _, file = token.info.partition(" file=")
            found.append(Block(page, token.map[0] + 1, language, file, token.content))
    return found


def inline(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def code_spans(page):
    return [span.content for span in inline(page, "code_inline")]


def headings(page):
    found = tokens(page)
    return [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
