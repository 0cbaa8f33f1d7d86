"""Whether a new version of a rule objects wherever the old one did. In doubt, the answer is no."""

from __future__ import annotations

from construct_evaluator.model.verdicts import VERDICTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Rule = dict[str, Any]

_WORDING = ("source", "message", "hint", "advise", "consumer", "filled", "adjusted")
_COMPARED = (
    *("observe", "agents", "unknown", "verdict", "when", "on", "lines"),
    *("specialists", "producers", "require", "ensure", "dated"),
)
_ON_UNKNOWN = ("pass", "warn", None, "ask", "deny")
# Functions that are true if any of their patterns is met, with the number of arguments before the patterns.
_ANY_OF = {"matches": 1, "like": 1, "contains": 1, "has": 0, "changed": 0, "ran": 0}


def holds_as_much(new: Rule, old: Rule, new_facts: dict[str, Any], old_facts: dict[str, Any]) -> bool:
    """The facts are each policy's outside facts. A dated adjustment of a final rule only ever tightens it."""

    def implied(check: Rule) -> bool:
        condition = _plain(check["when"], old_facts)
        return any(_implies(_plain(one["when"], new_facts), condition) for one in new[side])

    for side in ("require", "ensure"):
        if not all(map(implied, old.get(side, ()))):
            return False
    return (
        all(new.get(key) == old.get(key) for key in {*new, *old}.difference(_WORDING, _COMPARED))
        and all(old.get(flag) or not new.get(flag) for flag in ("observe", "agents"))
        and ("on" in old or "verdict" not in old or new.get("verdict") == old["verdict"])
        and all(set(new.get(key, ())) >= set(old.get(key, ())) for key in ("specialists", "producers"))
        and _ON_UNKNOWN.index(new.get("unknown")) >= _ON_UNKNOWN.index(old.get("unknown"))
        and _implies(_plain(old.get("when"), old_facts), _plain(new.get("when"), new_facts))
        and all(_is_kept(line, _prohibitions(new)) for line in _prohibitions(old))
        and ("lines" not in old or _opens_no_more(new["lines"], old["lines"]))
    )


def _prohibitions(rule: Rule) -> list[Rule]:
    triggers = [{**line, "verdict": rule["verdict"]} for line in rule.get("on", ())]
    return triggers + [line for line in rule.get("lines", ()) if line["verdict"] != "allow"]


def _is_kept(line: Rule, lines: list[Rule]) -> bool:
    least = VERDICTS.index(line["verdict"])
    return _is_among(line, [one for one in lines if VERDICTS.index(one["verdict"]) >= least])


def _is_among(line: Rule, lines: list[Rule]) -> bool:
    """A line with no patterns stands for all of its effect."""
    lists = [one["patterns"] for one in lines if one["effect"] == line["effect"]]
    if None in lists:
        return True
    return line["patterns"] is not None and set(line["patterns"]) <= {one for each in lists for one in each}


def _opens_no_more(new: list[Rule], old: list[Rule]) -> bool:
    """In a fence, an effect with an `allow` line is closed but for what a line other than `deny` names."""

    def closed(lines: list[Rule]) -> set[str]:
        return {"dispatch", *(line["effect"] for line in lines if line["verdict"] == "allow")}

    opened = [line for line in old if line["verdict"] != "deny"]
    return closed(new) >= closed(old) and all(
        _is_among(line, opened) for line in new if line["verdict"] != "deny" and line["effect"] in closed(old)
    )


def _plain(node: Any, facts: dict[str, Any]) -> Any:
    """A condition without its labels, and with each outside fact's program in place of its name."""
    if not isinstance(node, list) or node[0] == "const":
        return node
    if node[0] == "outside":
        return ["outside", {**facts.get(node[-1], {}), "cache": None, "timeout": None}]
    if node[0] == "call":
        named = {name: _plain(value, facts) for name, value in node[3].items()}
        return ["call", node[1], [_plain(argument, facts) for argument in node[2]], named]
    return [_plain(part, facts) for part in node]


def _implies(first: Any, second: Any) -> bool:
    """None is the condition that always holds."""
    if second is None or first == second:
        return True
    if first is None:
        return False
    if second[0] == "and":
        return all(_implies(first, part) for part in second[1:])
    if first[0] == "or":
        return all(_implies(part, second) for part in first[1:])
    if first[0] == "and" and any(_implies(part, second) for part in first[1:]):
        return True
    if second[0] == "or":
        return any(_implies(first, part) for part in second[1:])
    if first[0] == second[0] == "not":
        return _implies(second[1], first[1])
    if first[0] == "in" and first[:2] == second[:2]:
        return _lists_no_more(first[2:], second[2:])
    if first[0] == "call" and first[:2] == second[:2] and first[1] in _ANY_OF and first[3] == second[3]:
        fixed = _ANY_OF[first[1]]
        return first[2][:fixed] == second[2][:fixed] and _lists_no_more(first[2][fixed:], second[2][fixed:])
    return False


def _lists_no_more(first: list[Any], second: list[Any]) -> bool:
    if any(node[0] != "const" for node in (*first, *second)):
        return False
    some, more = (
        {repr(item) for _, value in nodes for item in (value if isinstance(value, list) else [value])}
        for nodes in (first, second)
    )
    return bool(some) and some <= more
