"""The decision: a pure function of the bundle, the effects, the world's answers and the actor.

Every rule that matches gives a finding and the strictest verdict wins, so order never matters.
An error in a rule is never caught here: a prohibition that breaks must not stop prohibiting.
"""

from __future__ import annotations

from construct_evaluator.conditions import Scope
from construct_evaluator.effects import Actor, Effect
from construct_evaluator.gates import candidate_gates, check_gate
from construct_evaluator.verdicts import Decision, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.world import World

    Check = Callable[[dict[str, Any], Scope], Iterator[Finding]]


def decide(
    bundle: Bundle,
    effects: Iterable[Effect],
    world: World,
    actor: Actor,
    waived: Mapping[str, str] | None = None,
) -> Decision:
    """`waived` maps the gates that a person passed with a commit trailer to their reasons."""
    if actor.agent:
        actor = Actor(bundle.specialist_id(actor.agent), actor.layer)
    decision = Decision()
    for effect in effects:
        if effect.kind == "dispatch" and isinstance(effect.subject, str):
            effect = Effect("dispatch", {**effect.facts, "target": bundle.specialist_id(effect.subject)})
        scope = Scope(effect, actor, world, bundle)
        if effect.facts.get("unparsed"):
            decision.findings.append(_unparsed(effect))
        else:
            for rule, check in _rules_for(scope):
                if "off_until" not in rule or world.today() > rule["off_until"]:
                    decision.findings += [_excused(one, rule, waived) for one in check(rule, scope)]
        decision.facts.append(scope.used)
    return decision


def _rules_for(scope: Scope) -> Iterator[tuple[dict[str, Any], Check]]:
    effect, agent = scope.effect, scope.actor.agent
    # A main agent may have a name too; then the host's reader says which kind of stop this is.
    specialist_stops = effect.kind == "stop" and effect.facts.get("subagent", bool(agent))
    if not specialist_stops:
        yield from ((gate, check_gate) for gate in candidate_gates(scope))
    fences = scope.bundle.fences(agent) if agent else ()
    if fences:
        from construct_evaluator.fences import check_fence

        yield from ((fence, check_fence) for fence in fences)
    producer = agent if specialist_stops else effect.subject if effect.kind == "dispatch" else None
    contracts = scope.bundle.contracts(producer) if isinstance(producer, str) else ()
    if contracts:
        from construct_evaluator.contracts import check_contract

        yield from ((contract, check_contract) for contract in contracts)


def _excused(finding: Finding, rule: dict[str, Any], waived: Mapping[str, str] | None) -> Finding:
    if waived and finding.kind == "gate" and not finding.final:
        finding.waiver = waived.get(finding.rule, "")
    if finding.waiver or rule.get("observe"):
        finding.withheld, finding.verdict = finding.verdict, "pass"
    return finding


def _unparsed(effect: Effect) -> Finding:
    return Finding(
        "unparsed-command",
        "check",
        "deny" if effect.facts.get("over_limit") else "ask",
        f"The command cannot be checked: {effect.facts['unparsed']}.",
        effect,
        "Correct it, or split it into simpler commands.",
    )
