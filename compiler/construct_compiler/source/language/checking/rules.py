"""Checks gates, fences, contracts and their tests, and lowers them to the bundle's form."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from construct_compiler.base.spelling import suggest
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.conditions import (
    as_written,
    lower_condition,
    lower_conditions,
    lower_text,
)
from construct_compiler.source.language.checking.fixed_values import check_pattern, check_unfilled
from construct_compiler.source.language.checking.lets import as_list
from construct_compiler.source.language.checking.scope import Scope
from construct_compiler.source.language.checking.triggers import lower_actions, needs_of
from construct_compiler.source.language.model import Expr, Word
from construct_compiler.source.language.syntax.keywords import OUTCOMES, SYNONYMS
from construct_compiler.source.language.vocabulary import (
    ANY,
    facts,
    family,
    in_words,
    names_to_offer,
    shape_of,
)
from construct_evaluator.model.effects import NEED_SUBJECTS, SUBJECTS
from construct_evaluator.model.verdicts import VERDICTS

_ALWAYS_CONSUMERS = ("user", "construct")


class RuleChecker:
    def __init__(self, scope: Scope, contracts: list[model.Contract]) -> None:
        self.scope = scope
        self._contracts_of: dict[str, list[model.Contract]] = {}
        for contract in contracts:
            for producer in contract.producers:
                self._contracts_of.setdefault(producer.text, []).append(contract)

    def lower(self, rule: model.Rule) -> dict[str, Any]:
        lowered: dict[str, Any] = {"id": rule.id, "source": str(rule.span)}
        if isinstance(rule, model.Gate):
            lowered |= self._gate(rule)
        elif isinstance(rule, model.Fence):
            lowered |= self._fence(rule)
        elif isinstance(rule, model.Contract):
            lowered |= self._contract(rule)
        elif isinstance(rule, model.Trigger):
            lowered |= self._trigger(rule)
        if rule.on_unknown:
            self._one_of(rule.on_unknown, ("pass", "ask", "deny"), "a verdict for `unknown`")
        for test in rule.tests:
            self.check_test(test, OUTCOMES if isinstance(rule, model.Trigger) else VERDICTS)
        if rule.hint:
            self._word("hint", rule.hint, rule, lowered)
        if isinstance(rule, model.Gate):
            self._word("message", rule.message, rule, lowered)
        if isinstance(rule, model.Trigger):
            lowered |= needs_of(lowered)
        optional = {
            "unknown": rule.on_unknown and rule.on_unknown.text,
            "observe": rule.observe,
            "final": rule.final,
        }
        return lowered | {name: value for name, value in optional.items() if value}

    def _scope_of(self, rule: model.Rule) -> Scope:
        """With the effects that the rule watches."""
        effects = ["dispatch", "stop"]
        if isinstance(rule, model.Gate | model.Trigger):
            effects = [line.effect.text for line in rule.on]
        elif isinstance(rule, model.Fence):
            effects = [*(line.effect.text for line in rule.lines), "dispatch"]
        return replace(self.scope, effects=tuple(filter(SUBJECTS.__contains__, effects)))

    def _word(self, key: str, text: Word | model.Template, rule: model.Rule, lowered: dict[str, Any]) -> None:
        """A template is kept as written too, for those who list rules."""
        if isinstance(text, Word):
            check_unfilled(text.text, text.span, self.scope)
            if text.text or key in lowered:
                lowered[key] = text.text
            return
        node = lower_text(text, f"a {key}", self._scope_of(rule))
        lowered[key] = node[1] if node[0] == "const" else as_written(text)
        if node[0] != "const":
            lowered.setdefault("filled", {})[key] = node

    def _gate(self, gate: model.Gate) -> dict[str, Any]:
        return {
            "on": [self._on(line) for line in gate.on],
            "when": lower_conditions(gate.conditions, self._scope_of(gate)),
            "verdict": gate.verdict,
            "message": "",
            "agents": gate.agents_only,
        }

    def _trigger(self, trigger: model.Trigger) -> dict[str, Any]:
        scope = self._scope_of(trigger)
        return {
            "on": [self._on(line) for line in trigger.on],
            "when": lower_conditions(trigger.conditions, scope),
            **lower_actions(trigger, scope),
        }

    def _fence(self, fence: model.Fence) -> dict[str, Any]:
        for line in fence.lines:
            if line.effect.text in ("prompt", "start", "stop"):
                message = f"a fence has no say over `{line.effect.text}`"
                self.scope.fail("wrong-effect", message, line.effect.span, "use a gate or a contract")
        return {
            "specialists": [self.specialist(name) for name in fence.specialists],
            "lines": [
                {"verdict": line.verdict, **self._on(line), "source": str(line.span)} for line in fence.lines
            ],
        }

    def _contract(self, contract: model.Contract) -> dict[str, Any]:
        if contract.on_unknown:
            advice = "remove it: unknown fails a `require` and makes an `ensure` warn"
            self.scope.fail("syntax", "a contract has no `unknown` line", contract.on_unknown.span, advice)
        before, after = {"input": contract.input or ANY}, {"output": self._packet_of(contract)}
        consumer = contract.consumer
        either = replace(self.scope, effects=("dispatch", "stop"), variables=before | after)
        return {
            "producers": [self.specialist(name) for name in contract.producers],
            "consumer": consumer.text if consumer.text in _ALWAYS_CONSUMERS else self.specialist(consumer),
            "when": lower_conditions(contract.conditions, either),
            "input": contract.input,
            "require": self._checks(
                contract.requires, replace(either, effects=("dispatch",), variables=before)
            ),
            "output": contract.output,
            "ensure": self._checks(contract.ensures, replace(either, effects=("stop",), variables=after)),
            "advise": contract.advice,
        }

    def _packet_of(self, contract: model.Contract) -> model.Shape:
        """One packet serves all of a producer's contracts, so a condition may name the fields of any."""
        contracts = [one for name in contract.producers for one in self._contracts_of[name.text]]
        shapes = [one.output for one in (*contracts, contract) if one.output]
        fields = {name: field for shape in shapes for name, field in shape["fields"].items()}
        return {"fields": fields} if contract.output else ANY

    def _checks(self, checks: list[model.Check], scope: Scope) -> list[dict[str, Any]]:
        return [
            {
                "id": check.name.text,
                "message": check.message,
                "when": lower_condition(check.condition, scope),
                "source": str(check.span),
            }
            for check in checks
        ]

    def specialist(self, name: Word) -> str:
        """Only a quoted name may be unknown. A misspelt one would let the real specialist escape."""
        known = self.scope.specialists.get(name.text.lower())
        if known is None and not name.quoted:
            advice = suggest(name.text, self.scope.specialists.values()) or (
                f"add .construct/org/specialists/{name.text}.md, or quote the name of a host's own agent"
            )
            self.scope.fail("unknown-specialist", f"there is no specialist `{name.text}`", name.span, advice)
        return known or name.text

    def _on(self, line: model.On) -> dict[str, Any]:
        effect = line.effect.text
        if not self._effect(line.effect) or line.patterns is None:
            return {"effect": effect, "patterns": None}
        if not SUBJECTS[effect]:
            advice = "use a `when` line"
            self.scope.fail("bad-pattern", f"`{effect}` takes no pattern", line.patterns[0].span, advice)
        patterns = [pattern for expr in line.patterns for pattern in self._patterns(effect, expr)]
        return {"effect": effect, "patterns": list(dict.fromkeys(patterns))}

    def _patterns(self, effect: str, expr: Expr) -> list[str]:
        if isinstance(expr, model.Reference) and expr.name not in self.scope.lets.declared:
            if expr.name == "none":
                return []
            if effect == "dispatch":
                return [self.specialist(Word(expr.span, expr.name))]
        value = self.scope.lets.constant(expr)
        patterns = as_list(value)
        if not all(isinstance(pattern, str) for pattern in patterns):
            self.scope.fail("type-mismatch", "a pattern is a string", expr.span, "put it in double quotes")
            return []
        return patterns if all(check_pattern(effect, one, expr.span, self.scope) for one in patterns) else []

    def _effect(self, word: Word) -> bool:
        if word.text not in SUBJECTS:
            advice = suggest(SYNONYMS.get(word.text.lower(), word.text), SUBJECTS)
            advice = advice or f"the effects are {', '.join(SUBJECTS)}"
            self.scope.fail("unknown-effect", f"`{word.text}` is not an effect", word.span, advice)
        return word.text in SUBJECTS

    def _one_of(self, word: Word, choices: Iterable[str], what: str) -> None:
        if word.text not in choices:
            advice = suggest(SYNONYMS.get(word.text, word.text), choices)
            advice = advice or f"use {', '.join(choices)}"
            self.scope.fail("unknown-value", f"`{word.text}` is not {what}", word.span, advice)

    def check_test(self, test: model.Test, outcomes: Iterable[str] = VERDICTS) -> None:
        for step in test.steps:
            action = step.action
            if step.agent:
                self.scope.check_agent(step.agent.text, step.agent.span)
            if step.verdict:
                self._one_of(step.verdict, outcomes, "a verdict")
            effect = action.effect.text
            if self._effect(action.effect) and effect in NEED_SUBJECTS and action.subject is None:
                advice = f'add its {SUBJECTS[effect]}: `{effect} "..."`'
                self.scope.fail("incomplete-rule", f"this does not say what to {effect}", action.span, advice)
        for pin in test.given:
            self._pin(pin)

    def _pin(self, pin: model.Pin) -> None:
        name, value = pin.name.text, self.scope.lets.constant(pin.value)
        fact = None if name in self.scope.outside else facts().get(name)
        if pin.name.quoted:
            return
        if fact and not _fits(value, fact.shape):
            message = f"`{name}` gives {in_words(fact.shape)}, and this is {in_words(shape_of(value))}"
            self.scope.fail("type-mismatch", message, pin.value.span, None)
        elif not fact and name not in self.scope.outside:
            known = [*names_to_offer(facts().values(), name), *self.scope.outside]
            advice = suggest(name, known) or "to put a file there, write its path in quotes"
            self.scope.no_fact(name, "unknown-fact", f"there is no fact `{name}`", pin.name.span, advice)


def _fits(value: Any, shape: model.Shape) -> bool:
    families = {family(shape), family(shape_of(value))}
    return len(families) == 1 or "any" in families
