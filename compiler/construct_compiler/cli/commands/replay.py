import json
import sys
from collections import Counter
from itertools import islice

import click

from construct_compiler.compile import compile_project
from construct_compiler.project import find_project
from construct_compiler.replay import Replayer
from construct_compiler.report.audit_wording import summary
from construct_evaluator.redaction import printable
from construct_evaluator.state.audit import AuditLog

_MAX_LINES = 200


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1), help="Replay only the last N records.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(limit: int | None, as_json: bool) -> None:
    """Judge the audit log's events under the working policy, and list the decisions that would change.

    Exits 1 if there are any.
    """
    project = find_project()
    log = AuditLog(str(project.root))
    records = list(islice(log.records(newest_first=True), limit))[::-1] if limit else log.records()
    replay = Replayer(compile_project(project).checked()).run(records)
    changes = [
        {
            **{name: change["record"][name] for name in ("seq", "time", "host", "agent")},
            "action": summary(change["record"]),
            **{name: change[name] for name in ("before", "after", "rules")},
        }
        for change in replay.changes
    ]
    if as_json:
        click.echo(
            json.dumps(
                {"events": replay.events, "changes": changes, "undetermined": replay.undetermined}, indent=2
            )
        )
    else:
        lines = Counter(
            f"{one['before']} -> {one['after']}  {one['agent'] or 'main'}: "
            f"{one['action'][:100]}  ({', '.join(one['rules'])})"
            for one in changes
        )
        for line, count in lines.most_common(_MAX_LINES):
            click.echo(printable(f"{count:>5}x  {line}"))
        for rule, count in replay.undetermined.items():
            click.echo(f"{count:>5}x  `{rule}` cannot be replayed: it needs facts that the log does not keep")
        click.echo(f"{len(changes):,} of {replay.events:,} recorded decisions would change.")
    sys.exit(1 if changes else 0)
