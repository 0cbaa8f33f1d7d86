"""The evaluator's search for credentials, behind a sieve that lets few texts reach it."""

from functools import cache
from typing import Any

from ahocorasick_rs import BytesAhoCorasick, Implementation

from construct_compiler.lint.model import fold
from construct_compiler.resources import POLICY, read_builtin
from construct_evaluator.content import secrets

_EXCERPT_LENGTH = 4000
_MAX_EXCERPTS = 2000


class _Formats:
    """The secrets table, with one pass that finds which of its many literals a text holds at all."""

    def __init__(self) -> None:
        self.table = read_builtin(POLICY / "tables/secrets.yaml")
        self.placeholders = {name: entry for name, entry in self.table.items() if "placeholders" in entry}
        self.literals = [
            (name, key, literal)
            for name, entry in self.table.items()
            if entry.get("confidence") != "possible"
            for key in ("prefixes", "names")
            for literal in entry.get(key, ())
        ]
        patterns = [fold(literal) for _, _, literal in self.literals]
        self.search = BytesAhoCorasick(patterns, implementation=Implementation.DFA).find_matches_as_indexes


_formats = cache(_Formats)


def secrets_in(text: str, folded: bytes) -> list[secrets.Secret]:
    """The full search runs only once a trial, with just the formats seen on just their lines, finds one."""
    formats = _formats()
    hits = formats.search(folded, overlapping=True)
    if len(hits) > _MAX_EXCERPTS:
        return secrets.find(text, formats.table)
    narrowed: dict[str, Any] = {}
    excerpts = []
    for index, start, end in hits:
        name, key, literal = formats.literals[index]
        entry = formats.table[name]
        if key == "prefixes" and not text.startswith(literal, start):
            continue
        # Only a format with a pattern can go on past the end of its line.
        spans_lines = "pattern" in entry and "contains" not in entry
        stop = -1 if spans_lines else folded.find(b"\n", end, end + _EXCERPT_LENGTH)
        excerpt = text[max(start - 3, 0) : end + _EXCERPT_LENGTH if stop < 0 else stop]
        if _may_hold(excerpt, entry):
            narrowed.setdefault(name, {**entry, "prefixes": set(), "names": set()})[key].add(literal)
            excerpts.append(excerpt)
    is_found = excerpts and secrets.find("\n".join(excerpts), formats.placeholders | narrowed)
    return secrets.find(text, formats.table) if is_found else []


def _may_hold(excerpt: str, entry: dict[str, Any]) -> bool:
    shortest: int = entry.get("length", (0,))[0]
    return entry.get("contains", "") in excerpt and max(map(len, excerpt.split())) >= shortest


def holds_secret(text: str) -> bool:
    return bool(secrets_in(text, fold(text)))


def redact(text: str) -> str:
    return secrets.redact(text, _formats().table)
