"""The evaluator's search for credentials, with a library to find in one pass where they could start."""

import zlib
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from construct_compiler.diagnostics import Diagnostic
from construct_compiler.documents.tables import tables_of
from construct_compiler.lint.words import WordFinder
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
    def _finder(self) -> WordFinder:
        return WordFinder([lead.text for lead in self._leads])

    def find(self, text: str, folded: bytes) -> list[secrets.Secret]:
        ends = defaultdict(list)
        for index, end in self._finder.ends_in(folded):
            lead = self._leads[index]
            if lead.is_name or text.endswith(lead.text, 0, end):
                ends[lead].append(end)
        return secrets.find(text, self._table, ends.items()) if ends else []

    def hide(self, diagnostic: Diagnostic) -> Diagnostic:
        """For a file that holds a secret, which any finding in it may quote."""
        advice = diagnostic.help and secrets.redact(diagnostic.help, self._table)
        return replace(
            diagnostic, message=secrets.redact(diagnostic.message, self._table), help=advice, hide_text=True
        )
