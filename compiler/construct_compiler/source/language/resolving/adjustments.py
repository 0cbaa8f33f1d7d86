"""Applies `adjust` lines to rules.

An adjustment with no date changes the rule's own keys. One with a date is listed under `dated` with the
keys that it changes, and the evaluator reads the date: see its `bundle/dates.py`.
"""

from collections.abc import Iterable
from typing import Any

from construct_compiler.base.diagnostics import Diagnostic, Span
from construct_compiler.base.spelling import suggest
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.scope import retired
from construct_compiler.source.language.resolving.merge import Merged
from construct_compiler.source.language.syntax.keywords import ADJUSTMENTS, SYNONYMS
from construct_compiler.source.tiers import builtin_packs
from construct_evaluator.model.verdicts import VERDICTS

EVERYTHING = "all"
_MEANT = {"log": "observe", "audit": "observe", "warning": "warn", "error": "deny"}


class Adjustments:
    """Where several reach a rule, the latest tier's holds, and of those the one that names it closest."""

    def __init__(self, merged: Merged, diagnostics: list[Diagnostic]) -> None:
        self._merged, self._diagnostics = merged, diagnostics
        written = [
            one for found in merged.versions.values() for one in found if isinstance(one, model.Adjust)
        ]
        self._rules: dict[str, list[model.Rule]] = {}
        for rule in merged.in_force(model.Rule) if written else ():
            self._rules.setdefault(rule.id, []).append(rule)
        self.valid = [one for one in written if self._is_valid(one)]

    def applied(self, rule: model.Rule, lowered: dict[str, Any]) -> dict[str, Any]:
        """`lowered` itself, if no adjustment reaches the rule."""
        reaching = [one for one in self.valid if self._reaches(one, rule)]
        return _adjusted(lowered, self._by_precedence(reaching, rule.id))

    def of_checks(self) -> dict[str, Any]:
        """The evaluator's own checks, as one rule that `adjust all` reaches. Empty if it does not."""
        if EVERYTHING in self._rules:
            return {}
        reaching = [one for one in self.valid if one.id == EVERYTHING and one.tier == "project"]
        return _adjusted({}, reaching)

    def _by_precedence(self, adjustments: Iterable[model.Adjust], rule_id: str) -> list[model.Adjust]:
        def rank(one: model.Adjust) -> tuple[int, bool, bool]:
            return self._merged.tier_number(one), one.id == rule_id, one.id != EVERYTHING

        return sorted(adjustments, key=rank, reverse=True)

    def _reaches(self, adjust: model.Adjust, rule: model.Rule) -> bool:
        is_named = adjust.id == rule.id
        if not is_named and (adjust.id in self._rules or adjust.id not in (EVERYTHING, _pack_of(rule))):
            return False
        if self._merged.tier_number(rule) > self._merged.tier_number(adjust):
            return False
        if rule.observe and not is_named:
            return False  # Its author is still trying it out.
        if isinstance(rule, model.Trigger) and adjust.to.text != "observe":
            return False
        return not (self._is_held(rule, adjust) and _loosens(adjust.to.text, _verdict_of(rule)))

    def _is_held(self, rule: model.Rule, adjust: model.Adjust) -> bool:
        """Whether the adjustment may only tighten the rule."""
        return rule.final or (adjust.tier == "user" and rule.tier != "user")

    def _is_valid(self, adjust: model.Adjust) -> bool:
        before, to = len(self._diagnostics), adjust.to.text
        if to not in ADJUSTMENTS:
            advice = suggest(_MEANT.get(to) or SYNONYMS.get(to, to), ADJUSTMENTS)
            advice = advice or "use deny, ask, warn or observe. `disable` switches a rule off"
            self._fail("unknown-value", f"a rule cannot be adjusted to `{to}`", adjust.to.span, advice)
        elif adjust.id in self._rules:
            for rule in self._rules[adjust.id]:
                self._check_against(adjust, rule)
        else:
            self._check_group(adjust)
        return len(self._diagnostics) == before

    def _check_against(self, adjust: model.Adjust, rule: model.Rule) -> None:
        to, span = adjust.to.text, adjust.to.span
        if self._merged.tier_number(rule) > self._merged.tier_number(adjust):
            return
        if isinstance(rule, model.Trigger) and to != "observe":
            message = f"`{rule.id}` is a trigger, and has no verdict"
            self._fail("unknown-value", message, span, "adjust it to `observe`, or write a gate")
        elif self._is_held(rule, adjust) and _loosens(to, _verdict_of(rule)):
            if rule.final:
                message = f"`{rule.id}` was declared `final` at {rule.span}"
                self._fail("final-adjusted", message, span, "a `final` rule can only be made stricter")
            else:
                self._user_loosens(adjust)

    def _check_group(self, adjust: model.Adjust) -> None:
        declared = (one for tier in self._merged.tiers for one in tier)
        groups = {EVERYTHING, *builtin_packs(), *filter(None, map(_pack_of, declared))}
        if adjust.id in groups:
            if adjust.tier == "user" and adjust.to.text == "observe":
                self._user_loosens(adjust)
        elif advice := retired("gates", adjust.id):
            message = f"the gate `{adjust.id}` was retired"
            self._diagnostics.append(Diagnostic("retired", message, adjust.name.span, advice, "warning"))
        elif adjust.id not in self._merged.broken:
            advice = suggest(adjust.id, [*self._rules, *sorted(groups)])
            advice = advice or f"name a rule, or one of {', '.join(sorted(groups))}"
            self._fail("unknown-name", f"there is no rule or pack `{adjust.id}`", adjust.name.span, advice)

    def _user_loosens(self, adjust: model.Adjust) -> None:
        advice = "adjust it in the project's policy, where the team can review that"
        self._fail("user-tier-loosens", "your own policy may only add and tighten", adjust.span, advice)

    def _fail(self, code: str, message: str, span: Span, advice: str) -> None:
        self._diagnostics.append(Diagnostic(code, message, span, advice))


def _pack_of(declaration: model.Declaration) -> str | None:
    # A shared pack's files are shown as `NAME:path`.
    return declaration.span.path.partition(":")[0] if declaration.tier == "pack" else declaration.pack


def _verdict_of(rule: model.Rule) -> str:
    """The strictest that it says when it is sure."""
    if rule.observe:
        return "observe"
    return rule.verdict if isinstance(rule, model.Gate) else "deny"


def _loosens(to: str, verdict: str) -> bool:
    return ADJUSTMENTS.index(to) > ADJUSTMENTS.index(verdict)


def _adjusted(rule: dict[str, Any], adjustments: list[model.Adjust]) -> dict[str, Any]:
    dated: list[dict[str, Any]] = []
    lasting: dict[str, Any] = {}
    for adjust in adjustments:
        if adjust.until is None:
            lasting = _changes(rule, adjust)
            break
        dated.append({"until": adjust.until.isoformat(), **_changes(rule, adjust)})
    if not dated:
        return {**rule, **lasting} if lasting else rule
    # While a dated one holds, what the lasting one changed is as written.
    as_written = {key: rule.get(key) for key in lasting}
    return {**rule, **lasting, "dated": [as_written | one for one in dated]}


def _changes(rule: dict[str, Any], adjust: model.Adjust) -> dict[str, Any]:
    to = adjust.to.text
    changes: dict[str, Any] = {"adjusted": adjust.id}
    if to == "observe":
        return changes | {"observe": True}
    changes["verdict"] = to
    if rule.get("observe"):
        changes["observe"] = False
    is_doubt_stricter = VERDICTS.index(rule.get("unknown", "pass")) > VERDICTS.index(to)
    if is_doubt_stricter and _loosens(to, rule.get("verdict", "deny")):
        changes["unknown"] = to
    return changes
