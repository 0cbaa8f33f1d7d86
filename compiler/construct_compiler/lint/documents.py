"""Makes lint rules of the evaluator's document checks."""

from collections.abc import Callable, Iterator
from typing import Any

from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.model import Entry, Finding


def document_rule(code: str) -> Callable[[Entry, None, Corpus], Iterator[Finding]]:
    def relate(entry: Entry, _: None, corpus: Corpus) -> Iterator[Finding]:
        from construct_compiler.documents.checker import ADVICE

        for one in corpus.once(_problems, entry.path):
            if one.code == code:
                yield Finding(one.message, (one.start, one.end), ADVICE.get(code), one.severity)

    return relate


def _problems(corpus: Corpus, path: str) -> list[Any]:
    from construct_evaluator.content.documents import Artifact

    return corpus.settings.documents.problems(path, Artifact(corpus.sources.world.text(path) or ""))
