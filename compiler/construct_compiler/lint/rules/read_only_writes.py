"""An agent that calls itself read-only holds tools that write."""

import re
from collections.abc import Iterator

from construct_compiler.corpus.tools import EDIT_TOOLS, plain_tool
from construct_compiler.diagnostics import listed
from construct_compiler.lint.model import File, Finding
from construct_compiler.lint.prose import sentence_before

SEVERITY = "warning"
KINDS = ("specialist",)

_WHOLE = r"(?:the|this|any|your) (?:repo|repository|project|codebase|files?|workspace)"
_END = (
    rf"(?: (?:in|to) {_WHOLE})?"
    r"(?= *(?:[.;!\n)*?\"]|- |, (?!unless|except|until|without)|$)| yourself| itself| or "
    r"| and (?:never|do|only|report)| under any)"
)
_CHANGING = (
    r"\** (?:\w+,? (?:or |and )?){0,3}?(?:modif|edit|chang|writ|alter|touch|mak)\w*"
    r"(?:,? (?:or )?(?:create|delete|edit|write|modify)s?)*"
)
_ANYTHING = rf" (?:to )?(?:(?:any )?(?:files|changes|edits|modifications)|anything|any code|disk|{_WHOLE})"
_NO_CHANGES = rf" (?:file |code )?(?:changes|edits|modifications){_END}"
_DENIED = rf"{_CHANGING}(?:{_ANYTHING}| (?:the )?code(?=[;,] (?:you )?only )){_END}"
_ITS_WORK = (
    r"(?:sub)?agent|review|audit|analy|explor|research"
    r"|mode\b(?! to| for)|role|assistant|inspect|investig|scan|search|plan"
    r"|advis|check|verif|helper|expert|specialist|fashion|manner"
)
_DESCRIBED = (
    rf"(?:^[\"'>|\s-]*|[.;:(] *|\b(?:is|strictly|stays) )read[- ]only\b"
    rf"|read[- ]only(?= *(?:[.;:,)\"]|$)| (?:[\w-]+ )?(?:{_ITS_WORK}))|\bonly reads\b|\bmakes no{_NO_CHANGES}"
    rf"|(?:never|not|n.t|without){_CHANGING}"
    rf"(?:{_ANYTHING}| (?P<code>(?:the )?(?:source )?code|it|them)|){_END}"
)
_HEDGE = re.compile(r"only|never|not? |n.t |without")
_WRITES_ELSE = r"(?<!never )(?<!not )\b(?:writes|creates|generates|updates|adds)\b"
_ITSELF = r"(?:.*[:,] \**|.*\b(?:and|but) )?(?:(?:you|this agent)(?:.re)? )?"
_FORBIDDEN = _ITSELF + r"(?:(?:do|does|must|may|should|will|are|is|can|strictly|under) ?\**)*"
# The words that a claim in the body turns on, each with what follows it and what its sentence opens with.
_CLAIMS = {
    **dict.fromkeys(
        ("never", "not", "don", "no circumstances", "prohibited", "forbidden"),
        (rf"(?:.t)?{_DENIED}|(?<=never) write to them", _FORBIDDEN),
    ),
    **dict.fromkeys(("make no", "makes no"), (_NO_CHANGES, _ITSELF)),
    "only": (
        r"(?<=read[- ]only)(?! \w+[^si]s\b)(?!\**:\** [`\w./]*[`/])"
        rf"(?=\** *(?:[.;:!,\n?-]|$|access(?! to)|(?:[\w-]+ )?(?:{_ITS_WORK})))",
        r"(?:.*\b(?:you(?: are|.re| (?:operate|work|run|stay) in| have| must (?:be|stay|remain))"
        r"|(?:this|the) agent is|this is|your (?:role|job|access) is)(?: an?)?(?: [\w-]+,?){0,2} "
        r"|(?:as an?|(?:operate|work|stay|remain)(?: in)?|\w+:\**) |)(?:strictly )?\**read[- ]",
    ),
}
_CONDITION = re.compile(
    r"\b(?:if|when|until|unless|during|before|phase|step \d|by default|first)\b|(?<!only )mode\b.*:"
)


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
    for key in ("name", "description"):
        start, end = file.value_at(key)
        text = file.text[start:end].lower()
        said = _HEDGE.search(text) and re.search(_DESCRIBED, text)
        # One that writes tests or docs may well leave the code alone.
        if said and not (said["code"] and re.search(_WRITES_ELSE, text)):
            return start
    for word, (rest, opening) in _CLAIMS.items():
        for found in file.search(word, rest, any_case=True):
            at = found.start() - len(word)
            is_claim = re.fullmatch(opening, sentence_before(file, at)) and not file.page.in_fence(at)
            if is_claim and not _CONDITION.search(file.folded, *file.page.line_around(at)):
                return at
    return 0
