"""A prompt tells an agent to do something for which it has no tool."""

import re
from collections.abc import Iterator

from construct_compiler.corpus.tools import plain_tool
from construct_compiler.lint.model import File, Finding, Range

SEVERITY = "warning"
KINDS = ("specialist",)

_PROGRAMS = "git|gh|npm|npx|pnpm|yarn|pytest|python3?|pip|uv|cargo|go|make|docker|kubectl|terraform|mvn"
_FILE = r"`?[\w./<>{}-]+\.[a-z]{2,4}\b"
_COMMAND = (
    rf":? (?:`(?:(?:{_PROGRAMS})\b|\./|[a-z][\w-]* [^`\n]+`)|pytest|(?:git|npm|cargo) \w"
    r"|(?:the |all |all the )?(?:full |unit |project.s )?(?:tests|test suite|linter|build)(?![\w-])"
    r"|(?:the following|this|these|shell) commands?)"
)
_TO_A_FILE = rf"(?:[\w-]+ ){{0,4}}(?:to|in|into|as) (?:{_FILE}|a file|disk)"
_NAMED_FILE = rf"(?:the |a (?:new )?file (?:called |named |at )?)?{_FILE}(?<!\.js)"
_THE_FILES = r"(?:the |each )?(?:source |affected |offending )?files?\b"
# For each need, the tools that meet it, and the verbs that show it with what must follow them.
_NEEDS = {
    ("Bash", "PowerShell"): {
        "run": rf"(?:ning)?{_COMMAND}|(?: this)?:(?=\s+```(?:ba)?sh)",
        "execute": _COMMAND,
        **dict.fromkeys(("commit ", "install "), r"[\w ]{1,30}(?:with|using) `(?:git|npm|pip) "),
    },
    ("Edit", "Write", "Bash"): {
        **dict.fromkeys(("write ", "save "), _TO_A_FILE),
        **dict.fromkeys(("create ", "update "), _NAMED_FILE),
        **dict.fromkeys(("editing ", "modify ", "rewrite "), _THE_FILES),
        "edit ": f"{_NAMED_FILE}|{_THE_FILES}",
        "apply ": r"(?:the |each |your )(?:fix|fixes|patch|edits?)\b",
    },
    ("WebSearch", "WebFetch", "Bash"): {
        "search ": r"the web|the internet|online",
        "fetch ": r"the (?:url|page)|<?https?://",
    },
}
_NAMED = re.compile(
    r"(?:[Uu]se|[Cc]all|[Ii]nvoke|[Uu]sing|with) (?:the )?[`*]*([A-Z]\w+)[`*]*(?= tool| to | for |[.,]\s)"
)
_IMPERATIVE = re.compile(
    r"(?:^[\s>*#\d.)-]*|[.:!,] +\**|\b(?:then|and|first|always|by|you(?: must| should| will)?) )$"
)
_NOT_ITS_OWN = re.compile(
    r"\b(?:not|never|no|cannot|without|users?|ask|tell|suggest|recommend|they|example)\b|n't\b|\""
)
_NAMEABLE = (
    "Bash",
    "Edit",
    "Write",
    "WebFetch",
    "WebSearch",
    "Agent",
    "Read",
    "Grep",
    "Glob",
    "NotebookEdit",
)


def check(file: File) -> Iterator[Finding]:
    limits = file.limits
    if limits.foreign or (limits.granted is None and not limits.denied) or file.is_toml:
        return
    held = set(map(plain_tool, limits.granted or _NAMEABLE)) - set(limits.denied)
    # With no tool that we know, the list is at fault and not the prompt.
    if held.isdisjoint(_NAMEABLE):
        return
    lacking = dict(reversed([*_named(file, held), *_implied(file, held)]))
    for tool, at in lacking.items():
        message = f"the prompt asks for this, but the agent does not have `{tool}`"
        yield Finding(message, at, "add the tool, or take the step out")


def _is_order(file: File, at: int, anywhere: bool = False) -> bool:
    before = file.folded[file.page.line_around(at)[0] : at]
    is_told = anywhere or _IMPERATIVE.search(before)
    return bool(is_told) and not _NOT_ITS_OWN.search(before.rpartition(". ")[2]) and file.page.is_prose(at)


def _named(file: File, held: set[str]) -> Iterator[tuple[str, Range]]:
    """`Use the Bash tool`. Claude Code offers Bash in place of its search tools."""
    absent = (
        {*_NAMEABLE, *(() if "Agent" in held else ("Task",))}
        - held
        - ({"Grep", "Glob"} if "Bash" in held else set())
    )
    for word in sorted(absent) if file.role.host == "claude" else ():
        at = file.document.body_start
        while (at := file.text.find(word, at + 1)) >= 0:
            match = _NAMED.search(file.text, max(at - 16, 0), at + len(word) + 8)
            if (
                match
                and match[1] == word
                and _is_order(file, match.start(), match[0].startswith(("using", "with")))
            ):
                yield plain_tool(word), match.span()


def _implied(file: File, held: set[str]) -> Iterator[tuple[str, Range]]:
    for tools, orders in _NEEDS.items():
        if held.isdisjoint(tools) and not any(tool.startswith("mcp__") for tool in held):
            for verb, rest in orders.items():
                spans = ((one.start() - len(verb), one.end()) for one in file.search(verb, rest, file.folded))
                yield from ((tools[0], at) for at in spans if _is_order(file, at[0]))
