"""What agents are given outside the rules. The evaluator has no say in it, so it can have no witness."""

from collections.abc import Iterator
from typing import Any

from construct_compiler.analysis.rule_meaning import Rule
from construct_compiler.source.compile import Compilation
from construct_compiler.source.config import Config
from construct_compiler.source.corpus.model import Item, Specialist
from construct_evaluator.bundle.dates import versions_of

# Front matter by which some host widens what an agent, a skill or a command may do unasked.
_GRANTING_KEYS = (
    *("allowed-tools", "hooks", "mcp-servers", "mcpServers", "mcp_servers"),
    *("approval_policy", "permission", "permissionMode", "readonly", "sandbox_mode"),
)
# What in a flow's step holds a run back.
_CHECKING_KEYS = ("approve", "budget", "expect", "quorum", "read_only", "run")


def widened(old: Compilation, new: Compilation) -> Iterator[str]:
    yield from _in_config(old.config, new.config)
    for name in new.roster:
        if name in old.roster and _has_more_tools(old.corpus.specialists[name], new.corpus.specialists[name]):
            yield f"the specialist `{name}` is given more tools"
    for kind in ("specialist", "skill", "command"):
        for name, item in new.corpus.of_kind(kind).items():
            earlier = old.corpus.of_kind(kind).get(name)
            for key in _GRANTING_KEYS:
                if _grants(item, key) != _grants(earlier, key):
                    yield f"`{key}` of the {kind} `{name}` is new or changed"


def _in_config(old: Config, new: Config) -> Iterator[str]:
    before, after = old.permissions, new.permissions
    for rule in after.allow:
        if rule not in before.allow:
            yield f"the hosts now allow {_quoted(rule)} without asking"
    for rule in (*before.deny, *before.ask):
        if rule not in after.deny and (rule in before.deny or rule not in after.ask):
            yield f"the hosts' own rule against {_quoted(rule)} is gone or milder"
    for name, server in new.mcp_servers.items():
        if server != old.mcp_servers.get(name):
            yield f"the MCP server {_quoted(name)} is new or changed"


def _quoted(text: str) -> str:
    """Any text, so that it stays inside its backticks in a pull-request comment."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def _has_more_tools(old: Specialist, new: Specialist) -> bool:
    granted = {*(new.tools or ()), *new.foreign_tools} - {*(old.tools or ()), *old.foreign_tools}
    listed = old.tools is not None and (new.tools is None or bool(granted))
    return listed or not set(old.denied_tools) <= set(new.denied_tools)


def _grants(item: Item | None, key: str) -> dict[str, Any]:
    """The key's value for each host that gets it."""
    return {host: keys[key] for host, keys in item.native.items() if key in keys} if item else {}


def changed_triggers(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    """From two bundles. A trigger gives no verdict, but it runs a program unasked, or checks the work."""

    def by_meaning(bundle: dict[str, Any]) -> dict[str, dict[str, Any]]:
        outside = bundle.get("records", {}).get("fact", {})
        return {Rule("trigger", one, outside).meaning: one for one in bundle.get("triggers", ())}

    before, after = by_meaning(old), by_meaning(new)
    changed = [one for meaning, one in after.items() if meaning not in before]
    for trigger in changed:
        if "run" in trigger:
            yield f"the trigger `{trigger['id']}` is new or changed, and runs {_quoted(trigger['message'])}"
    for meaning, trigger in before.items():
        if meaning not in after and not any("run" in one and one["id"] == trigger["id"] for one in changed):
            yield f"the trigger `{trigger['id']}` is gone or changed"


def milder_checks(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    """From two bundles. No rule stands for Construct's own checks, so no witness is sought."""
    is_mild = (
        one.get("observe") or one.get("verdict") == "warn" for one in versions_of(new.get("checks", {}))
    )
    if any(is_mild) and old.get("checks") != new.get("checks"):
        yield "`adjust all` also makes Construct's own checks milder"


def weakened_flows(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    """From two bundles. A flow that is gone can no longer be run."""
    before, after = (one.get("records", {}).get("flow", {}) for one in (old, new))
    for name in before.keys() & after.keys():
        kept = list(_checks(after[name]))
        if any(check not in kept for check in _checks(before[name])):
            yield f"the flow `{name}` has lost or changed an approval, a check or a budget"


def _checks(flow: dict[str, Any]) -> Iterator[Any]:
    """Each thing that holds a run back, with the condition of its step."""
    for step in (flow, *flow["step"].values()):
        for key in filter(step.get, _CHECKING_KEYS):
            values = step[key] if key == "run" else [key == "approve" or step[key]]
            yield from ((key, value, step.get("by"), step.get("when")) for value in values)
