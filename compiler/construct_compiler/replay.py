"""Judges the audit log's recorded events again, under another policy."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from construct_compiler.compile import Compilation
from construct_compiler.language.vocabulary import facts
from construct_evaluator.decide import decide
from construct_evaluator.effects import Actor, Effect
from construct_evaluator.truth import Unknown
from construct_evaluator.verdicts import VERDICTS, strictest
from construct_evaluator.worlds.live import LiveWorld

Record = dict[str, Any]
# A rule's kind and id, its verdict, and whether it only observes.
Said = tuple[str, str, str, bool]

NOT_LOGGED = Unknown("what the log does not keep")
_JUDGED_MOMENTS = ("before", "start", "prompt", "stop", "agent-stop")
# These follow from what is logged. Every other computed fact spoke of the world as it then was.
_RECOVERABLE = (
    *("agent", "layer", "effect", "recursive", "located", "domain", "generated", "statements", "operands"),
    *("matches", "like", "contains", "regex", "lower", "count", "has"),
)


@dataclass
class Replay:
    events: int = 0
    changes: list[dict[str, Any]] = field(default_factory=list)
    # For each of the project's rules, the events that it might match but for facts that are not logged.
    undetermined: Counter[str] = field(default_factory=Counter)


class Replayer:
    def __init__(self, compilation: Compilation) -> None:
        self.bundle = compilation.loaded()
        # Here no gate lets an unknown pass, so it shows which ones wanted what was not logged.
        self.wary = compilation.loaded([{**one, "unknown": "deny"} for one in self.bundle.section("gates")])
        self.own = {one.rule.id for one in compilation.policy.checked if one.rule.tier != "builtin"}
        self.unlogged = [*filter(_is_lost, facts()), *compilation.policy.filled.get("fact", {})]
        self._world = cache(lambda root: LiveWorld(root, self.bundle))
        self._judged = cache(self._judge)

    def run(self, records: Iterable[Record]) -> Replay:
        replay = Replay()
        for record in records:
            if record.get("moment") in _JUDGED_MOMENTS and record.get("effects"):
                replay.events += 1
                if record["bundle"] != self.bundle.hash:
                    self._compare(record, replay)
        return replay

    def _compare(self, record: Record, replay: Replay) -> None:
        before = _recorded(record)
        layer = "commit" if record["host"] == "git" else "tool"
        said: list[Said] = []
        unsure: set[str] = set()
        for effect in record["effects"]:
            found, doubted = self._judged(json.dumps(effect), record["root"], record["agent"], layer)
            said += found
            unsure |= doubted
        # What cannot be judged again is taken to say what it said: a rule that lacks a fact, a stray write.
        stops = record["moment"].endswith("stop")
        said += [
            one for one in before if one[1] in unsure or record.get("cut") or (stops and one[0] == "fence")
        ]
        replay.undetermined.update(unsure & self.own)
        if _outcome(before) != _outcome(said):
            replay.changes.append(
                {
                    "record": record,
                    "before": _outcome(before),
                    "after": _outcome(said),
                    "rules": sorted({one[1] for one in set(before) ^ set(said)}),
                }
            )

    def _judge(self, logged: str, root: str, agent: str, layer: str) -> tuple[list[Said], set[str]]:
        kept = json.loads(logged, object_hook=_revived)
        if not isinstance(kept["facts"], dict):
            return [], set()
        words = {"operands": [NOT_LOGGED], "options": [NOT_LOGGED]} if kept.get("redacted") else {}
        effect, world = Effect(kept["kind"], {**words, **kept["facts"]}), self._world(root)
        world.given = {name: NOT_LOGGED for name in self.unlogged if name not in effect.facts} | kept.get(
            "used", {}
        )
        actor = Actor(agent or None, layer)
        wary = decide(self.wary, [effect], world, actor).findings
        unsure = {
            one.rule
            for one in wary
            if one.kind == "contract" or any(NOT_LOGGED.what in line for line in one.details)
        }
        sure = any(one.rule not in unsure for one in wary)
        findings = decide(self.bundle, [effect], world, actor).findings if sure else []
        return [
            (one.kind, one.rule, one.withheld or one.verdict, bool(one.withheld))
            for one in findings
            if one.rule not in unsure
        ], unsure


def _is_lost(name: str) -> bool:
    """Whether a fact is beyond recovery when a record lacks it. The others are then simply empty."""
    fact = facts()[name]
    return (fact.computed or fact.private or fact.params is not None) and name not in _RECOVERABLE


def _revived(value: dict[str, Any]) -> Any:
    return Unknown(value["unknown"]) if value.keys() == {"unknown"} else value


def _recorded(record: Record) -> list[Said]:
    """What the rules said, before an approval, a waiver or the limit on stops set it aside."""
    findings = record["findings"]
    released = any(one["rule"] == "stop-limit" for one in findings)
    return [
        (
            one["kind"],
            one["rule"],
            one.get("withheld") or one["verdict"],
            "withheld" in one and not (released or "waiver" in one),
        )
        for one in findings
        if one["kind"] in ("gate", "fence", "contract") or one["rule"] == "unparsed-command"
    ]


def _outcome(said: list[Said]) -> str:
    enforced = strictest(verdict for _, _, verdict, observing in said if not observing)
    observed = strictest(verdict for _, _, verdict, _ in said)
    return f"{observed} (observed)" if VERDICTS.index(observed) > VERDICTS.index(enforced) else enforced
