"""Resolves merged declarations into the policy in force: profile, roster, and checked rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, TypeVar

from construct_compiler.base.caching import read_builtin
from construct_compiler.base.diagnostics import Diagnostic, Span
from construct_compiler.base.resources import POLICY
from construct_compiler.base.spelling import suggest
from construct_compiler.base.structs import Struct
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.lets import as_list
from construct_compiler.source.language.checking.rules import RuleChecker
from construct_compiler.source.language.checking.scope import retired
from construct_compiler.source.language.lowered import nodes_in, nodes_of_rule
from construct_compiler.source.language.model import Filled
from construct_compiler.source.language.resolving.adjustments import Adjustments
from construct_compiler.source.language.resolving.merge import Merged
from construct_compiler.source.language.resolving.namespace import Namespace
from construct_compiler.source.language.vocabulary import facts
from construct_compiler.source.records.kinds import model_of
from construct_compiler.source.tiers import builtin_packs

_Kind = TypeVar("_Kind", bound=model.Rule)


@dataclass(frozen=True)
class Checked:
    """A rule in force: as written, and as the bundle holds it."""

    rule: model.Rule
    lowered: dict[str, Any]
    # The `let` names that it uses, and the smallest true-or-false parts of its conditions.
    lets: set[str]
    leaves: list[tuple[Span, list[Any]]]
    # In the bundle's form, but with no `adjust` applied.
    unadjusted: dict[str, Any]


class Policy(Struct):
    profile_id: str
    merged: Merged
    persona: str | None = None
    packs: list[str] = field(default_factory=list)
    roster: list[str] = field(default_factory=list)
    lets: dict[str, Any] = field(default_factory=dict)
    checked: list[Checked] = field(default_factory=list)
    scenarios: list[model.Scenario] = field(default_factory=list)
    adjustments: list[model.Adjust] = field(default_factory=list)
    # What `adjust all` makes of the evaluator's own checks, in the form of a rule's keys.
    checks: dict[str, Any] = field(default_factory=dict)
    # By kind and id. `.model` is the record, and `.span_at(...)` the place of any part of it.
    filled: dict[str, dict[str, Filled]] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def report(self, code: str, message: str, span: Span | None, advice: str) -> None:
        self.diagnostics.append(Diagnostic(code, message, span, advice))

    def _rules(self, kind: type[_Kind]) -> list[_Kind]:
        return [one.rule for one in self.checked if isinstance(one.rule, kind)]

    @property
    def gates(self) -> list[model.Gate]:
        return self._rules(model.Gate)

    @property
    def fences(self) -> list[model.Fence]:
        return self._rules(model.Fence)

    @property
    def contracts(self) -> list[model.Contract]:
        return self._rules(model.Contract)

    @property
    def disables(self) -> list[model.Disable]:
        return self.merged.in_force(model.Disable)

    @property
    def profile(self) -> Any:
        """The chosen profile's model, or an empty one if it has errors."""
        filled = self.filled.get("profile", {}).get(self.profile_id)
        return (filled and filled.model) or model_of("profile")()

    @property
    def values(self) -> dict[str, dict[str, dict[str, Any]]]:
        """Each valid record as the bundle holds it, by kind and id."""
        return {
            kind: {name: one.value for name, one in found.items() if one.value is not None}
            for kind, found in self.filled.items()
        }

    @property
    def records(self) -> dict[str, dict[str, Any]]:
        """Each valid record's model, by kind and id."""
        return {
            kind: {name: one.model for name, one in found.items() if one.model}
            for kind, found in self.filled.items()
        }


@dataclass(frozen=True)
class Specialists:
    """The specialists that a policy may name."""

    tiers: Mapping[str, str]
    # The names that they go by, in lower case, each with its id.
    aliases: Mapping[str, str] = field(default_factory=dict)
    builtin: frozenset[str] = frozenset()


def resolve(
    merged: Merged, profile_id: str, specialists: Specialists, chosen_at: Span | None = None
) -> Policy:
    """`chosen_at` is where the profile was named."""
    policy = Policy(profile_id, merged, diagnostics=list(merged.diagnostics))
    by_name = {**specialists.aliases, **{id: id for id in specialists.tiers}}
    names = Namespace(merged, policy.diagnostics, by_name)
    policy.lets = names.scope.lets.values()
    _check_shadowing(policy)
    _read_records(policy, names, specialists)
    _choose_profile(policy, specialists, chosen_at)

    disables = _checked_disables(policy)
    adjustments = Adjustments(merged, policy.diagnostics)
    policy.adjustments, policy.checks = adjustments.valid, adjustments.of_checks()
    checker = RuleChecker(names.scope, merged.in_force(model.Contract))
    for rule in merged.in_force(model.Rule):
        disable = None if rule.tier == "user" or rule.final else disables.get(rule.id)
        if not _is_active(rule, policy):
            continue
        seen = names.seen_by(rule)
        checker.scope = replace(seen.scope, leaves=[])
        with seen.scope.lets.noting() as used:
            lowered = checker.lower(rule)
        if seen is not names:
            _keep_replaced_facts(lowered, seen, names, policy)
        if disable and disable.until:
            # The evaluator reads the date, so that the bundle does not depend on the day it was made.
            lowered["off_until"] = disable.until.isoformat()
        if not disable or disable.until:
            adjusted = adjustments.applied(rule, lowered)
            policy.checked.append(Checked(rule, adjusted, used, checker.scope.leaves, lowered))
    _check_order_facts(policy)
    policy.scenarios = [one for one in merged.in_force(model.Scenario) if one.pack in (None, *policy.packs)]
    checker.scope = names.scope
    for scenario in policy.scenarios:
        checker.check_test(scenario.test)
    policy.diagnostics[:] = [_with_final_explained(one, names) for one in policy.diagnostics]
    return policy


def _keep_replaced_facts(lowered: dict[str, Any], seen: Namespace, names: Namespace, policy: Policy) -> None:
    """If a later tier changed an outside fact that a final rule uses, keep the old one as `NAME@TIER`."""
    for node in nodes_of_rule(lowered):
        if node[0] == "outside":
            record = seen.facts[node[1]]
            filled = seen.read(record)
            if filled.value != names.read(names.facts[record.id]).value:
                # The place of the rule says which tier this is.
                node.append(f"{record.id}@{lowered['source'].partition(':')[0]}")
                policy.filled["fact"][node[-1]] = filled


def _check_order_facts(policy: Policy) -> None:
    """A session keeps answers only for the phrases and gates that the policy spells out."""
    gates = [rule.id for rule in policy.merged.in_force(model.Rule) if rule.kind == "gate"]
    for checked in policy.checked:
        for span, leaf in checked.leaves:
            for node in nodes_in(leaf):
                if node[0] != "call" or node[1] not in ("asked", "earlier", "alongside"):
                    continue
                if any(argument[0] != "const" for argument in node[2]):
                    message = f"`{node[1]}` takes only fixed texts"
                    policy.report("wrong-arguments", message, span, "write them out, or use a `let`")
                elif node[1] != "asked":
                    for name in (name for argument in node[2] for name in as_list(argument[1])):
                        _check_name("gate", model.Word(span, name), gates, policy)


def _with_final_explained(diagnostic: Diagnostic, names: Namespace) -> Diagnostic:
    """Explain a name that is reported as unknown although a later tier declares it."""
    name = diagnostic.span.text if diagnostic.span else ""
    is_declared = name in names.facts or name in names.scope.lets.declared
    if is_declared and diagnostic.message.endswith((f"`{name}` is not declared", f"named `{name}`")):
        return replace(diagnostic, help="a `final` declaration sees no later tier: declare it beside this")
    return diagnostic


def _check_shadowing(policy: Policy) -> None:
    """A `let` or `fact` named like a built-in fact hides it from all but the built-in rules."""
    declared = [*policy.merged.in_force(model.Let), *policy.merged.in_force(model.Record)]
    for one in declared:
        fact = facts().get(one.id)
        if fact and fact.params is None and one.kind in ("let", "fact"):
            message = f"`{one.id}` is already the name of a built-in fact"
            if one.id in read_builtin(POLICY / "reserved.yaml")["facts"]:
                policy.report("duplicate", message, one.name.span, "choose another name")
            else:
                advice = "your rules get this one. To use the built-in one too, choose another name"
                policy.diagnostics.append(Diagnostic("duplicate", message, one.name.span, advice, "warning"))


def _read_records(policy: Policy, names: Namespace, specialists: Specialists) -> None:
    records = policy.merged.in_force(model.Record)
    for record in records:
        policy.filled.setdefault(record.kind, {})[record.id] = names.read(record)
    known: dict[str, Iterable[str]] = {
        **policy.filled,
        "specialist": specialists.tiers,
        "pack": builtin_packs(),
    }
    for record in records:
        for kind, name in policy.filled[record.kind][record.id].references:
            _check_name(kind, name, known.get(kind, ()), policy)
    removable = [*builtin_packs(), *specialists.tiers]
    for filled in policy.filled.get("profile", {}).values():
        for index, name in enumerate(filled.data.get("without", ())):
            word = model.Word(filled.span_at("without", index), str(name))
            _check_name("pack or specialist", word, removable, policy)


def _check_name(kind: str, name: model.Word, known: Iterable[str], policy: Policy) -> None:
    if name.text not in known and name.text not in policy.merged.broken:
        advice = suggest(name.text, known, policy.diagnostics)
        advice = advice or f"there are {', '.join(islice(known, 20)) or 'none'}"
        code = "unknown-specialist" if kind == "specialist" else "unknown-name"
        policy.report(code, f"there is no {kind} `{name.text}`", name.span, advice)


def _choose_profile(policy: Policy, specialists: Specialists, chosen_at: Span | None) -> None:
    """Sets the packs and the roster."""
    profiles = policy.filled.get("profile", {})
    filled = profiles.get(policy.profile_id)
    if filled is None and policy.profile_id not in policy.merged.broken:
        advice = suggest(policy.profile_id, profiles) or f"the profiles are {', '.join(profiles)}"
        message = f"there is no profile `{policy.profile_id}`"
        policy.report("unknown-profile", message, chosen_at, advice)
    if filled is None or filled.value is None:
        return
    profile = filled.value
    policy.persona = profile["persona"]
    policy.packs = [pack for pack in profile["use"] if pack not in profile["without"]]
    # A project that lists its specialists has said who is on the team; otherwise all of its own are.
    is_listed = profile["specialists"] and filled.span_at("specialists").path.startswith(".construct/")
    named = [profile["persona"], *profile["specialists"]]
    for name, tier in specialists.tiers.items():
        if name not in specialists.builtin and (tier == "user" or not is_listed):
            named.append(name)
    if not is_listed:
        named += sorted(name for name in specialists.builtin if specialists.tiers[name] != "builtin")
    policy.roster = [
        name for name in dict.fromkeys(named) if name in specialists.tiers and name not in profile["without"]
    ]


def _is_active(rule: model.Rule, policy: Policy) -> bool:
    if rule.tier != "builtin" or rule.final:
        return True
    if rule.pack and rule.pack not in policy.packs:
        return False
    if isinstance(rule, model.Fence):
        return any(name.text in policy.roster for name in rule.specialists)
    return not isinstance(rule, model.Contract) or any(name.text in policy.roster for name in rule.producers)


def _checked_disables(policy: Policy) -> dict[str, model.Disable]:
    rules: dict[str, list[model.Rule]] = {}
    for rule in policy.merged.in_force(model.Rule):
        rules.setdefault(rule.id, []).append(rule)
    for disable in policy.disables:
        if disable.id not in rules and (advice := retired("gates", disable.id)):
            message = f"the gate `{disable.id}` was retired"
            policy.diagnostics.append(Diagnostic("retired", message, disable.name.span, advice, "warning"))
            continue
        _check_name("gate, fence or contract", disable.name, rules, policy)
        for rule in rules.get(disable.id, ()):
            if rule.final and rule.tier != "user":
                message = f"`{rule.id}` was declared `final` at {rule.span}"
                advice = "a `final` rule cannot be disabled or replaced"
                policy.report("final-disabled", message, disable.name.span, advice)
    return {disable.id: disable for disable in policy.disables}
