"""A credential, which goes to everyone who clones the repository and to the model's provider."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from construct_compiler.lint.model import EVERY_KIND, File, Finding
from construct_evaluator.content import secrets

SEVERITY = "error"
KINDS = EVERY_KIND


class _Formats:
    """The secrets table, with one pass that finds which of its many literals a text holds at all."""

    def __init__(self) -> None:
        from ahocorasick_rs import BytesAhoCorasick, Implementation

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

    def find(self, text: str) -> list[secrets.Secret]:
        narrowed: dict[str, Any] = {}
        for index in {match[0] for match in self.search(text.encode().lower(), overlapping=True)}:
            name, key, literal = self.literals[index]
            narrowed.setdefault(name, {**self.table[name], "prefixes": [], "names": []})[key].append(literal)
        return secrets.find(text, self.placeholders | narrowed) if narrowed else []


_formats = cache(_Formats)


def holds_secret(text: str) -> bool:
    return bool(_formats().find(text))


def redact(text: str) -> str:
    return secrets.redact(text, _formats().table)


def check(file: File) -> Iterator[Finding]:
    # A personal settings file is the right place for a key.
    is_personal = ".local." in os.path.basename(file.path) and file.kind == "config"
    for secret in () if is_personal else _formats().find(file.text):
        message = f"this {'is' if secret.certain else 'looks like'} a credential: {secret.title}"
        advice = "revoke it, and refer to an environment variable instead"
        yield Finding(message, (secret.start, secret.end), advice, None if secret.certain else "warning")
