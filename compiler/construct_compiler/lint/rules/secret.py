"""A credential, which goes to everyone who clones the repository and to the model's provider."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from ahocorasick_rs import BytesAhoCorasick, Implementation

from construct_compiler.lint.model import EVERY_KIND, File, Finding
from construct_evaluator.content import secrets

SEVERITY = "error"
KINDS = EVERY_KIND

_EXCERPT_BYTES = 4000
_MAX_EXCERPTS = 2000


class _Formats:
    """The secrets table, with one pass that finds which of its many literals a text holds at all."""

    def __init__(self) -> None:
        from construct_compiler.tables.load import builtin_table

        self.table = builtin_table("secrets")
        self.placeholders = {name: entry for name, entry in self.table.items() if "placeholders" in entry}
        self.literals = [
            (name, key, literal)
            for name, entry in self.table.items()
            if entry.get("confidence") != "possible"
            for key in ("prefixes", "names")
            for literal in entry.get(key, ())
        ]
        patterns = [literal.lower().encode() for _, _, literal in self.literals]
        self.search = BytesAhoCorasick(patterns, implementation=Implementation.DFA).find_matches_as_indexes

    def find(self, text: str, data: bytes, folded: bytes) -> list[secrets.Secret]:
        """The full search runs only once a trial, with just those formats on just those lines, finds one."""
        hits = self.search(folded, overlapping=True)
        if len(hits) > _MAX_EXCERPTS:
            return secrets.find(text, self.table)
        narrowed: dict[str, Any] = {}
        excerpts = []
        for index, start, end in hits:
            name, key, literal = self.literals[index]
            entry = self.table[name]
            # Only a format with a pattern can go on past the end of its line.
            spans_lines = "pattern" in entry and "contains" not in entry
            stop = -1 if spans_lines else data.find(b"\n", end, end + _EXCERPT_BYTES)
            excerpt = data[max(start - 3, 0) : end + _EXCERPT_BYTES if stop < 0 else stop]
            if _may_hold(excerpt, entry, literal if key == "prefixes" else ""):
                narrowed.setdefault(name, {**entry, "prefixes": set(), "names": set()})[key].add(literal)
                excerpts.append(excerpt)
        trial = b"\n".join(excerpts).decode(errors="replace")
        is_found = trial and secrets.find(trial, self.placeholders | narrowed)
        return secrets.find(text, self.table) if is_found else []


def _may_hold(excerpt: bytes, entry: dict[str, Any], prefix: str) -> bool:
    if entry.get("contains", "").encode() not in excerpt or prefix.encode() not in excerpt:
        return False
    shortest: int = entry.get("length", (0,))[0]
    return max(map(len, excerpt.split())) >= shortest


_formats = cache(_Formats)


def holds_secret(text: str) -> bool:
    return bool(_formats().find(text, text.encode(), text.encode().lower()))


def redact(text: str) -> str:
    return secrets.redact(text, _formats().table)


def check(file: File) -> Iterator[Finding]:
    # A personal settings file is the right place for a key.
    is_personal = ".local." in os.path.basename(file.path) and file.kind == "config"
    for secret in () if is_personal else _formats().find(file.text, file.data, file.folded_data):
        message = f"this {'is' if secret.certain else 'looks like'} a credential: {secret.title}"
        advice = "revoke it, and refer to an environment variable instead"
        yield Finding(message, (secret.start, secret.end), advice, None if secret.certain else "warning")
