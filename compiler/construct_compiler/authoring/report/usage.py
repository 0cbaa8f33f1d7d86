"""Sums up many people's exports: which rules speak, how often a question was approved, and which never do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from construct_compiler.authoring.report import otlp
from construct_compiler.authoring.report.exports import FORMAT, VERSION
from construct_compiler.base.diagnostics import Diagnostic, Failure
from construct_compiler.base.files.json_lines import files_in, objects_in

_COUNTS = ("denied", "asked", "approved", "warned", "observed", "waived")
_BY_VERDICT = {"deny": "denied", "ask": "asked", "warn": "warned"}
# A call that spends an approval is no new question, and a stop that was let go was denied before.
_BY_WITHHOLDING = {"observing": "observed", "waiver": "waived"}
_EXAMPLES = 5


@dataclass(slots=True)
class _Said:
    rule: str
    verdict: Literal["deny", "ask", "warn", "pass"]
    withheld: str


@dataclass(slots=True)
class _Event:
    id: str
    time: str
    session: str
    rules: list[_Said]
    approved: list[str]
    action: str = ""


_EVENT = TypeAdapter(_Event)


def usage_in(paths: Iterable[Path], in_force: Iterable[str] | None) -> dict[str, Any]:
    """`silent` is None if the rules `in_force` are not known."""
    files = files_in(paths, (".jsonl", ".json", ".ndjson"))
    totals: Counter[str] = Counter()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    actions: defaultdict[str, Counter[str]] = defaultdict(Counter)
    heard_in: defaultdict[str, set[str]] = defaultdict(set)
    sessions, days = set(), set()
    for event in _distinct_events(files, totals):
        sessions.add(event.session)
        days.add(event.time[:10])
        for rule, column in _columns(event):
            counts[rule][column] += 1
            heard_in[rule].add(event.session)
            actions[rule].update(filter(None, [event.action]))
    rules = [
        {
            "rule": rule,
            "spoke": counts[rule].total() - counts[rule]["approved"],
            **{column: counts[rule][column] for column in _COUNTS},
            "sessions": len(heard_in[rule] - {""}),
            "examples": [action for action, _ in actions[rule].most_common(_EXAMPLES)],
        }
        for rule in sorted(counts, key=lambda rule: (counts[rule]["approved"] - counts[rule].total(), rule))
    ]
    return {
        "version": VERSION,
        "exports": len(files),
        **{name: totals[name] for name in ("events", "duplicates", "damaged")},
        "sessions": len(sessions - {""}),
        "from": min(days, default=""),
        "to": max(days, default=""),
        "rules": rules,
        "silent": None if in_force is None else sorted(set(in_force) - counts.keys()),
    }


def _columns(event: _Event) -> set[tuple[str, str]]:
    found = {(rule, "approved") for rule in event.approved}
    for said in event.rules:
        column = _BY_WITHHOLDING.get(said.withheld) if said.withheld else _BY_VERDICT.get(said.verdict)
        if column:
            found.add((said.rule, column))
    return found


def _distinct_events(files: list[Path], totals: Counter[str]) -> Iterator[_Event]:
    seen: set[str] = set()
    for file in files:
        for event in _events_in(file, totals):
            totals["duplicates" if event.id in seen else "events"] += 1
            if event.id not in seen:
                seen.add(event.id)
                yield event


def _events_in(file: Path, totals: Counter[str]) -> Iterator[_Event]:
    """A damaged line is counted. A file that has lines and no event is not an export at all."""
    whole = damaged = 0
    for _, line in objects_in(file):
        try:
            found = otlp.events_in(line) if line and "resourceLogs" in line else [line or {}]
            events = [_checked(one, file) for one in found]
        except (ValueError, LookupError, TypeError, AttributeError):
            damaged += 1
            continue
        whole += 1
        yield from events
    if damaged and not whole:
        advice = "make one with `construct audit export`, and keep each of its lines on one line"
        raise Failure(Diagnostic("bad-export", f"{file} is not an export of an audit log", help=advice))
    totals["damaged"] += damaged


def _checked(event: dict[str, Any], file: Path) -> _Event:
    if event["format"] != FORMAT:
        raise ValueError(event["format"])
    if event["version"] > VERSION:
        message = f"{file} was exported by a later Construct"
        raise Failure(Diagnostic("bad-export", message, help="upgrade Construct"))
    return _EVENT.validate_python(event)
