"""`construct replay --transcripts`"""

import sys
import tempfile
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from construct_compiler.authoring.replay.transcripts.outcomes import DEPENDS, judge_all
from construct_compiler.authoring.replay.transcripts.sessions import find_sessions
from construct_compiler.authoring.replay.transcripts.tally import Tally
from construct_compiler.base.diagnostics import Diagnostic, Failure
from construct_compiler.base.project import Project, nearest_project
from construct_compiler.cli.output import echo_json
from construct_compiler.output.sync.stamp import current_bundle
from construct_compiler.source.compile import compile_project
from construct_compiler.source.config import Config
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.system.plurals import counted

_EXAMPLES = 3
_WIDTH = 100
_SKIPPED = {
    "files": ("file", "not readable as a Claude Code or Codex transcript"),
    "sessions": ("session", "recorded on Windows"),
    "lines": ("line", "damaged or cut short"),
    "calls": ("call", "with malformed input"),
    "errors": ("step", "on which Construct itself failed; please report that"),
    "scripts": ("script", "whose inner calls Codex did not record"),
}


def replay_transcripts(paths: Sequence[Path], as_json: bool) -> int:
    """The exit status."""
    skipped: Counter[str] = Counter()
    sessions = find_sessions(paths, skipped)
    if not sessions:
        advice = "Claude Code keeps them in ~/.claude/projects, and Codex in ~/.codex/sessions"
        raise Failure(
            Diagnostic("no-transcripts", "found no transcript of Claude Code or Codex", help=advice)
        )
    project = nearest_project()
    bundle, tally = current_bundle(project) if project else _default_policy(), Tally(skipped)
    sizes, label = [session.size() for session in sessions], f"Judging {counted(len(sessions), 'session')}"
    with click.progressbar(
        length=sum(sizes), label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        for judged, size in zip(judge_all(sessions, bundle), sizes, strict=True):
            tally.add(judged)
            bar.update(size)
    result = {**tally.result(), "policy": "project" if project else "default"}
    if as_json:
        echo_json(result)
    else:
        click.echo("\n".join(map(printable, _lines(result))))
    return 1 if result["verdicts"]["deny"] or result["verdicts"]["ask"] else 0


def _default_policy() -> Bundle:
    """What `construct init` would put in force."""
    with tempfile.TemporaryDirectory() as empty:
        return compile_project(Project(Path(empty)), config=Config()).checked().loaded()


def _lines(result: dict[str, Any]) -> Iterator[str]:
    for is_certain, title in (
        (True, "Would have spoken"),
        (False, "Depends on the work tree as it was then"),
    ):
        if rules := [one for one in result["rules"] if one["certain"] == is_certain]:
            yield title
            for rule in rules:
                yield from _rule_lines(rule, result["findings"])
            yield ""
    verdicts = result["verdicts"]
    policy = "this project's" if result["policy"] == "project" else "the default"
    yield (
        f"{counted(result['calls'], 'call')} in {counted(result['sessions'], 'session')}, "
        f"under {policy} policy: {verdicts['deny']:,} denied, {verdicts['ask']:,} asked, "
        f"{verdicts['warn']:,} warned, {verdicts[DEPENDS]:,} depending on the work tree."
    )
    for name, count in result["skipped"].items():
        yield f"Left out: {counted(count, _SKIPPED[name][0])} {_SKIPPED[name][1]}."
    yield from textwrap.wrap(result["limits"], _WIDTH)


def _rule_lines(rule: dict[str, Any], findings: list[dict[str, Any]]) -> Iterator[str]:
    observing = " (observing)" if rule["observing"] else ""
    yield f"{rule['count']:>5}x  {rule['verdict']:<4}  {rule['rule']}{observing}: {rule['message']}"
    actions = Counter(
        " ".join(finding["action"].split())
        for finding in findings
        for said in finding["rules"]
        if all(said[name] == rule[name] for name in ("rule", "verdict", "certain"))
        if finding["action"] != finding["moment"]
    )
    for action, _ in actions.most_common(_EXAMPLES):
        yield " " * 14 + (action if len(action) <= _WIDTH else action[:_WIDTH] + "...")
    if len(actions) > _EXAMPLES:
        yield " " * 14 + f"and {len(actions) - _EXAMPLES:,} more; --json lists them all"
