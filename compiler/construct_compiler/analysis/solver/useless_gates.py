"""Finds gates that never fire, that always fire, or that other gates make needless."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

import z3

from construct_compiler.analysis.rule_meaning import Rule
from construct_compiler.analysis.solver.automata import TooHard
from construct_compiler.analysis.solver.search import Judgement, Question, Search
from construct_compiler.analysis.solver.triggers import matched
from construct_compiler.analysis.testing.trials import Trial
from construct_compiler.base.diagnostics import errors_in
from construct_compiler.source.compile import Compilation
from construct_compiler.source.language.model import Gate
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.verdicts import VERDICTS, strictest

MAX_GATES = 500
_SLOTS = 4


def own_gates(compilation: Compilation) -> Iterator[tuple[Gate, Rule]]:
    """The project's first MAX_GATES gates as they are written, if its policy has no errors."""
    outside = compilation.bundle["records"].get("fact", {})
    checked = [] if errors_in(compilation.policy.diagnostics) else compilation.policy.checked
    own = (one for one in checked if one.rule.tier == "project")
    gates = [(one.rule, one.unadjusted) for one in own if isinstance(one.rule, Gate)]
    return ((gate, Rule("gate", lowered, outside)) for gate, lowered in gates[:MAX_GATES])


def _never(rule: Rule, kind: str, outcome: Literal["fires", "is excused", "is not triggered"]) -> bool:
    """Whether it is proved that no known event has the outcome. A false condition excuses a match."""
    question = Question(kind, _SLOTS, date.today().isoformat())
    event = question.event
    triggered = z3.Or(
        [matched(one["patterns"], event).yes for one in rule.document["on"] if one["effect"] == kind]
    )
    truth = question.encoder(rule).truth(rule.document["when"])
    if outcome == "is not triggered":
        in_project = [event.place.in_zone("project")] if kind in FILE_EFFECTS else []
        question.solver.add(z3.Not(triggered), *in_project)
    else:
        question.solver.add(z3.And(triggered, truth.yes if outcome == "fires" else truth.no))
    question.solver.add([z3.Not(doubt) for doubt in event.doubts])
    if rule.document["agents"]:
        question.solver.add(event.layer.options["tool"])
    if kind == "stop":
        question.solver.add(event.agent.equals(""))
    try:
        return question.answer([], {}) is None and event.slots_needed() <= _SLOTS
    except TooHard:
        return False


def never_fires(rule: Rule) -> bool:
    is_narrowed = rule.document["when"] or not all(one["patterns"] for one in rule.document["on"])
    return bool(is_narrowed) and all(_never(rule, kind, "fires") for kind in rule.effects())


def condition_always_holds(rule: Rule) -> bool:
    """The gate has a condition, and it holds whenever the `on` lines match."""
    return bool(rule.document["when"]) and all(_never(rule, kind, "is excused") for kind in rule.effects())


def fires_on_every(rule: Rule, kind: str) -> bool:
    is_on_every = kind in rule.effects() and _never(rule, kind, "is not triggered")
    return is_on_every and _never(rule, kind, "is excused")


def shadowed_by(rule: Rule, peers: dict[str, Rule], bundle: Bundle) -> list[Rule]:
    """The peers that together say at least as much whenever the gate fires; none if they do not."""

    def judge(trial: Trial) -> Judgement:
        effects = trial.staged(bundle)[0]
        findings = [one for one in trial.judged(bundle).findings if one.kind == "gate"]
        others = [
            one for one in findings if one.rule in peers and one.rule != rule.id and one.verdict != "pass"
        ]
        own = strictest(one.verdict for one in findings if one.rule == rule.id)
        alone = VERDICTS.index(own) > VERDICTS.index(strictest(one.verdict for one in others))
        return Judgement(alone, effects, [peers[one.rule] for one in others])

    shadows: dict[Rule, None] = {}
    for kind in rule.effects():
        outcome = Search(rule, kind, [], judge, date.today().isoformat(), known_only=True).run()
        if not outcome.impossible:
            return []
        shadows |= dict.fromkeys(outcome.others)
    return list(shadows)
