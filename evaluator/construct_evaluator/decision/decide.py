"""The decision: a pure function of the bundle, the effects, the world's answers and the actor.

Every rule that matches gives a finding and the strictest verdict wins, so order never matters.
An error in a rule is never caught here: a prohibition that breaks must not stop prohibiting.
"""

from __future__ import annotations

from construct_evaluator.decision.index.search import candidate_gates
from construct_evaluator.decision.scope import Scope
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.paths import location
from construct_evaluator.model.verdicts import VERDICTS, Decision
from construct_evaluator.model.world import below, normalise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.content.secrets.redaction import Redactor
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.world import World

    Check = Callable[[dict[str, Any], Scope], Iterator[Finding]]


def decide(
    bundle: Bundle,
    effects: Iterable[Effect],
    world: World,
    actor: Actor,
    waived: Mapping[str, str] | None = None,
    enough: int | None = None,
) -> Decision:
    """`waived` maps the gates that a person passed with a commit trailer to their reasons.

    Once `enough` gates object to an effect, those that could be no stricter are not asked.
    """
    effects = list(effects)
    decision = _decided(bundle, effects, world, actor, waived, enough)
    while world.recalled and world.recalled.learn_from(decision.findings):
        decision = _decided(bundle, effects, world, actor, waived, enough)
    if bundle.table("final"):
        # A later tier changed a table, so final rules are asked again with the table as it was.
        from construct_evaluator.decision.rules.final import earlier_readings

        for earlier, read in earlier_readings(bundle, effects, world):
            spoken = {(one.rule, one.verdict, one.action) for one in decision.findings}
            again = _decided(earlier, read, world, actor, waived, enough).findings
            new = [one for one in again if (one.rule, one.verdict, one.action) not in spoken]
            redact_findings(new, earlier.redactor())
            decision.findings += new
    if decision.findings:
        redact_findings(decision.findings, bundle.redactor())
    return decision


def _decided(
    bundle: Bundle,
    effects: Iterable[Effect],
    world: World,
    actor: Actor,
    waived: Mapping[str, str] | None,
    enough: int | None,
) -> Decision:
    if actor.agent:
        actor = Actor(bundle.specialist_id(actor.agent), actor.layer)
    decision = Decision()
    for effect in effects:
        if effect.kind == "dispatch" and isinstance(effect.subject, str):
            effect = Effect("dispatch", {**effect.facts, "target": bundle.specialist_id(effect.subject)})
        scope = Scope(effect, actor, world, bundle)
        if effect.facts.get("unparsed"):
            decision.findings.append(_unparsed(scope))
        else:
            found = _judged(scope, waived, enough)
            for linked in _through_links(effect, world):
                spoken = {(one.rule, one.verdict) for one in found}
                again = _judged(scope.of(linked), waived, enough)
                found += [one for one in again if (one.rule, one.verdict) not in spoken]
            decision.findings += found
        decision.facts.append(scope.used)
    return decision


def _judged(scope: Scope, waived: Mapping[str, str] | None, enough: int | None) -> list[Finding]:
    """What gates, fences and contracts say. Each kind's code is loaded only when such a rule is met."""
    effect, agent, bundle = scope.effect, scope.actor.agent, scope.bundle
    # A main agent may have a name too; then the host's reader says which kind of stop this is.
    if effect.kind == "stop" and effect.facts.get("subagent", bool(agent)):
        findings, producer = [], agent
    else:
        findings = _by_gates(scope, waived, enough)
        producer = effect.subject if effect.kind == "dispatch" else None
    for fence in bundle.fences(agent) if agent else ():
        from construct_evaluator.decision.rules.fences import check_fence

        findings += _ask(fence, check_fence, scope, waived)
    for contract in bundle.contracts(producer) if isinstance(producer, str) else ():
        from construct_evaluator.decision.rules.contracts import check_contract

        findings += _ask(contract, check_contract, scope, waived)
    return findings


def _by_gates(scope: Scope, waived: Mapping[str, str] | None, enough: int | None) -> list[Finding]:
    findings: list[Finding] = []
    objections = [0] * len(VERDICTS)
    for ceiling, gate in candidate_gates(scope.effect, scope.world, scope.bundle):
        if enough and sum(objections[ceiling:]) >= enough:
            break
        from construct_evaluator.decision.rules.gates import check_gate

        if found := _ask(gate, check_gate, scope, waived):
            findings += found
            objections[VERDICTS.index(found[-1].verdict)] += 1
    return findings


def _ask(rule: dict[str, Any], check: Check, scope: Scope, waived: Mapping[str, str] | None) -> list[Finding]:
    """One rule's findings. A disabled rule has none, and those of a waived or observing one pass."""
    if "off_until" in rule or "dated" in rule:
        from construct_evaluator.bundle.dates import as_of

        today = as_of(rule, scope.world.today())
        if today is None:
            return []
        rule = today
    findings = list(check(rule, scope))
    for finding in findings:
        if "filled" in rule:
            from construct_evaluator.decision.rules.wording import fill_in

            fill_in(finding, rule["filled"], scope)
        if waived and finding.kind == "gate" and not finding.final:
            finding.waiver = waived.get(finding.rule, "")
        if finding.waiver or rule.get("observe"):
            finding.withheld, finding.verdict = finding.verdict, "pass"
    return findings


def _through_links(effect: Effect, world: World) -> Iterator[Effect]:
    """A read or a write as if it had been typed through each symlink to it that a rule names."""
    facts = effect.facts
    real = facts.get("absolute")
    if not isinstance(real, str):
        return
    for link, target in world.links():
        if inside := below(target, real):
            yield Effect(effect.kind, {**facts, "typed": normalise(f"{link}/{inside}")})
        elif facts["extent"] == "tree" and below(real, target):
            yield Effect(effect.kind, {**facts, **location(target, world), "typed": link})


def _unparsed(scope: Scope) -> Finding:
    from construct_evaluator.decision.rules.adjusted import adjust_check
    from construct_evaluator.model.findings import Finding

    effect = scope.effect
    verdict = "deny" if effect.facts.get("over_limit") else "ask"
    message = f"The command cannot be checked: {effect.facts['unparsed']}."
    hint = "Correct it, or split it into simpler commands."
    finding = Finding("unparsed-command", "check", verdict, message, effect, hint)
    # A command past the limits still runs in a shell, so padding one would get it past the final rules.
    return finding if verdict == "deny" else adjust_check(finding, scope.bundle, scope.world)


def redact_findings(findings: Iterable[Finding], redactor: Redactor) -> None:
    """Rewrite the parts of each finding that may quote a file's name, a command or a packet."""
    from construct_evaluator.content.secrets.redaction import printable

    for finding in findings:
        finding.action = printable(redactor.text(finding.action))
        finding.details = [printable(redactor.text(line)) for line in finding.details]
        finding.facts = redactor.document(finding.facts, keys=False)
        if finding.kind == "check" or finding.quotes:
            finding.message, finding.hint = redactor.text(finding.message), redactor.text(finding.hint)
