"""The evaluator's search for credentials, with a library to find in one pass where they could start."""

from collections import defaultdict
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from construct_compiler.lint.model import fold
from construct_compiler.resources import POLICY, read_builtin
from construct_evaluator.content import secrets


class _Formats:
    def __init__(self) -> None:
        self.table = read_builtin(POLICY / "tables/secrets.yaml")
        self.leads = secrets.leads_in(self.table)
        self.finder = BytesAhoCorasick(
            [fold(lead.text) for lead in self.leads], implementation=Implementation.DFA
        )


_formats = cache(_Formats)


def secrets_in(text: str, folded: bytes) -> list[secrets.Secret]:
    formats, ends = _formats(), defaultdict(list)
    for index, start, end in formats.finder.find_matches_as_indexes(folded, overlapping=True):
        lead = formats.leads[index]
        if lead.is_name or text.startswith(lead.text, start):
            ends[lead].append(end)
    return secrets.find(text, formats.table, ends.items()) if ends else []


def holds_secret(text: str) -> bool:
    return bool(secrets_in(text, fold(text)))


def redact(text: str) -> str:
    return secrets.redact(text, _formats().table)
