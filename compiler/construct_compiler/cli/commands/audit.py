"""`construct audit log`, `construct audit export` and `construct audit verify`."""

import json
import os
import sys
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import click

from construct_compiler.authoring.audit_summary import summary
from construct_compiler.base.project import find_project
from construct_compiler.cli.output import json_option
from construct_compiler.output.doctor.probe import is_probe
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.model.verdicts import VERDICTS
from construct_evaluator.state.audit.log import AuditLog
from construct_evaluator.state.chain.verifying import verify
from construct_evaluator.system.plurals import counted

_COLOURS = {"deny": "red", "ask": "yellow", "warn": "yellow", "granted": "green"}
_SUMMARY_WIDTH = 100
_FAULTS_SHOWN = 20


@click.group()
def command() -> None:
    """Read, verify or export the log of decisions."""


@command.command("log")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(0),
    help="Show the last N records; 0 for all.  [default: 50; all in JSON]",
)
@click.option("--verdict", "verdicts", type=click.Choice(VERDICTS), multiple=True, help="Only this verdict.")
@click.option("--rule", help="Only where this gate, fence or contract spoke.")
@click.option("--agent", help="Only this specialist, or `main`.")
@click.option("--session", help="Only sessions whose id starts so.")
@click.option("--violations", is_flag=True, help="Only contract violations.")
@click.option("--json", "as_json", is_flag=True, help="Print the records as a JSON array.")
def show(
    limit: int | None,
    verdicts: tuple[str, ...],
    rule: str | None,
    agent: str | None,
    session: str | None,
    violations: bool,
    as_json: bool,
) -> None:
    """Show recorded decisions, oldest first.

    The test calls of `construct doctor` are left out; `--session construct-doctor` shows them.
    """

    def wanted(record: dict[str, Any]) -> bool:
        findings = record.get("findings", [])
        return (
            (not verdicts or record.get("verdict") in verdicts)
            and (not rule or any(finding["rule"] == rule for finding in findings))
            and (not agent or (record.get("agent") or "main").lower() == agent.lower())
            and (record.get("session", "").startswith(session) if session else not is_probe(record))
            and (not violations or any(finding["kind"] == "contract" for finding in findings))
        )

    if limit is None:
        limit = 0 if as_json else 50
    log = AuditLog(str(find_project().root))
    if limit:
        records = iter(list(islice(filter(wanted, log.records(newest_first=True)), limit))[::-1])
    else:
        records = filter(wanted, log.records())
    if as_json:
        _print_array(records)
    elif not sum(_print_record(record) for record in records):
        click.echo("No decision matches." if any(log.records()) else "No decision has been recorded yet.")


@command.command("verify")
@json_option
def check(as_json: bool) -> None:
    """Check that no record was edited, removed or reordered. Exits 1 if one was."""
    result = verify(AuditLog(str(find_project().root)))
    faults = [(os.path.relpath(fault.path), fault.line, fault.message) for fault in result.faults]
    if as_json:
        listed = [dict(zip(("path", "line", "message"), fault, strict=True)) for fault in faults]
        document = {"ok": not faults, "records": result.records, "hash": result.hash, "faults": listed}
        click.echo(json.dumps(document))
    elif faults:
        for path, line, message in faults[:_FAULTS_SHOWN]:
            click.echo(f"{path}:{line}: {message}" if line else f"{path}: {message}")
        click.echo(f"The audit log is broken in {counted(len(faults), 'place')}.")
    elif result.records:
        click.echo(f"The audit log is whole: {counted(result.records, 'record')}, ending in {result.hash}")
    else:
        click.echo("No decision has been recorded yet.")
    sys.exit(1 if faults else 0)


@command.command("export")
@click.option(
    "--format",
    "form",
    type=click.Choice(("jsonl", "otlp")),
    default="jsonl",
    show_default=True,
    help="JSON Lines, or OpenTelemetry logs as OTLP/JSON.",
)
@click.option(
    "--since", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Only from this day on, in UTC."
)
@click.option(
    "--actions", is_flag=True, help="Add the command or path that a rule spoke of, with secrets hidden."
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def export(form: str, since: datetime | None, actions: bool, output: Path | None) -> None:
    """Print which rules spoke and what came of it, for `construct report` or a log collector.

    It has no command, path, prompt, file content or user's name.
    """
    from construct_compiler.authoring.report.exports import exported
    from construct_compiler.authoring.report.otlp import as_requests
    from construct_compiler.base.files.writing import write_file
    from construct_evaluator.state.folder.location import load_bundle

    root, start = str(find_project().root), since.date().isoformat() if since else ""
    records = (record for record in AuditLog(root).records() if record.get("time", "") >= start)
    events = exported(records, load_bundle(root).redactor() if actions else None)
    encode = json.JSONEncoder(separators=(",", ":")).encode
    lines = (encode(one) + "\n" for one in (as_requests(events) if form == "otlp" else events))
    if output:
        write_file(output.resolve(), "".join(lines).encode())
    else:
        sys.stdout.writelines(lines)


def _print_array(records: Iterator[dict[str, Any]]) -> None:
    sys.stdout.write("[")
    for index, record in enumerate(records):
        sys.stdout.write(("," if index else "") + "\n" + json.dumps(record))
    sys.stdout.write("\n]\n")


def _print_record(record: dict[str, Any]) -> bool:
    approval = record.get("approval")
    if approval:
        verdict, who, what = "granted", record["user"], f"approval {approval['id']}: {approval['action']}"
    else:
        verdict, who, what = record.get("verdict", "?"), record.get("agent") or "main", summary(record)
        verdict = "granted" if "approved" in record else verdict
    line = printable(f"{who}  {what if len(what) <= _SUMMARY_WIDTH else what[:_SUMMARY_WIDTH] + '...'}")
    styled = click.style(verdict.ljust(7), fg=_COLOURS.get(verdict))
    click.echo(f"{record['seq']:>6}  {record.get('time', '')[:19]}Z  {styled} {line}")
    for reason in dict.fromkeys(map(_reason, record.get("findings", []))):
        click.echo(" " * 8 + printable(reason))
    return True


def _reason(finding: dict[str, Any]) -> str:
    blocked = "BLOCKED_CONTRACT " if finding["kind"] == "contract" and finding["verdict"] == "deny" else ""
    text = f"{blocked}{finding['kind']} {finding['rule']}: {finding.get('message', '')}"
    if finding.get("withheld"):
        text += f" [{finding['withheld']} withheld{': ' + finding['waiver'] if 'waiver' in finding else ''}]"
    return text + (f" ({finding['action']})" if finding.get("action") else "")
