"""What the rules that see order need a session to keep. A policy with none gets nothing here."""

from collections.abc import Iterable
from typing import Any

from construct_compiler.source.host_tables.raw import host_names
from construct_compiler.source.language.checking.lets import as_list
from construct_compiler.source.language.lowered import nodes_of_rule
from construct_evaluator.model.globs import expand_braces

# Only the answers for these facts' own arguments are kept, and never a prompt.
_BY_ARGUMENT = ("asked", "earlier")
_WHOLE = ("read-earlier", "skill-loaded")


def order_needs(rules: list[dict[str, Any]]) -> dict[str, Any]:
    """Keys for the bundle's `history`: the facts that are used, and the hosts' own tools that are named."""
    order: dict[str, set[str]] = {}
    for node in (node for rule in rules for node in nodes_of_rule(rule, ("require", "ensure"))):
        if node[0] == "call" and node[1] in (*_BY_ARGUMENT, *_WHOLE):
            order.setdefault(node[1], set()).update(_constants(node[2]) if node[1] in _BY_ARGUMENT else ())
    lines = [line for rule in rules for line in rule.get("on", ()) if line["effect"] == "call"]
    tools = {name.lower() for line in lines for one in line["patterns"] or () for name in expand_braces(one)}
    servers = ("*", *host_names())
    needs = {
        "order": {name: sorted(values) for name, values in sorted(order.items())},
        "tools": sorted(name for name in tools if name.partition("/")[0] in servers and _names_a_tool(name)),
    }
    return {key: value for key, value in needs.items() if value}


def _names_a_tool(pattern: str) -> bool:
    return bool(pattern.partition("/")[2].strip("*"))


def _constants(arguments: list[list[Any]]) -> Iterable[str]:
    for argument in arguments:
        yield from as_list(argument[1]) if argument[0] == "const" else ()
