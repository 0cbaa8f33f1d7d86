"""A prompt tells an agent to do something for which it has no tool."""

import re
from collections.abc import Iterator

from construct_compiler.corpus.tools import plain_tool
from construct_compiler.lint.model import File, Finding, Range
from construct_compiler.lint.prose import is_order

SEVERITY = "warning"
KINDS = ("specialist",)

_PROGRAMS = (
    "git|gh|npm|npx|pnpm|yarn|bun|pytest|python3?|pip|uv|ruff|mypy|eslint|tsc|jest|cargo|docker|kubectl"
    "|terraform|mvn|gradle|curl|bash"
)
_TYPED = rf"`(?:{_PROGRAMS}|go|make) "
_FILE = r"`?[\w./<>{}-]+\.[a-z]{2,4}\b(?!:\w)(?<!node\.js)(?<!next\.js)(?<!vue\.js)"
_COMMAND = (
    rf"(?:ning)?(?::? (?:`(?:make\b|\./|[a-z][\w-]* [^`\n]+`)|`?(?:{_PROGRAMS})\b"
    r"|(?:the |all |all the |any |your )?(?:[\w'-]+ ){0,2}?(?<!through )"
    r"(?:tests|test suite|linters?|build|formatter|type ?checker|benchmarks|migrations|script)(?![\w-])"
    r"|(?:the following|this|these|shell) commands?)|[\w -]{0,30}:(?=\s+```(?:ba|z)?sh))"
)
_TO_A_FILE = rf"(?:[\w-]+ ){{0,5}}(?:to|in|into|as) (?:{_FILE}|a (?:new )?file\b|disk)"
_A_FILE = (
    rf"(?:the |a (?:new )?(?:file (?:called |named |at )?)?)?{_FILE}"
    r"|(?:an? |the |each )?(?:new |source |affected |offending |relevant |test ){0,2}files?(?![\w-])"
)
_THE_CODE = rf"{_A_FILE}|the (?:code|source|changelog|readme)\b"
# For each need, the tools that meet it, and the verbs that show it with what must follow them.
_NEEDS = {
    ("Bash", "PowerShell"): {
        **dict.fromkeys(("run", "execute"), _COMMAND),
        **dict.fromkeys(
            ("install ", "open ", "start ", "build ", "check ", "verify ", "list ", "push "),
            rf"[\w ]{{0,40}}(?:with|using|via) {_TYPED}",
        ),
        "commit ": rf"[\w ]{{1,30}}with {_TYPED}|(?:the|your) (?:changes?|fix(?:es)?|work|result)\b|and push",
        "download ": r"[\w ]{1,40}(?:with|using) `?(?:curl|wget)",
        "use ": rf"{_TYPED}[^`\n]+` to ",
    },
    ("Edit", "Write", "Bash"): {
        **dict.fromkeys(("write ", "save ", "append "), f"{_TO_A_FILE}|{_A_FILE}"),
        "create ": _A_FILE,
        **dict.fromkeys(("edit ", "editing ", "modify ", "rewrite ", "update "), _THE_CODE),
        **dict.fromkeys(("fix ", "refactor "), r"[\w ]{1,40} (?:in place|directly)\b"),
        "make ": r"(?:the |any |all )(?:\w+ )?(?:edits|changes (?:to|in) the (?:files?|code))\b",
        "implement ": r"(?:the|each|your) (?:fix|fixes|changes?)\b",
        "apply ": r"(?:the |each |your )(?:fix|fixes|patch|edits?)\b",
    },
    ("WebSearch", "WebFetch", "Bash"): {
        "search ": r"the web|the internet|online",
        "look ": r"up [\w ]{1,40} (?:online|on the web)",
        "browse ": r"the web|to <?https?://",
        "fetch ": r"(?:the|each) (?:url|page)|(?:[\w ]{1,40} (?:from|at) )?<?https?://",
    },
}
_NAMED = re.compile(
    r"(?:[Uu]se|[Cc]all|[Ii]nvoke|[Uu]sing|with) (?:the )?[`*]*([A-Z]\w+)[`*]*(?= tool| to | for |[.,](?!\S))"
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


def _named(file: File, held: set[str]) -> Iterator[tuple[str, Range]]:
    """`Use the Bash tool`. Claude Code offers Bash in place of its search tools."""
    absent = (
        {*_NAMEABLE, *(() if "Agent" in held else ("Task",))}
        - held
        - ({"Grep", "Glob"} if "Bash" in held else set())
    )
    for word in sorted(absent) if file.role.host == "claude" else ():
        for found in file.search(word, ""):
            match = _NAMED.search(file.text, max(found.start() - len(word) - 16, 0), found.start() + 8)
            if (
                match
                and match[1] == word
                and is_order(file, match.start(), match[0].startswith(("using", "with")))
            ):
                yield plain_tool(word), match.span()


def _implied(file: File, held: set[str]) -> Iterator[tuple[str, Range]]:
    for tools, orders in _NEEDS.items():
        if held.isdisjoint(tools) and not any(tool.startswith("mcp__") for tool in held):
            for verb, rest in orders.items():
                spans = (
                    (one.start() - len(verb), one.end()) for one in file.search(verb, rest, any_case=True)
                )
                yield from ((tools[0], at) for at in spans if is_order(file, at[0]))
