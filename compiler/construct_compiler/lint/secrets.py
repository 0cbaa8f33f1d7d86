"""The evaluator's search for credentials, with a library to find in one pass where they could start."""

import zlib
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from ahocorasick_rs import BytesAhoCorasick, Implementation

from construct_compiler.diagnostics import Diagnostic
from construct_compiler.documents.tables import tables_of
from construct_compiler.lint.model import fold
from construct_evaluator.content import secrets
from construct_evaluator.content.secret_search import Lead


class SecretFormats:
    """The built-in formats, and those that the project at `root` adds."""

    def __init__(self, root: str) -> None:
        self._table = tables_of(root, "secrets")[0]["secrets"]
        self.checksum = zlib.crc32(repr(self._table).encode())

    @cached_property
    def _leads(self) -> list[Lead]:
        return secrets.leads_in(self._table)

    @cached_property
    def _finder(self) -> BytesAhoCorasick:
        return BytesAhoCorasick([fold(lead.text) for lead in self._leads], implementation=Implementation.DFA)

    def find(self, text: str, folded: bytes) -> list[secrets.Secret]:
        ends = defaultdict(list)
        for index, start, end in self._finder.find_matches_as_indexes(folded, overlapping=True):
            lead = self._leads[index]
            if lead.is_name or text.startswith(lead.text, start):
                ends[lead].append(end)
        return secrets.find(text, self._table, ends.items()) if ends else []

    def hide(self, diagnostic: Diagnostic) -> Diagnostic:
        """For a file that holds a secret, which any finding in it may quote."""
        advice = diagnostic.help and secrets.redact(diagnostic.help, self._table)
        return replace(
            diagnostic, message=secrets.redact(diagnostic.message, self._table), help=advice, hide_text=True
        )
