"""Finds phrases in prose as whole words, whatever the case and spacing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_PUNCTUATION = {ord(mark): f" {mark} " for mark in "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"}
_prepared: dict[tuple[str, ...], list[tuple[str, str]]] = {}


def words_of(text: str) -> str:
    """Each word and punctuation mark between single spaces, in lower case, with `N` for a number."""
    return _spaced(text.lower())


def first_in(words: str, phrases: Sequence[str]) -> str:
    """The first phrase that `words`, from `words_of`, holds. Empty if there is none."""
    key = tuple(phrases)
    if key not in _prepared:
        _prepared[key] = [(_in_lower_case(_spaced(phrase)), phrase) for phrase in phrases]
    for spaced, phrase in _prepared[key]:
        if spaced in words:
            return phrase
    return ""


def _in_lower_case(spaced: str) -> str:
    return " ".join(word if word == "N" else word.lower() for word in spaced.split(" "))


def _spaced(text: str) -> str:
    words = ["N" if word.isdigit() else word for word in text.translate(_PUNCTUATION).split()]
    return f" {' '.join(words)} "
