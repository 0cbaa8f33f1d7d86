"""What the policy would have said in many recorded sessions, with secrets hidden."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from construct_compiler.authoring.replay.transcripts.judging import Judgment, SessionJudge
from construct_compiler.authoring.replay.transcripts.sessions import Session
from construct_compiler.authoring.replay.transcripts.steps import Step
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.hosts.payloads import PayloadError
from construct_evaluator.model.events import BEFORE
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.verdicts import VERDICTS, strictest
from construct_evaluator.model.world import normalise

FORMAT = 1
DEPENDS = "depends"
LIMITS = (
    "A transcript does not hold the work tree. Files that it never shows are not seen, so a search or a "
    "wildcard reaches none, and what a script wrote or a commit held is not judged. No trigger or outside "
    "fact was run. Each session goes on as recorded, even past a stop."
)
_STOPS = ("ask", "deny")
_MAX_ACTION = 2000


class Tally:
    """`skipped` counts what could not be judged: files, lines, calls, scripts and sessions."""

    def __init__(self, bundle: Bundle, skipped: Counter[str]) -> None:
        self._bundle, self._skipped = bundle, skipped
        self._counts: Counter[str] = Counter()
        self._findings: list[dict[str, Any]] = []
        self._seen: set[int] = set()

    def add(self, session: Session) -> None:
        steps = session.steps(self._skipped)
        start = next((step.cwd for step in steps if step.cwd), str(Path.cwd()))
        if not start.startswith("/") or "\0" in start:
            self._skipped["sessions"] += 1
            return
        self._counts["sessions"] += 1
        judge, own = SessionJudge(self._bundle, session.reader.host, normalise(start)), set()
        for step in steps:
            # A resumed or forked session repeats the steps of another, and a subagent's may be kept twice.
            key = hash((step.call_id or step.time or (step.file, step.line), step.text, repr(step.arguments)))
            if key in own:
                continue
            own.add(key)
            step.cwd = normalise(step.cwd if step.cwd.startswith("/") else f"{start}/{step.cwd}")
            try:
                judgment = judge.judge(step, session.agents.get(step.agent_id, ""))
            except PayloadError:
                self._skipped["calls"] += 1
                continue
            if key not in self._seen:
                self._count(session, step, judgment)
        self._seen |= own

    def _count(self, session: Session, step: Step, judgment: Judgment | None) -> None:
        self._counts["calls"] += step.moment == BEFORE
        if judgment is None:
            return
        event = judgment.event
        self._counts["shellCalls"] += bool(event.command)
        if not (judgment.sure or judgment.open):
            return
        rules = [_said(one, True) for one in judgment.sure] + [_said(one, False) for one in judgment.open]
        verdict = strictest(one["verdict"] for one in rules if one["certain"])
        if verdict not in _STOPS and strictest(one["verdict"] for one in rules) != verdict:
            verdict = DEPENDS
        finding = {
            "file": step.file,
            "line": step.line,
            "host": event.host,
            "session": session.id,
            "time": step.time,
            "agent": event.agent or ("subagent" if step.agent_id else "main"),
            "moment": step.moment,
            "tool": step.tool,
            "action": event.command or _action([*judgment.sure, *judgment.open][0]) or step.moment,
            "verdict": verdict,
            "rules": rules,
        }
        finding = self._bundle.redactor(event.command).document(finding, keys=False)
        self._findings.append({**finding, "action": finding["action"][:_MAX_ACTION]})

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


def _action(finding: Finding) -> str:
    is_delete = finding.effect.facts.get("action") == "delete"
    return finding.action.replace("write", "delete", 1) if is_delete else finding.action


def _said(finding: Finding, is_certain: bool) -> dict[str, Any]:
    """An observing rule counts with the verdict that it would give. What rests on a guess is no evidence."""
    return {
        "rule": finding.rule,
        "kind": finding.kind,
        "verdict": finding.withheld or finding.verdict,
        "observing": bool(finding.withheld),
        "certain": is_certain,
        "message": finding.message,
        "details": finding.details if is_certain else [],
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
