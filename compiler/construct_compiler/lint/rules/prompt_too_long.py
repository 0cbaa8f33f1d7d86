"""An agent's prompt is over the cap of 3,600 words."""

from collections.abc import Iterator

from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.model import Entry, File, Finding

SEVERITY = "warning"
KINDS = ("specialist",)

_BLANKS = bytes(32 if chr(code).isspace() else 120 for code in range(128)).ljust(256, b"x")


def count_words(text: str) -> int:
    return (b" " + text.encode().translate(_BLANKS)).count(b" x")


def collect(file: File) -> int:
    return count_words(file.prompt)


def relate(entry: Entry, words: int, corpus: Corpus) -> Iterator[Finding]:
    if words > corpus.settings.prompt_words:
        message = f"the prompt has {words:,} words, over the cap of {corpus.settings.prompt_words:,}"
        yield Finding(message, help="move reference material into skills, which are read on demand")
