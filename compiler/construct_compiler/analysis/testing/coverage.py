"""Which rules the tests made fire and pass, and which conditions they saw both true and false."""

from collections import defaultdict
from typing import Any

from construct_compiler.base.diagnostics import Diagnostic
from construct_compiler.source.language import model
from construct_compiler.source.language.resolving.policy import Checked
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.conditions import holds
from construct_evaluator.decision.rules.contracts import SIDES, read_packet
from construct_evaluator.decision.rules.triggers import triggered
from construct_evaluator.decision.scope import Scope
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.world import World


class Coverage:
    def __init__(self, rules: list[Checked]) -> None:
        self.rules = rules
        self._own = {one.rule: [one] for one in rules}
        self.fired: set[tuple[str, str]] = set()
        self._seen: dict[int, set[bool]] = defaultdict(set)

    def note(
        self,
        owner: model.Declaration,
        findings: list[Finding],
        effects: list[Effect],
        actor: Actor,
        world: World,
        bundle: Bundle,
    ) -> None:
        """Record one asserted step. A `test` line covers its own rule, and a scenario any rule."""
        self.fired |= {(finding.kind, finding.rule) for finding in findings}
        for checked in self._own.get(owner, []) if isinstance(owner, model.Rule) else self.rules:
            for effect in effects if checked.leaves else ():
                scope = Scope(effect, actor, world, bundle)
                (self._gate if "on" in checked.lowered else self._contract)(checked.lowered, scope)

    def _gate(self, gate: dict[str, Any], scope: Scope) -> None:
        for trigger in gate["on"]:
            if trigger["effect"] == scope.effect.kind:
                for part, _ in triggered(trigger["patterns"], scope):
                    self._walk(gate["when"], Scope(part, scope.actor, scope.world, scope.bundle))

    def _contract(self, contract: dict[str, Any], scope: Scope) -> None:
        kind = scope.effect.kind
        if kind in SIDES and (scope.effect.subject or scope.actor.agent) in contract["producers"]:
            side, checks = SIDES[kind]
            packet, faults = read_packet(scope.fact("text"), contract[side])
            scope.variables = {side: packet}
            if self._walk(contract["when"], scope) is True and not faults:
                for check in contract[checks]:
                    self._walk(check["when"], scope)

    def _walk(self, node: list[Any] | None, scope: Scope) -> object:
        """Note each part's value, stopping where evaluation stops."""
        if node and node[0] in ("and", "or", "not"):
            for part in node[1:]:
                if self._walk(part, scope) is (node[0] == "or"):
                    break
        value = holds(node, scope)
        if isinstance(value, bool):
            self._seen[id(node)].add(value)
        return value

    def summary(self) -> tuple[dict[str, int], list[Diagnostic]]:
        """The counts, and a note on each gap."""
        idle = [one.rule for one in self.rules if (one.rule.kind, one.rule.id) not in self.fired]
        gaps = [
            Diagnostic("not-covered", f"no test makes `{one.id}` fire", one.name.span, None, "note")
            for one in idle
        ]
        leaves = [leaf for one in self.rules for leaf in one.leaves]
        for span, node in leaves:
            unseen = (value for value in (True, False) if value not in self._seen[id(node)])
            missing = " or ".join(map(str, unseen)).lower()
            if missing:
                gaps.append(Diagnostic("not-covered", f"no test makes this {missing}", span, None, "note"))
        counts = {
            "rules": len(self.rules),
            "rulesCovered": len(self.rules) - len(idle),
            "conditions": len(leaves),
            "conditionsCovered": len(leaves) - len(gaps) + len(idle),
        }
        return counts, gaps
