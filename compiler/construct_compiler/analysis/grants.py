"""What agents are given outside the policy. The evaluator has no say in it, so it can have no witness."""

from collections.abc import Iterator

from construct_compiler.compile import Compilation
from construct_compiler.corpus.model import Specialist


def widened(old: Compilation, new: Compilation) -> Iterator[str]:
    before, after = old.config.permissions, new.config.permissions
    for rule in after.allow:
        if rule not in before.allow:
            yield f"the hosts now allow `{rule}` without asking"
    for rule in (*before.deny, *before.ask):
        if rule not in after.deny and (rule in before.deny or rule not in after.ask):
            yield f"the hosts' own rule against `{rule}` is gone or milder"
    for server in new.config.mcp_servers.keys() - old.config.mcp_servers.keys():
        yield f"the MCP server `{server}` is new"
    for name in new.roster:
        if name in old.roster and _has_more_tools(old.corpus.specialists[name], new.corpus.specialists[name]):
            yield f"the specialist `{name}` is given more tools"


def _has_more_tools(old: Specialist, new: Specialist) -> bool:
    listed = old.tools is not None and (new.tools is None or not set(new.tools) <= set(old.tools))
    return listed or not set(old.denied_tools) <= set(new.denied_tools)
