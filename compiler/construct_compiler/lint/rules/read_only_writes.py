"""An agent that calls itself read-only holds tools that write."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from construct_compiler.corpus.tools import EDIT_TOOLS, plain_tool
from construct_compiler.diagnostics import listed
from construct_compiler.lint.model import File, Finding
from construct_compiler.lint.prose import sentence_before

SEVERITY = "warning"
KINDS = ("specialist",)

# The patterns read folded text: small letters, and `?` for a dash or a curly quote.
_WHOLE = (
    r"(?:the|this|any|your|every|all) (?:repo|repository|project|code ?base|files?|workspace|working tree)"
)
# What may follow a claim without narrowing it, as "outside docs/" would.
_END = (
    rf"(?: (?:in|to) {_WHOLE}| in any way| at all| on disk)?"
    r"(?= *(?:[.;!\n)*?\"]|- |, (?!unless|except|until|without)|$)| yourself| itself| or "
    r"| and (?:never|do|only|report)| under any)"
)
_CHANGING = (
    r"\** (?:\w+,? (?:or |and )?){0,3}?(?:modif|edit|chang|writ|alter|touch|mak|apply)\w*"
    r"(?:,? (?:or )?(?:create|delete|edit|write|modify)s?)*"
)
_EDITS = r"(?:changes|edits|modifications)"
_CHANGES = rf"(?:file |code )?{_EDITS}"
_ANYTHING = rf" (?:to )?(?:(?:any )?(?:files|fixes|(?:file )?{_EDITS})|anything|any code|disk|{_WHOLE})"
_THE_CODE = rf"(?:the |any )?(?:(?:source )?code(?: {_EDITS})?|source files?)"
_ITS_WORK = (
    r"(?:sub)?agent|review|audit|analy|explor|research"
    r"|mode\b(?! to| for)|role|assistant|inspect|investig|scan|search|plan"
    r"|advis|check|verif|helper|expert|specialist|fashion|manner"
)
# An agent that writes tests or docs may well say that it leaves the code alone. A claim that matches
# this group counts only where nothing else speaks of writing.
_WEAK = "(?P<weak>)"
_WRITES_ELSE = (
    r"\b(?<!never )(?<!not )(?<!n.t )(?<!or )"
    r"(?:writ(?:e|er|ing)|create|generate|update|add|save|implement|fix|repair|refactor)s?\b"
)

_HEDGE = re.compile(r"only|never|not? |n.t |without")
_IN_DESCRIPTION = (
    rf"(?:^[\"'>|\s-]*|[.;:(] *|\b(?:is|strictly|stays) )read[- ]only\b"
    rf"|read[- ]only(?= *(?:[.;:,)\"]|$)| (?:[\w-]+ )?(?:{_ITS_WORK}))|\bonly reads\b"
    rf"|(?:\bmakes no {_CHANGES}|(?:never|not|n.t|without){_CHANGING}"
    rf"(?:{_ANYTHING}| (?:{_THE_CODE}|it|them){_WEAK}|)){_END}"
)


class _Claim(NamedTuple):
    """What stands around a word that a claim in the prompt turns on."""

    before: str  # from the start of the sentence
    after: str


_UNTOUCHED = r"(?:untouched|unchanged|unmodified|(?:exactly )?as you found (?:it|them))"
_ITSELF = r"(?:.*[:,] \**|.*\b(?:and|but) )?(?:(?:you|this agent)(?:.re)? )?"
_PROHIBITION = _Claim(
    _ITSELF + r"(?:(?:do|does|must|may|should|will|are|is|can|strictly|under) ?\**)*",
    rf"(?:.t)?(?:{_CHANGING}(?:{_ANYTHING}|(?: {_THE_CODE}|(?<=edit)(?=\.)){_WEAK})"
    rf"| use (?:the )?`?(?:edit|write)`? (?:or|and) `?(?:edit|write)`?(?: tools?)?){_END}"
    r"|(?<=never) write to them",
)
_IN_PROMPT = {
    **dict.fromkeys(
        ("never", "not", "don", "no circumstances", "prohibited", "forbidden", "avoid", "refrain"),
        _PROHIBITION,
    ),
    **dict.fromkeys(("make no", "makes no"), _Claim(_ITSELF, f" {_CHANGES}{_END}")),
    "no ": _Claim("", rf"(?=file |code |edits){_CHANGES}{_WEAK}{_END}"),
    "without": _Claim(r"(?!.*\b(?:not|never)\b).*", f"{_CHANGING}{_ANYTHING}{_WEAK}{_END}"),
    **dict.fromkeys(("leave ", "keep "), _Claim(_ITSELF, rf"{_WHOLE} {_UNTOUCHED}{_END}")),
    "you only read": _Claim("", rf"(?: files| code)?(?:[.,;]| and ){_WEAK}"),
    "only": _Claim(
        r"(?:.*\b(?:you(?: are|.re| (?:operate|work|run|stay) in| have| must (?:be|stay|remain))"
        r"|(?:this (?:sub)?|the )agent is|this is|your (?:role|job|access) is)(?: an?)?(?: [\w-]+,?){0,2} "
        rf"|(?:as an?|(?:operate|work|stay|remain)(?: in)?|treat {_WHOLE} as|\w+:\**) |)"
        r"(?:strictly )?\**read[- ]",
        r"(?<=read[- ]only)(?! \w+[^si]s\b)(?!\**:\** [`\w./]*[`/])"
        r"(?=\** *(?:[.;:!,\n?-]|$|at all|(?<=[se] read.only )and "
        rf"|access(?! to (?!{_WHOLE}))|(?:[\w-]+ )?(?:{_ITS_WORK})))",
    ),
}
_CONDITION = (
    r"\b(?:if|when|until|unless|during|before|phase|step \d|by default|first)\b"
    r"|(?<!only )mode\b(?:.*:|,)"
)


def check(file: File) -> Iterator[Finding]:
    granted = file.limits.granted
    usable = set(map(plain_tool, ("Edit", "Write") if granted is None else granted)) - set(file.limits.denied)
    held = [tool for tool in EDIT_TOOLS if tool in usable]
    if held and (claim := _claim_in_description(file) or _claim_in_prompt(file)):
        holds = "has no tool list, so it can edit files" if granted is None else f"holds {listed(held)}"
        message = f"this agent is meant to be read-only (line {file.line_of(claim)}), but {holds}"
        at = file.value_at("tools" if "tools" in file.fields else "description")
        yield Finding(message, at, "give it only tools that read, or correct the text")


def _claim_in_description(file: File) -> int | None:
    for key in ("name", "description"):
        start, end = file.value_at(key)
        text = file.folded[start:end]
        said = _HEDGE.search(text) and re.search(_IN_DESCRIPTION, text)
        if said and not (said.lastgroup == "weak" and re.search(_WRITES_ELSE, text)):
            return start
    return None


def _claim_in_prompt(file: File) -> int | None:
    weak = None
    for word, claim in _IN_PROMPT.items():
        for found in file.search(word, claim.after, any_case=True):
            at = found.start() - len(word)
            is_claim = re.fullmatch(claim.before, sentence_before(file, at)) and not file.page.in_fence(at)
            if is_claim and not re.search(_CONDITION, file.folded[slice(*file.page.line_around(at))]):
                if found.lastgroup != "weak":
                    return at
                weak = at
    if weak is None:
        return None
    said = file.folded[slice(*file.value_at("description"))] + file.folded[file.document.body_start :]
    return None if re.search(_WRITES_ELSE, said) else weak
