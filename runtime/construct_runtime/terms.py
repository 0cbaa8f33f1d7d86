"""Finds a policy's terms in a text, as whole words."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation

_Label = TypeVar("_Label", bound=Hashable)
START = b"^"
_APART = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256))
_FOREIGN_PUNCTUATION = re.compile(r"[^\w\x00-\x7f]")


def words_of(text: str) -> list[bytes]:
    """Runs of letters and digits, in lower case. They are bytes because those are split many times faster."""
    if not text.isascii():
        text = _FOREIGN_PUNCTUATION.sub(" ", text)
    return text.casefold().encode().translate(_APART).split()


def _inflections(word: bytes) -> set[bytes]:
    if len(word) < 3 or not word.isalpha():
        return {word}
    endings = [word, word + b"s", word + b"ed", word + b"ing"]
    if word.endswith((b"s", b"x", b"ch", b"sh")):
        endings.append(word + b"es")
    elif word.endswith(b"e"):
        endings += [word + b"d", word[:-1] + b"ing"]
    elif word.endswith(b"y"):
        endings += [word[:-1] + b"ies", word[:-1] + b"ied"]
    elif len(word) > 3 and word[-2] in b"aeiou":
        endings += [word + word[-1:] + b"ed", word + word[-1:] + b"ing"]
    return set(endings)


def _spellings(term: str) -> Iterator[bytes]:
    *first, last = [START] * term.startswith("^") + words_of(term)
    return (b" ".join([b"", *first, form, b""]) for form in _inflections(last))


class Terms(Generic[_Label]):
    """Lists of terms, each under a label. None counts inside one of its label's `ignored` phrases."""

    def __init__(
        self, terms: Mapping[_Label, Iterable[str]], ignored: Mapping[_Label, Iterable[str]]
    ) -> None:
        meanings: defaultdict[bytes, list[tuple[_Label, str | None]]] = defaultdict(list)
        for lists, counts in ((terms, True), (ignored, False)):
            for label, listed in lists.items():
                for term in listed:
                    for spelling in _spellings(term):
                        meanings[spelling].append((label, term.lstrip("^") if counts else None))
        self._meanings = list(meanings.values())
        self._finder = BytesAhoCorasick(list(meanings), implementation=Implementation.ContiguousNFA)

    def find(self, words: list[bytes]) -> dict[_Label, dict[str, int]]:
        """For each label, its terms that occur, each with its first offset in the words joined by spaces."""
        text = b" ".join([b"", START, *words, b""])
        hits = []
        covered: defaultdict[_Label, set[int]] = defaultdict(set)
        for index, start, end in self._finder.find_matches_as_indexes(text, overlapping=True):
            for label, term in self._meanings[index]:
                if term is None:
                    covered[label].update(range(start, end))
                else:
                    hits.append((label, term, start, end))
        found: dict[_Label, dict[str, int]] = {}
        for label, term, start, end in hits:
            if label not in covered or not covered[label].issuperset(range(start, end)):
                found.setdefault(label, {}).setdefault(term, max(0, start - len(b" ^")))
        return found
