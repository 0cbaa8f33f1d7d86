"""The rules that the kernel holds: those that deny by path alone, or deny every fetch.

A rule that asks or warns is never held. A command cannot be asked about halfway, and the person may have
approved it already.
"""

from __future__ import annotations

from construct_evaluator.bundle.dates import as_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle

    Rule = dict[str, Any]

# These guard Construct itself. Their conditions only spare what is harmless, so they are held with them.
_WIRING = ("construct-files", "construct-cache", "generated-host-files", "hook-wiring", "git-internals")
# Held by hiding the folder.
PRIVATE_STATE = "read-construct-state"
_BY_PATH = ("read", "write")
_EVERY_ADDRESS = ("*", "**")


class HeldPolicy:
    """A view of a Bundle for `decide`, with only the rules on paths that the kernel holds.

    With `named_only` it also lacks what closes all places, or all but some: `allow` lines, and rules with
    no pattern.
    """

    def __init__(self, bundle: Bundle, named_only: bool = False) -> None:
        self._bundle = bundle
        self._named_only = named_only

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bundle, name)

    def gate(self, number: int) -> Rule:
        gate = self._bundle.gate(number)
        lines = [line for line in gate["on"] if _is_held(gate, line)]
        return {**gate, "on": [line for line in lines if line["patterns"] or not self._named_only]}

    def fences(self, agent: str) -> list[Rule]:
        return list(map(self._trimmed, self._bundle.fences(agent)))

    def section(self, name: str) -> Any:
        found = self._bundle.section(name)
        return list(map(self._trimmed, found)) if name == "fences" else found

    def contracts(self, producer: str) -> list[Rule]:
        return []

    def _trimmed(self, fence: Rule) -> Rule:
        lines = [line for line in fence["lines"] if line["verdict"] != "deny" or not line.get("when")]
        if self._named_only:
            lines = [line for line in lines if line["verdict"] == "deny" and line["patterns"]]
        # A line that asks or warns opens what it names, whatever its condition.
        return {**fence, "lines": [{**line, "when": None} for line in lines]}


def _is_held(rule: Rule, line: Rule) -> bool:
    """For an `on` line of a gate or a line of a fence. The rule's verdict is not looked at."""
    if "on" in rule and rule.get("when"):
        return rule["id"] in _WIRING
    if line.get("when") or line.get("verdict") in ("ask", "warn"):
        return False
    if line["effect"] != "fetch":
        return line["effect"] in _BY_PATH
    if line.get("verdict") == "allow":
        fetches = (one for one in rule["lines"] if one["effect"] == "fetch" and one["verdict"] != "deny")
        return all(one["patterns"] == [] for one in fetches)
    return line["patterns"] is None or any(one in _EVERY_ADDRESS for one in line["patterns"])


def held_lines(rule: Rule, today: str) -> list[Rule]:
    """The lines of a gate or a fence that the kernel holds on a day."""
    current = as_of(rule, today)
    if current is None or current.get("observe") or current.get("verdict", "deny") != "deny":
        return []
    if "on" in rule and rule["id"] == PRIVATE_STATE:
        return list(rule["on"])
    return [line for line in lines_of(rule) if _is_held(rule, line)]


def lines_of(rule: Rule) -> list[Rule]:
    return list(rule["on"] if "on" in rule else rule["lines"])


def how_held(rule: Rule, effect: str, today: str) -> str:
    """How much of what a rule says on one kind of effect the kernel holds: "wholly", "in part" or ""."""
    held = [line for line in held_lines(rule, today) if line["effect"] == effect]
    if not held:
        return ""
    # A script's reads outside the project cannot be closed, or no program could start.
    closes_all = any(line.get("verdict") == "allow" or not line["patterns"] for line in held)
    is_narrowed = effect == "read" and closes_all and rule["id"] != PRIVATE_STATE
    is_whole = len(held) == sum(line["effect"] == effect for line in lines_of(rule))
    return "wholly" if is_whole and not is_narrowed else "in part"


class Held:
    """What the kernel holds for one actor: `lines` has each line with its rule."""

    def __init__(self, bundle: Bundle, agent: str | None, today: str) -> None:
        rules = bundle.section("gates") + (bundle.fences(agent) if agent else [])
        # A later tier can add to this table, but not for a final fence.
        self.tools = dict(bundle.table("confinement"))
        if agent and bundle.table("final"):
            for earlier in _earlier_bundles(bundle):
                if fences := earlier.fences(agent):
                    rules += fences
                    theirs = earlier.table("confinement")
                    self.tools = {name: theirs[name] for name in self.tools if name in theirs}
        self.lines = [(rule, line) for rule in rules for line in held_lines(rule, today)]

    def has_gate(self, name: str) -> bool:
        return any(rule["id"] == name and "on" in rule for rule, _ in self.lines)

    def rules_on(self, effect: str) -> list[Rule]:
        return [rule for rule, line in self.lines if line["effect"] == effect and rule["id"] != PRIVATE_STATE]

    def allowed_writes(self) -> list[str]:
        """The patterns that the actor's fences open."""
        lines = (line for rule in self.rules_on("write") for line in rule.get("lines", ()))
        opening = (line for line in lines if line["effect"] == "write" and line["verdict"] != "deny")
        return list(dict.fromkeys(pattern for line in opening for pattern in line["patterns"] or ()))


def _earlier_bundles(bundle: Bundle) -> list[Any]:
    from construct_evaluator.decision.rules.final import earlier_readings
    from construct_evaluator.model.world import World

    return [earlier for earlier, _ in earlier_readings(bundle, [], World("/", "/"))]
