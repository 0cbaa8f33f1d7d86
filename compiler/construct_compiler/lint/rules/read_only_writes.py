"""An agent that calls itself read-only holds tools that write."""

import re
from collections.abc import Iterator

from construct_compiler.corpus.tools import plain_tool
from construct_compiler.lint.model import File, Finding, listed

SEVERITY = "warning"
KINDS = ("specialist",)

_END = r"(?= *(?:[.;!\n)*?]|, (?!unless|except|until|without)|$)| yourself| itself| or | and )"
_CHANGING = (
    r"\** (?:\w+,? (?:or |and )?){0,2}?(?:modif|edit|chang|writ|alter|touch|mak)\w*"
    r"(?:,? (?:or )?(?:create|delete|edit|write|modify)s?)* (?:to )?"
)
_NOT_THE_AGENT = "replica|file ?system|propert|field|volume|root|transaction|variable|type|view|endpoint"
_DESCRIBED = re.compile(
    rf"read[- ]only\b(?! (?:{_NOT_THE_AGENT}))"
    rf"|(?:never|not|n.t|without){_CHANGING}(?:any |the )?"
    rf"(?:files?|anything|changes|(?:source )?code(?:base)?){_END}"
)
_CLAIMED = re.compile(
    r"(?:you(?: are|.re| (?:operate|work|run|stay) in| have| must (?:be|stay|remain))|(?:this|the) agent is"
    r"|your (?:role|job|access) is)(?: an?)?(?: strictly| purely)? \**read[- ]only"
    r"|this is an? (?:strictly )?\**read[- ]only\** (?:role|agent|review|audit|task|job)"
    r"|^[\s*#>-]*(?:strictly )?read[- ]only\**[.:!]"
    r"|(?:^[\s*>-]*|[.;:] +\**|\byou )(?:do |must |may |should )?(?:never|not|don.t|cannot)"
    rf"{_CHANGING}(?:any files?|files|anything){_END}"
)
_CONDITION = re.compile(r"\b(?:if|when|until|unless|during|before|phase|mode\b.*:|by default|first)\b")
_SIGNS = (
    re.compile(r"read[- ]only"),
    re.compile(r"any(?: file|thing)"),
    re.compile(r"files(?<=(?:ify|dit|nge|ite|ter|uch|ete|ate) files)"),
)


def check(file: File) -> Iterator[Finding]:
    granted = file.limits.granted
    held = [
        tool
        for tool in ("Edit", "Write")
        if tool not in file.limits.denied and (granted is None or tool in map(plain_tool, granted))
    ]
    if held and (claim := _claim(file)):
        holds = "has no tool list, so it can edit files" if granted is None else f"holds {listed(held)}"
        message = f"this agent is meant to be read-only (line {file.line_of(claim)}), but {holds}"
        at = file.value_at("tools" if "tools" in file.fields else "description")
        yield Finding(message, at, "give it only tools that read, or correct the text")


def _claim(file: File) -> int:
    """Where it says so, or 0."""
    text = file.folded
    for key in ("name", "description"):
        if match := _DESCRIBED.search(text, *file.value_at(key)):
            return match.start()
    for sign in _SIGNS:
        for found in sign.finditer(text, file.document.body_start):
            start, end = file.page.line_around(found.start())
            line = text[start:end]
            if _CLAIMED.search(line) and not _CONDITION.search(line) and not file.page.in_fence(start):
                return start
    return 0
