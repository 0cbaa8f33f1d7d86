"""Compares two compiled policies by what they let happen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from construct_compiler.analysis.rule_meaning import Rule, rules_in
from construct_compiler.analysis.solver.search import Judgement, Search
from construct_compiler.analysis.testing.trials import Trial, WrittenTrials
from construct_compiler.authoring.diff.grants import changed_triggers, milder_checks, weakened_flows, widened
from construct_compiler.authoring.diff.probes import file_examples, packet_probes, place_probes
from construct_compiler.source.compile import Compilation
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.verdicts import VERDICTS

_WITNESSES_PER_RULE = 3
_FEW = 8
# These say how hosts speak and what names mean, not what is allowed.
_NEUTRAL_TABLES = ("aliases", "facts", "hosts")


@dataclass(frozen=True)
class Evaluator:
    """A project's launcher and archive."""

    digest: str
    is_installed_one: bool


@dataclass(frozen=True)
class Side:
    """A bundle, and the compilation of its sources where that is at hand."""

    document: dict[str, Any]
    compilation: Compilation | None = None
    evaluator: Evaluator | None = None

    @cached_property
    def bundle(self) -> Bundle:
        return Bundle(self.document)

    @cached_property
    def rules(self) -> dict[tuple[str, str], Rule]:
        return {(rule.kind, rule.id): rule for rule in rules_in(self.document)}

    @cached_property
    def _written(self) -> WrittenTrials | None:
        return WrittenTrials(self.compilation.policy) if self.compilation else None

    def tests_of(self, rule: Rule) -> list[Trial]:
        checked = self.compilation.policy.checked if self.compilation else []
        owners = [one.rule for one in checked if one.lowered is rule.document]
        return [[*self._written.of(test, one)][-1] for one in owners for test in one.tests if self._written]


@dataclass(frozen=True)
class Witness:
    trial: Trial
    before: str
    after: str
    # The rules that gave the stricter verdict.
    rules: list[str]
    # The day from which it holds, if that is yet to come.
    day: str | None

    def conditions(self) -> list[str]:
        return [*self.trial.conditions(), *([f"the date is {self.day}"] if self.day else [])]

    def as_json(self) -> dict[str, Any]:
        trial, subject = self.trial, self.trial.deed.subject
        return {
            "agent": trial.agent,
            "layer": trial.layer,
            "effect": trial.deed.kind,
            "subject": subject if isinstance(subject, str) else None,
            "action": str(trial.deed),
            "conditions": self.conditions(),
            "before": self.before,
            "after": self.after,
            "rules": self.rules,
        }


@dataclass
class Difference:
    loosened: list[Witness] = field(default_factory=list)
    tightened: list[Witness] = field(default_factory=list)
    # Each says what might be looser and could not be decided.
    undecided: list[str] = field(default_factory=list)
    maybe_stricter: bool = False

    @property
    def verdict(self) -> str:
        if self.loosened:
            return "looser"
        if self.undecided:
            return "unknown"
        return "stricter" if self.tightened or self.maybe_stricter else "same"


def compare(old: Side, new: Side, today: str) -> Difference:
    loosened, undecided = _Direction(old, new, today).run()
    dropped = [host for host in old.document.get("hosts", ()) if host not in new.document["hosts"]]
    undecided += [f"`{host}` is no longer a configured host, so its hooks go" for host in dropped]
    undecided += [
        f"the `{name}` table changed, and what follows from that cannot be proved"
        for name in _changed_tables(old, new)
    ]
    undecided += _changed_evaluator(old, new)
    for changes in (weakened_flows, changed_triggers, milder_checks):
        undecided += sorted(changes(old.document, new.document))
    if old.compilation and new.compilation:
        undecided += sorted(widened(old.compilation, new.compilation))
    tightened, open_questions = _Direction(new, old, today, wanted=1).run()
    swapped = [replace(one, before=one.after, after=one.before) for one in tightened]
    return Difference(loosened, swapped, undecided, bool(open_questions))


def _changed_evaluator(old: Side, new: Side) -> list[str]:
    """Nobody can read the archive in a review, and its code decides what every rule means."""
    if old.evaluator is None or old.evaluator == new.evaluator:
        return []
    if new.evaluator is None:
        return ["the evaluator is gone; run `construct sync`"]
    was, version = old.document.get("version"), new.document["version"]
    if new.evaluator.is_installed_one:
        return [f"the evaluator changed, from one of Construct {was} to the installed one, {version}"]
    return [f"the evaluator changed, and is not that of the installed Construct {version}"]


def _changed_tables(old: Side, new: Side) -> list[str]:
    ours, theirs = old.document.get("tables", {}), new.document.get("tables", {})
    return [name for name in ours if name not in _NEUTRAL_TABLES and ours[name] != theirs.get(name)]


@dataclass
class _Direction:
    """Finds the events to which `strict` says more than `loose` does."""

    strict: Side
    loose: Side
    today: str
    wanted: int = _WITNESSES_PER_RULE

    def run(self) -> tuple[list[Witness], list[str]]:
        gone, added = _only_in(self.strict, self.loose), _only_in(self.loose, self.strict)
        witnesses: dict[str, Witness] = {}
        undecided = []
        for rule in gone:
            found, proved = self._examine(rule, added)
            witnesses |= {str(one.as_json()): one for one in found}
            twin = self.loose.rules.get((rule.kind, rule.id))
            if not found and not proved:
                undecided.append(f"the {rule.kind} `{rule.id}` changed in a way that cannot be decided")
            elif not found and twin and rule.document.get("final") and not twin.document.get("final"):
                undecided.append(f"the {rule.kind} `{rule.id}` is no longer `final`, so it can be disabled")
        if _changed_tables(self.strict, self.loose):
            tests = (trial for rule in self.strict.rules.values() for trial in self.strict.tests_of(rule))
            witnesses |= {str(one.as_json()): one for one in self._confirmed(tests)}
        return list(witnesses.values()), undecided

    def _examine(self, rule: Rule, added: list[Rule]) -> tuple[list[Witness], bool]:
        """Witnesses, and whether it is proved that there are none. An author's own tests read best."""
        twin = self.loose.rules.get((rule.kind, rule.id))
        tests = self.strict.tests_of(rule) + (self.loose.tests_of(twin) if twin else [])
        if rule.kind == "contract":
            return self._examine_contract(rule, twin, tests)
        found, proved = self._confirmed(tests), True
        for kind in rule.effects() if twin or not found else ():
            # Any other rule that matters joins the search when the evaluator shows that it does.
            related = [one for one in added if kind in one.effects() and (one is twin or len(added) <= _FEW)]
            outcome = Search(rule, kind, related, self._judge, self.today, self.wanted).run()
            found += self._confirmed(outcome.found)
            proved &= outcome.impossible
        found = found or self._confirmed(place_probes(self._files_named(rule, twin)))
        return [one for one in found if not one.trial.given] or found, proved

    def _files_named(self, rule: Rule, twin: Rule | None) -> Iterator[Trial]:
        """Actions on files that the rule objects to, as the solver finds them, and then one for each glob."""

        def judge(trial: Trial) -> Judgement:
            findings = trial.judged(self.strict.bundle).findings
            return Judgement(any((one.kind, one.rule) == (rule.kind, rule.id) for one in findings), [], [])

        for kind in filter(FILE_EFFECTS.__contains__, rule.effects()):
            yield from Search(rule, kind, [], judge, self.today, _WITNESSES_PER_RULE).run().found
        examples = (trial for one in filter(None, (rule, twin)) for trial in file_examples(one.document))
        yield from {(str(trial.deed), trial.agent): trial for trial in examples}.values()

    def _examine_contract(
        self, rule: Rule, twin: Rule | None, tests: list[Trial]
    ) -> tuple[list[Witness], bool]:
        """The solver can prove that nothing was lost, but only a probe can make a packet."""
        producers = set(rule.document["producers"])
        others = [
            one for one in self.loose.rules.values() if producers & set(one.document.get("producers", ()))
        ]
        searches = (Search(rule, kind, others, self._judge, self.today, 0) for kind in rule.effects())
        if all(search.run().impossible for search in searches):
            return [], True
        contracts = (one for one in self.strict.rules.values() if one.kind == "contract")
        siblings = [(one.document, self.strict.tests_of(one)) for one in contracts]
        versions = filter(None, (rule, twin))
        probes = (trial for one in versions for trial in packet_probes(one.document, tests, siblings))
        return self._confirmed(tests) or self._confirmed(probes, 1), False

    def _confirmed(self, trials: Iterable[Trial], most: int = _WITNESSES_PER_RULE) -> list[Witness]:
        found: list[Witness] = []
        for trial in trials:
            witness = self._witness(replace(trial, date=trial.date or self.today))
            if witness:
                found.append(self._simplified(witness))
            if len(found) == min(most, self.wanted):
                break
        return found

    def _witness(self, trial: Trial) -> Witness | None:
        after = trial.judged(self.loose.bundle).verdict
        if after == VERDICTS[-1]:
            return None
        before = trial.judged(self.strict.bundle)
        if VERDICTS.index(before.verdict) <= VERDICTS.index(after):
            return None
        rules = dict.fromkeys(one.rule for one in before.findings if one.verdict == before.verdict)
        day = trial.date if trial.date != self.today else None
        return Witness(trial, before.verdict, after, list(rules), day)

    def _simplified(self, witness: Witness) -> Witness:
        """Without each pin, each earlier deed and the actor, unless the loosening needs it."""
        for name in list(witness.trial.given):
            rest = {key: value for key, value in witness.trial.given.items() if key != name}
            witness = self._witness(replace(witness.trial, given=rest)) or witness
        for deed in witness.trial.history:
            others = tuple(one for one in witness.trial.history if one is not deed)
            witness = self._witness(replace(witness.trial, history=others)) or witness
        return (witness.trial.agent and self._witness(replace(witness.trial, agent=None))) or witness

    def _judge(self, trial: Trial) -> Judgement:
        bundle, rules = self.loose.bundle, self.loose.rules
        spoke = [(one.kind, one.rule) for one in trial.judged(bundle).findings]
        others = [rules[key] for key in spoke if key in rules]
        return Judgement(self._witness(trial) is not None, trial.staged(bundle)[0], others)


def _only_in(side: Side, other: Side) -> list[Rule]:
    meanings = {rule.meaning for rule in other.rules.values()}
    return [rule for rule in side.rules.values() if rule.meaning not in meanings]
