"""What came of each step of recorded sessions, with secrets hidden. Sessions are judged side by side."""

import multiprocessing
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from construct_compiler.authoring.replay.transcripts.judging import Judgment, SessionJudge
from construct_compiler.authoring.replay.transcripts.sessions import Session
from construct_compiler.authoring.replay.transcripts.steps import Step
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.hosts.payloads import PayloadError
from construct_evaluator.model.events import BEFORE
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.verdicts import strictest
from construct_evaluator.model.world import normalise

DEPENDS = "depends"
_MAX_ACTION = 2000
_MAX_WORKERS = 8
# A forked worker inherits the policy here. Sent with each session, its index would be built each time.
_inherited: list[Bundle] = []


class Outcome(NamedTuple):
    is_call: bool
    is_shell_call: bool
    finding: dict[str, Any] | None


@dataclass
class Judged:
    """`outcomes` are by a key that is equal wherever the same step is recorded again."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)


def judge_all(sessions: list[Session], bundle: Bundle) -> Iterator[Judged]:
    """In the order of `sessions`."""
    _inherited[:] = [bundle]
    workers = min(len(sessions), os.cpu_count() or 1, _MAX_WORKERS)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        yield from pool.map(_judged, sessions)


def _judged(session: Session) -> Judged:
    judged, bundle = Judged(), _inherited[0]
    steps = session.steps(judged.skipped)
    start = next((step.cwd for step in steps if step.cwd), str(Path.cwd()))
    if not start.startswith("/") or "\0" in start:
        judged.skipped["sessions"] += 1
        return judged
    judge = SessionJudge(bundle, session.reader.host, normalise(start))
    for step in steps:
        key = hash((step.call_id or step.time or (step.file, step.line), step.text, repr(step.arguments)))
        if key in judged.outcomes:
            continue  # A subagent's steps may be in its own file and in its parent's.
        step.cwd = normalise(step.cwd if step.cwd.startswith("/") else f"{start}/{step.cwd}")
        try:
            judgment = judge.judge(step, session.agents.get(step.agent_id, ""))
        except PayloadError:
            judged.skipped["calls"] += 1
            continue
        except Exception:  # One step that breaks the evaluator must not cost the verdicts on all the others.
            judged.skipped["errors"] += 1
            continue
        finding = _finding(session, step, judgment, bundle) if judgment else None
        judged.outcomes[key] = Outcome(
            step.moment == BEFORE, bool(judgment and judgment.event.command), finding
        )
    return judged


def _finding(session: Session, step: Step, judgment: Judgment, bundle: Bundle) -> dict[str, Any] | None:
    if not (judgment.sure or judgment.open):
        return None
    event = judgment.event
    rules = [_said(one, True) for one in judgment.sure] + [_said(one, False) for one in judgment.open]
    verdict = strictest(one["verdict"] for one in rules if one["certain"])
    if verdict not in ("ask", "deny") and strictest(one["verdict"] for one in rules) != verdict:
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
    finding = bundle.redactor(event.command).document(finding, keys=False)
    return {**finding, "action": finding["action"][:_MAX_ACTION]}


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
