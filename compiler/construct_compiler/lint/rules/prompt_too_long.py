"""An agent's prompt is over the cap of 3,600 words."""

from collections.abc import Iterator

from construct_compiler.corpus.frontmatter import parse
from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.model import Entry, File, Finding
from construct_compiler.lint.prose import count_words

SEVERITY = "warning"
KINDS = ("specialist",)


def collect(file: File) -> int:
    """No fewer than its words, and many times quicker to count."""
    return len(file.saved) - len(file.saved.translate(None, b" \n\t")) + 1


def relate(entry: Entry, at_most: int, corpus: Corpus) -> Iterator[Finding]:
    cap = corpus.settings.prompt_words
    words = count_words(parse(corpus.sources.world.text(entry.path) or "").body) if at_most > cap else 0
    if words > cap:
        message = f"the prompt has {words:,} words, over the cap of {cap:,}"
        yield Finding(message, help="move reference material into skills, which are read on demand")
