"""A hook's matcher fits no tool, so the hook never runs."""

import re
from functools import cache
from typing import Any

from construct_compiler.base.spelling import misspelt
from construct_compiler.lint.rule import File, Finding, Findings, Rule
from construct_compiler.lint.support.host_settings import with_hooks
from construct_compiler.source.discovery.quirks import quirks
from construct_compiler.source.host_tables.raw import HOSTS, health_table, hook_table
from construct_compiler.source.host_tables.targets import target

_NO_TOOL = "this matcher fits no tool"
_ONLY_NAMES = "a matcher sees the tool's name alone; test its arguments in the hook"


def check(file: File) -> Findings:
    if "matcher" not in file.text:
        return
    for reading in with_hooks(file):
        for steps, entry in reading.hooks():
            matcher = entry.get("matcher")
            if steps[1] not in reading.hook_table["tool_events"] or not isinstance(matcher, str):
                continue
            fits_all = matcher.strip() in ("", "*")
            if not fits_all and (fault := _fault(matcher, reading.host, reading.hook_table)):
                message = f"{fault[0]} of {target(reading.host).title}"
                yield Finding(message, reading.at((*steps, "matcher")), fault[1])


def _fault(matcher: str, host: str, table: dict[str, Any]) -> tuple[str, str] | None:
    """What fits no tool, and the advice."""
    from construct_evaluator.content.formats.schemas import compile_matcher

    tools = _tools(host)
    if table["matching"] == "names" and re.fullmatch(r"[\w-]+( *[|,] *[\w-]+)*", matcher):
        return _fault_in_names(re.split(r" *[|,] *", matcher), host)
    try:
        pattern = compile_matcher(matcher)
    except re.error:
        return _NO_TOOL, "it is not a valid regular expression; " + _ONLY_NAMES
    if pattern is None or re.search("(?i)mcp|__", matcher):
        return None
    if any(map(pattern.fullmatch if table["matching"] == "whole" else pattern.search, tools)):
        return None
    # Any server may add a tool, so only what cannot be a name, or is a known typo, is reported.
    has_arguments = any(matcher.startswith(f"{one}(") for one in tools)
    if has_arguments or re.search(r"""[ "'/=&]|(?<!\?):|\\\.""", matcher):
        return _NO_TOOL, _ONLY_NAMES
    advice = [_advice(name, host) for name in matcher.strip("^$()").split("|")]
    return (_NO_TOOL, str(advice[0])) if all(advice) else None


def _fault_in_names(names: list[str], host: str) -> tuple[str, str] | None:
    tools = _tools(host)
    dead = [name for name in names if name not in tools and not re.fullmatch(r"mcp__.+__.+", name)]
    if dead == names:
        advice = _advice(names[0], host)
        if advice or quirks(host).matchers_name_known_tools:
            return _NO_TOOL, advice or "name a tool, such as `Bash` or `Edit`"
    for name in dead:
        # Beside a name that fits, another host's is there for that host. Only a typo loses a tool.
        meant = misspelt(name, tools)
        if name.startswith("mcp__") or (meant and meant not in names and not _owner(name, host)):
            return f"`{name}` in this matcher fits no tool", str(_advice(name, host))
    return None


def _advice(name: str, host: str) -> str | None:
    if name.startswith("mcp__"):
        return f"plain names must be whole; for all of a server's tools, write `{name.rstrip('_')}__.*`"
    if meant := misspelt(name, _tools(host)):
        return f"did you mean `{meant}`?"
    if owner := _owner(name, host):
        return f"`{name}` is a tool of {owner}; use this host's own name"
    return None


def _owner(name: str, host: str) -> str | None:
    return next((target(other).title for other in HOSTS if other != host and name in _tools(other)), None)


@cache
def _tools(host: str) -> frozenset[str]:
    table, aliases = hook_table(host), health_table(host).get("hooks", {}).get("aliases", ())
    return frozenset({*table["tools"], *table["inert"], *target(host).tools.known, *aliases})


RULE = Rule("warning", ("config",), check=check)
