"""An agent that calls itself read-only holds tools that write."""

import re
from collections.abc import Iterator

from construct_compiler.corpus.tools import EDIT_TOOLS, plain_tool
from construct_compiler.lint.model import File, Finding, listed

SEVERITY = "warning"
KINDS = ("specialist",)

_END = (
    r"(?: in (?:the|this) (?:repo|repository|project|codebase))?"
    r"(?= *(?:[.;!\n)*?]|, (?!unless|except|until|without)|$)| yourself| itself| or | and )"
)
_CHANGING = (
    r"\** (?:\w+,? (?:or |and )?){0,2}?(?:modif|edit|chang|writ|alter|touch|mak)\w*"
    r"(?:,? (?:or )?(?:create|delete|edit|write|modify)s?)* (?:to )?"
)
_ITS_WORK = (
    r"(?:sub)?agent|review|audit|analy|explor|research|mode\b|role|assistant|inspect|investig|scan|search|plan"
    r"|advis|check|verif|helper|expert|specialist"
)
_DESCRIBED = (
    rf"(?:^[\"'>|\s-]*|[.;:(] *|\b(?:is|strictly|stays) )read[- ]only\b"
    rf"|read[- ]only(?= *(?:[.;:,)\"]|$)| (?:[\w-]+ )?(?:{_ITS_WORK}))|\bonly reads\b"
    rf"|(?:never|not|n.t|without){_CHANGING}(?:any |the )?"
    rf"(?:files?|anything|changes|(?:source )?code(?:base)?){_END}"
)
_CLAIMED = (
    r"(?:you(?: are|.re| (?:operate|work|run|stay) in| have| must (?:be|stay|remain))|(?:this|the) agent is"
    r"|your (?:role|job|access) is)(?: an?)?(?: strictly| purely)? \**read[- ]only"
    r"|this is an? (?:strictly )?\**read[- ]only\** (?:role|agent|review|audit|task|job)"
    r"|^[\s*#>\d.-]*(?:strictly )?read[- ]only\**(?:[.:!]| - never)"
    r"|(?:^[\s*>\d.-]*|[.;:] +\**|\byou |\bthis agent )"
    r"(?:do |does |must |may |should )?(?:never|not|don.t|cannot)"
    rf"{_CHANGING}(?:any files?|files|anything|code(?=[;,] (?:you )?only (?:report|review|read))){_END}"
)
_CONDITION = re.compile(r"\b(?:if|when|until|unless|during|before|phase|mode\b.*:|by default|first)\b")
_HEDGE = re.compile(r"only|never|not |n't|without")
# Words that any claim in the body holds, each with what must stand beside it.
_SIGNS = {
    "only": r"(?<=read[- ]only)| re(?:port|view)",
    "any": r" file|thing",
    "files": r"(?<=(?:ify|dit|nge|ite|ter|uch|ete|ate) files)",
}


def check(file: File) -> Iterator[Finding]:
    granted = file.limits.granted
    held = [
        tool
        for tool in EDIT_TOOLS
        if tool not in file.limits.denied
        and (tool in map(plain_tool, ("Edit", "Write") if granted is None else granted))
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
        start, end = file.value_at(key)
        if _HEDGE.search(text, start, end) and re.search(_DESCRIBED, text[start:end]):
            return start
    for word, beside in _SIGNS.items():
        end = 0
        for found in file.search(word, beside, text):
            if found.start() > end:
                start, end = file.page.line_around(found.start())
                line = text[start:end]
                if (
                    re.search(_CLAIMED, line)
                    and not _CONDITION.search(line)
                    and not file.page.in_fence(start)
                ):
                    return start
    return 0
