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
_BY_TYPING = rf"[\w ]{{0,40}}(?:with|using|via) {_TYPED}"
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
_THE_CODE = rf"{_A_FILE}|the (?:code|source|changelog|readme|docs|documentation)\b"
_IN_PLACE = r"[\w ]{1,40} (?:in place|directly)\b"
# For each need, the tools that meet it, and the verbs that show it with what must follow them.
_NEEDS = {
    ("Bash", "PowerShell"): {
        **dict.fromkeys(("run", "rerun", "re-run", "execute"), _COMMAND),
        **dict.fromkeys(
            (
                "open ",
                "start ",
                "launch ",
                "build ",
                "check ",
                "verify ",
                "list ",
                "push ",
                "create ",
                "get ",
            ),
            _BY_TYPING,
        ),
        "install ": rf"{_BY_TYPING}|(?:the |all |any )?(?:missing )?(?:dependencies|packages)\b",
        "invoke ": _TYPED,
        "commit ": rf"[\w ]{{1,30}}with {_TYPED}|(?:the|your) (?:changes?|fix(?:es)?|work|result)\b|and push",
        "download ": r"[\w ]{1,40}(?:with|using) `?(?:curl|wget)",
        "use ": rf"(?:{_TYPED}[^`\n]+`|curl|wget) to ",
    },
    ("Edit", "Write", "Bash"): {
        **dict.fromkeys(("write ", "save ", "append "), f"{_TO_A_FILE}|{_A_FILE}"),
        **dict.fromkeys(("output ", "store "), _TO_A_FILE),
        "record ": f"{_TO_A_FILE}(?= *(?:`|[.,;\\n]|$))",
        "add ": rf"an? (?:[\w-]+ ){{1,2}}to {_FILE}",
        **dict.fromkeys(("create ", "generate "), _A_FILE),
        **dict.fromkeys(
            ("delete ", "remove "), r"(?:the |any |all )?(?:unused|dead|obsolete) (?:files|code)\b"
        ),
        **dict.fromkeys(("edit ", "editing ", "modify ", "rewrite ", "update "), _THE_CODE),
        "refactor ": _IN_PLACE,
        "fix ": rf"{_IN_PLACE}|(?:every|each|any|all|the) \w+ (?:that )?you find",
        "make ": r"(?:the |any |all )(?:\w+ )?(?:edits|changes (?:to|in) the (?:files?|code))\b",
        "implement ": r"(?:the|each|your) (?:requested )?(?:fix|fixes|changes?|feature)\b",
        "apply ": r"(?:the |each |your )(?:fix|fixes|patch|edits?|changes?)\b",
    },
    ("WebSearch", "WebFetch", "Bash"): {
        "search ": r"the web|the internet|online",
        "look ": r"up [\w ]{1,40} (?:online|on the web)",
        **dict.fromkeys(("use ", "do ", "perform "), r"(?:an? )?(?:web|internet|online) search"),
        "browse ": r"the web|to <?https?://",
        "fetch ": rf"(?:the|each) (?:url|page)|(?:[\w ]{{1,40}} (?:from|at) )?<?https?://|{_BY_TYPING}",
    },
}
# Around a tool's name, as in "use the Bash tool" and "pull the page with WebFetch".
_BEFORE_NAME = r"\b(?:use|call|invoke|(?P<means>using|with|via)) (?:the )?[`*]*\Z"
_AFTER_NAME = r"[`*]*(?= (?:tool|to|for|before|after|when|and|first)\b|[.,](?!\S))"
_NAMEABLE = {
    "Bash",
    "Edit",
    "Write",
    "NotebookEdit",
    "WebFetch",
    "WebSearch",
    "Agent",
    "Read",
    "Grep",
    "Glob",
}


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
    # Claude Code offers Bash in place of its search tools.
    absent = _NAMEABLE - held - ({"Grep", "Glob"} if "Bash" in held else set())
    absent |= {"Task"} if "Agent" in absent else set()
    for word in sorted(absent) if file.role.host == "claude" else ():
        for found in file.search(word, _AFTER_NAME):
            start = found.start() - len(word)
            order = re.compile(_BEFORE_NAME).search(file.folded, max(start - 16, 0), start)
            if order and is_order(file, order.start(), anywhere=bool(order["means"])):
                yield plain_tool(word), (order.start(), found.end())


def _implied(file: File, held: set[str]) -> Iterator[tuple[str, Range]]:
    # An MCP server may do any of these.
    if any(tool.startswith("mcp__") for tool in held):
        return
    for tools, orders in _NEEDS.items():
        for verb, rest in orders.items() if held.isdisjoint(tools) else ():
            for found in file.search(verb, rest, any_case=True):
                if is_order(file, start := found.start() - len(verb)):
                    yield tools[0], (start, found.end())
