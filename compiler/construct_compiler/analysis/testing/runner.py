"""Runs `test` lines and scenarios through the evaluator that hooks use."""

import shlex
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from construct_compiler.analysis.testing.coverage import Coverage
from construct_compiler.analysis.testing.trials import Deed, WrittenTrials
from construct_compiler.base.diagnostics import Diagnostic
from construct_compiler.source.compile import Compilation
from construct_compiler.source.language import model
from construct_compiler.source.language.resolving.policy import Checked
from construct_evaluator.bundle.dates import versions_of
from construct_evaluator.decision.decide import decide
from construct_evaluator.decision.rules.firing import firings_of
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.verdicts import strictest


@dataclass(frozen=True)
class Result:
    owner: model.Declaration
    test: model.Test
    failure: Diagnostic | None = None
    skipped: str | None = None

    @property
    def name(self) -> str:
        is_scenario = isinstance(self.owner, model.Scenario)
        return self.owner.id if is_scenario else " ".join(self.test.span.text.split())

    @property
    def status(self) -> str:
        return "failed" if self.failure else "skipped" if self.skipped else "passed"


class Runner:
    def __init__(self, compilation: Compilation, covered: Iterable[Checked] = ()) -> None:
        """`covered` are the rules whose conditions' coverage is wanted, which takes time."""
        self.policy = compilation.policy
        self.bundle = self._as_written = compilation.loaded()
        if self.policy.adjustments:
            # A rule's own tests say what it does as it is written.
            self._as_written = compilation.unadjusted()
        # One line that has a whole pack or project observe must not fail its scenarios.
        self._on_trial = {one.rule.id for one in self.policy.checked if _is_adjusted_with_others(one.lowered)}
        self.coverage = Coverage(list(covered))
        self._trials = WrittenTrials(self.policy)
        versions = self.policy.merged.versions.values()
        self._replaced = {found[-1].id for found in versions if len(found) > 1 and found[0].tier == "builtin"}

    def run(self, builtin: bool = True, ids: Collection[str] = ()) -> Iterator[Result]:
        """Every test, or those of the rules and scenarios in `ids`."""

        def chosen(owner: model.Declaration) -> bool:
            return (builtin or owner.tier != "builtin") and (not ids or owner.id in ids)

        for checked in self.policy.checked:
            if chosen(checked.rule):
                yield from (self._inline(checked, test) for test in checked.rule.tests)
        yield from map(self._scenario, filter(chosen, self.policy.scenarios))

    def _inline(self, checked: Checked, test: model.Test) -> Result:
        """A `test` line speaks of its own rule alone, so that another rule can neither pass nor fail it."""
        rule = checked.rule
        if "off_until" in checked.lowered:
            return Result(rule, test, skipped="the rule is disabled")
        if rule.tier == "builtin" and checked.lets & self._replaced:
            return Result(rule, test, skipped="the project redefines a `let` that the rule uses")
        if isinstance(rule, model.Trigger):
            return Result(rule, test, self._misfire(test, rule))
        failure = self._failure(test, rule, lambda found: (found.kind, found.rule) == (rule.kind, rule.id))
        return Result(rule, test, failure)

    def _misfire(self, test: model.Test, trigger: model.Trigger) -> Diagnostic | None:
        """Only whether the trigger fires is asked. Its program is never run."""
        step, trial = test.steps[-1], [*self._trials.of(test, trigger)][-1]
        effects, world, actor = trial.staged(self._as_written)
        firings = firings_of(self._as_written, effects, world, actor.agent)
        own = [one for one in firings if one.trigger["id"] == trigger.id]
        self.coverage.note(trigger, [], effects, actor, world, self._as_written)
        self.coverage.fired |= {(trigger.kind, trigger.id) for _ in own}
        refusal = next((one.refusal for one in own if one.refusal), "")
        outcome = "a refusal" if refusal else "fires" if own else "pass"
        if step.verdict is None or outcome == step.verdict.text:
            return None
        message = f"expected `{step.verdict.text}` from `{trigger.id}`, and got `{outcome}`"
        why = refusal or (
            own[0].text or f"it would run {shlex.join(own[0].argv)}" if own else _why([], effects)
        )
        return Diagnostic("test-failed", message, step.span, why)

    def _scenario(self, scenario: model.Scenario) -> Result:
        builtin = scenario.tier == "builtin"
        agents = {step.agent.text for step in scenario.test.steps if step.agent}
        if builtin and (self._replaced or self.policy.disables or not agents <= set(self.policy.roster)):
            return Result(scenario, scenario.test, skipped="the project changes the built-in policy")
        failure = self._failure(
            scenario.test, scenario, lambda found: not builtin or found.source.startswith("builtin:")
        )
        return Result(scenario, scenario.test, failure)

    def _failure(
        self, test: model.Test, owner: model.Declaration, counts: Callable[[Finding], bool]
    ) -> Diagnostic | None:
        happened: list[Deed] = []
        inline = isinstance(owner, model.Rule)
        bundle = self._as_written if inline or owner.tier == "builtin" else self.bundle
        for step, trial in zip(test.steps, self._trials.of(test, owner), strict=True):
            verdict = "pass"
            if step.verdict:
                effects, world, actor = replace(trial, history=tuple(happened)).staged(bundle)
                findings = decide(bundle, effects, world, actor).findings
                findings = [found for found in findings if found.kind == "check" or counts(found)]
                # A rule's own tests say what it will do once it stops observing.
                verdict = strictest(
                    ((inline or found.rule in self._on_trial) and found.withheld) or found.verdict
                    for found in findings
                )
                self.coverage.note(owner, findings, effects, actor, world, bundle)
                if verdict != step.verdict.text:
                    message = f"expected `{step.verdict.text}` from `{owner.id}`, and got `{verdict}`"
                    return Diagnostic("test-failed", message, step.span, _why(findings, effects))
            if verdict in ("pass", "warn"):
                happened.append(trial.deed)
        return None


def _is_adjusted_with_others(rule: dict[str, Any]) -> bool:
    return any(one.get("adjusted", rule["id"]) != rule["id"] for one in versions_of(rule))


def _why(findings: list[Finding], effects: list[Effect]) -> str:
    if findings:
        return "; ".join(" ".join([f"{one.rule}: {one.message}", *one.details]) for one in findings[:3])
    shown = ", ".join(f"{one.kind} {one.subject}" for one in effects[:8])
    return f"nothing matched; the effects were {shown or 'none'}"
