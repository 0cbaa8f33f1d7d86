"""`construct replay`"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from construct_compiler.authoring.replay.changes import Replay, replayed
from construct_compiler.base.project import find_project
from construct_compiler.cli.output import echo_result, json_option
from construct_compiler.source.compile import compile_project
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.state.audit.log import AuditLog

_MAX_LINES = 200


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--transcripts", is_flag=True, help="Judge the sessions recorded in PATHS: files or folders.")
@click.option("-n", "--limit", type=click.IntRange(1), help="Replay only the last N records.")
@json_option
def command(paths: tuple[Path, ...], transcripts: bool, limit: int | None, as_json: bool) -> None:
    """Judge the audit log's events under the working policy, and list the decisions that would change.

    With --transcripts, judge recorded Claude Code and Codex sessions instead, such as those in
    ~/.claude/projects and ~/.codex/sessions. That works before `init` too, with the default policy.

    Exits 1 if a decision would change, or if a recorded session would have been stopped.
    """
    if transcripts != bool(paths) or (transcripts and limit):
        raise click.UsageError("give --transcripts with one or more PATHS, and without --limit")
    if transcripts:
        from construct_compiler.cli.commands.replay_transcripts import replay_transcripts

        sys.exit(replay_transcripts(paths, as_json))
    project = find_project()
    log = AuditLog(str(project.root))
    records = list(islice(log.records(newest_first=True), limit))[::-1] if limit else log.records()
    replay = replayed(compile_project(project).checked(), records)
    echo_result(as_json, vars(replay), "\n".join(map(printable, _lines(replay))))
    sys.exit(1 if replay.changes else 0)


def _lines(replay: Replay) -> Iterator[str]:
    alike = Counter(
        f"{one['before']} -> {one['after']}  {one['agent'] or 'main'}: "
        f"{one['action'][:100]}  ({', '.join(one['rules'])})"
        for one in replay.changes
    )
    yield from (f"{count:>5}x  {line}" for line, count in alike.most_common(_MAX_LINES))
    if len(alike) > _MAX_LINES:
        yield f"and {len(alike) - _MAX_LINES:,} more; --json lists them all"
    for rule, count in replay.undetermined.items():
        yield f"{count:>5}x  `{rule}` cannot be replayed: it needs facts that the log does not keep"
    yield f"{len(replay.changes):,} of {replay.events:,} recorded decisions would change."
