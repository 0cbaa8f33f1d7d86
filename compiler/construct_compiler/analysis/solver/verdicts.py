"""When a rule gives each verdict, as formulas over an event."""

import json
from collections.abc import Iterator
from typing import Any

import z3

from construct_compiler.analysis.rule_meaning import Rule
from construct_compiler.analysis.solver.conditions import Encoder
from construct_compiler.analysis.solver.event import NO, YES, Event, Truth, both, known
from construct_compiler.analysis.solver.texts import Formula
from construct_compiler.analysis.solver.triggers import matched, text_of
from construct_evaluator.bundle.dates import versions_of
from construct_evaluator.decision.rules.contracts import SIDES
from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import VERDICTS, verdict_for

Outcomes = Iterator[tuple[str, Formula]]


def at_least(rule: Rule, encoder: Encoder) -> list[Formula]:
    """When the rule says at least warn, at least ask, and deny."""
    event, document = encoder.event, rule.document
    if event.kind not in rule.effects():
        return [NO] * 3
    outcomes_of = {"gate": _gate, "fence": _fence, "contract": _contract}[rule.kind]
    outcomes: list[tuple[str, Formula]] = []
    # The days on which the rule is enabled, and no version that comes earlier in the list holds.
    left = event.is_after(document["off_until"]) if "off_until" in document else YES
    for version in versions_of(document):
        over = event.is_after(version["until"]) if "until" in version else NO
        days, left = z3.And(left, z3.Not(over)), z3.And(left, over)
        if not version.get("observe"):
            outcomes += [(verdict, z3.And(days, when)) for verdict, when in outcomes_of(version, encoder)]
    return [
        z3.Or([NO, *(when for verdict, when in outcomes if VERDICTS.index(verdict) >= level)])
        for level in (1, 2, 3)
    ]


def _prohibition(
    rule: dict[str, Any], verdict: str, truth: Truth, applies: Formula, event: Event
) -> Outcomes:
    for layer, there in event.layer.options.items():
        if layer == "tool" or not rule.get("agents"):
            for value, when in ((True, truth.yes), (Unknown(""), truth.unknown)):
                yield verdict_for(rule, verdict, value, event.kind, layer), z3.And(applies, there, when)


def _gate(gate: dict[str, Any], encoder: Encoder) -> Outcomes:
    event = encoder.event
    applies = z3.And(
        YES if gate.get("final") else z3.Not(event.waived),
        z3.Not(event.by_subagent) if event.kind == "stop" else YES,
    )
    for trigger in gate["on"]:
        if trigger["effect"] == event.kind:
            truth = both([matched(trigger["patterns"], event), encoder.truth(gate["when"])])
            yield from _prohibition(gate, gate["verdict"], truth, applies, event)


def _fence(fence: dict[str, Any], encoder: Encoder) -> Outcomes:
    event = encoder.event
    applies = z3.Or([event.agent.equals(name) for name in fence["specialists"]])
    lines = [line for line in fence["lines"] if line["effect"] == event.kind]
    for line in lines:
        if line["verdict"] != "allow":
            verdict = fence.get("verdict", line["verdict"])
            yield from _prohibition(fence, verdict, matched(line["patterns"], event), applies, event)
    if event.kind == "dispatch" or any(line["verdict"] == "allow" for line in lines):
        inside = [matched(line["patterns"], event).yes for line in lines if line["verdict"] != "deny"]
        if event.kind in FILE_EFFECTS:
            inside.append(z3.And(event.place.in_zone("temp"), z3.Not(event.place.unknown)))
        elif event.kind == "run":
            inside.append(event.runs_nothing)
        yield from _prohibition(
            fence, fence.get("verdict", "deny"), known(z3.Not(z3.Or(inside))), applies, event
        )


def _contract(contract: dict[str, Any], encoder: Encoder) -> Outcomes:
    event = encoder.event
    side, checks = SIDES[event.kind]
    producer = event.agent if event.kind == "stop" else text_of(event, "target")
    applies = encoder.truth(contract["when"])
    bound = z3.And(
        z3.Or([producer.equals(name) for name in contract["producers"]]),
        event.by_subagent if event.kind == "stop" else YES,
        z3.Not(applies.no),
    )
    fields = (contract[side] or {"fields": {}})["fields"]
    truths = [encoder.truth(check["when"]) for check in contract[checks]]
    broken = z3.Or(
        [*(_misfit(name, shape, event) for name, shape in fields.items()), *(one.no for one in truths)]
    )
    unsure = z3.Or(broken, *(one.unknown for one in truths))
    verdict = verdict_for(contract, contract.get("verdict", "deny"), True, event.kind, "tool")
    yield verdict, z3.And(bound, z3.And(broken, applies.yes) if event.kind == "stop" else unsure)
    yield "warn", z3.And(bound, unsure)


def _misfit(name: str, shape: dict[str, Any], event: Event) -> Formula:
    """A packet's field does not fit a shape."""
    flags, key = event.misfits.setdefault(name, {}), json.dumps(shape, sort_keys=True)
    return event.flag(flags, key, lambda wide, narrow: _narrows(json.loads(narrow), json.loads(wide)))


def _narrows(shape: dict[str, Any], wider: dict[str, Any]) -> bool:
    """Whether all that fits one shape fits the other."""
    if shape.get("optional") and not wider.get("optional"):
        return False
    if "type" in wider:
        own = "string" if "choices" in shape else shape.get("type")
        return wider["type"] in ("any", own) or (own, wider["type"]) == ("path", "string")
    if "choices" in wider:
        return "choices" in shape and set(shape["choices"]) <= set(wider["choices"])
    if "items" in wider:
        return "items" in shape and _narrows(shape["items"], wider["items"])
    return "fields" in shape and all(
        name in shape["fields"] and _narrows(shape["fields"][name], field)
        for name, field in wider["fields"].items()
    )
