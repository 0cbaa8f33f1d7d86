"""Sums up what the policy would have said in many recorded sessions."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from construct_compiler.authoring.replay.transcripts.outcomes import DEPENDS, Judged
from construct_evaluator.model.verdicts import VERDICTS

FORMAT = 1
LIMITS = (
    "A transcript does not hold the work tree. Files that it never shows are not seen, so a search or a "
    "wildcard reaches none, and what a script wrote or a commit held is not judged. No trigger or outside "
    "fact was run. Each session goes on as recorded, even past a stop."
)


class Tally:
    """`skipped` counts what could not be judged: files, lines, calls, errors, scripts and sessions."""

    def __init__(self, skipped: Counter[str]) -> None:
        self._skipped = skipped
        self._counts: Counter[str] = Counter()
        self._findings: list[dict[str, Any]] = []
        self._seen: set[int] = set()

    def add(self, judged: Judged) -> None:
        """A resumed or forked session repeats the steps of another, which count once."""
        self._skipped.update(judged.skipped)
        self._counts["sessions"] += not judged.skipped["sessions"]
        for key, outcome in judged.outcomes.items():
            if key not in self._seen:
                self._counts["calls"] += outcome.is_call
                self._counts["shellCalls"] += outcome.is_shell_call
                self._findings += [outcome.finding] if outcome.finding else []
        self._seen.update(judged.outcomes)

    def result(self) -> dict[str, Any]:
        verdicts = Counter(one["verdict"] for one in self._findings)
        return {
            "version": FORMAT,
            **{name: self._counts[name] for name in ("sessions", "calls", "shellCalls")},
            "verdicts": {name: verdicts[name] for name in ("deny", "ask", "warn", DEPENDS)},
            "rules": _by_rule(self._findings),
            "findings": self._findings,
            "skipped": {name: count for name, count in self._skipped.items() if count},
            "limits": LIMITS,
        }


def _by_rule(findings: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """The strictest first, and then the most frequent."""
    rules: dict[tuple[str, str, bool], dict[str, Any]] = {}
    for finding in findings:
        for said in finding["rules"]:
            blank = {**{name: value for name, value in said.items() if name != "details"}, "count": 0}
            rules.setdefault((said["rule"], said["verdict"], said["certain"]), blank)["count"] += 1
    return sorted(
        rules.values(), key=lambda one: (-VERDICTS.index(one["verdict"]), -one["count"], one["rule"])
    )
