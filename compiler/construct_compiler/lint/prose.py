"""Reads a prompt as prose: its length, and what a sentence is doing as far as set English phrases tell."""

import re

from construct_compiler.lint.model import File

_SENTENCE_END = re.compile(r".*[.!?;][*_)]* ")
_MARKERS = " \t>*_#.)-0123456789"
# "If there is no lock file, run ..." is an order, whatever its opening clause holds.
_OPENING_CLAUSE = re.compile(r"(?:to|if|when|before|after|once|for)\b[^,\"]*, ")
_LEADS_TO_A_VERB = re.compile(
    r"(?:^|[:,] +\**|\b(?:then|and|first|always|by|also|please|next|finally|now|(?:sure|remember|job is) to"
    r"|you(?: must| should| will| can)?(?: need to| have to)?) )$"
)
_SOMEONE_ELSES = re.compile(
    r"\b(?:not|never|no|cannot|without|users?|ask|tell|suggest|recommend|they|example"
    r"|how to|whether|which|who)\b"
    r"|\bthat \w+ .*(?:,|and) $|n['?]t\b|\""
)
_BLANKS = bytes(32 if code in b" \t\n" else 120 for code in range(256))


def count_words(text: str) -> int:
    """Counts where words start, which is quicker than making them."""
    return (b" " + text.encode().translate(_BLANKS)).count(b" x")


def sentence_before(file: File, at: int) -> str:
    """The part of a sentence that stands before an offset, in small letters and without list markers."""
    line = file.folded[file.page.line_around(at)[0] : at]
    earlier = _SENTENCE_END.match(line)
    return line[earlier.end() if earlier else 0 :].lstrip(_MARKERS)


def is_order(file: File, at: int, anywhere: bool = False) -> bool:
    """Whether the verb at an offset tells the agent to act. With `anywhere` it need not lead a clause."""
    before = sentence_before(file, at)
    if clause := _OPENING_CLAUSE.match(before):
        before = before[clause.end() :]
    is_told = anywhere or _LEADS_TO_A_VERB.search(before)
    return bool(is_told) and not _SOMEONE_ELSES.search(before) and file.page.is_prose(at)
