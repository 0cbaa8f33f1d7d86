"""`construct approvals`"""

from collections.abc import Iterator

import click

from construct_compiler.cli.output import json_option
from construct_runtime.commands.run_text import run_lines, subject_lines
from construct_runtime.commands.running import carried_out, detach_option, exit_as, respond
from construct_runtime.commands.verbs import row
from construct_runtime.policy import Document
from construct_runtime.wording import one_line

identity = click.argument("approval_id", metavar="ID")
reason_option = click.option("--reason", default="", help="Kept with the run.")


@click.group()
def command() -> None:
    """Answer the runs that wait for a person. For what a hook asked about, see `construct approve`."""


@command.command("list")
@json_option
def list_waiting(as_json: bool) -> None:
    """Show exactly what each waiting run asks."""
    respond(lambda runs: {"approvals": runs.approvals()}, as_json, _lines)


@command.command()
@identity
@reason_option
@detach_option
@json_option
def approve(approval_id: str, reason: str, detach: bool, as_json: bool) -> None:
    """Approve, and carry the run on."""
    exit_as(
        respond(
            lambda runs: carried_out(runs, runs.decide(approval_id, True, reason)),
            as_json,
            run_lines,
            detach=detach,
        )
    )


@command.command()
@identity
@reason_option
@json_option
def reject(approval_id: str, reason: str, as_json: bool) -> None:
    """Reject, which ends the run. What it has changed stays on a branch."""
    respond(lambda runs: carried_out(runs, runs.decide(approval_id, False, reason)), as_json, run_lines)


@command.command()
@identity
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@detach_option
@json_option
def answer(approval_id: str, words: tuple[str, ...], detach: bool, as_json: bool) -> None:
    """Give the advice that a run asked for, and carry it on."""
    text = " ".join(words)
    exit_as(
        respond(
            lambda runs: carried_out(runs, runs.advise(approval_id, text)), as_json, run_lines, detach=detach
        )
    )


def _lines(data: Document) -> Iterator[str]:
    for one in data["approvals"]:
        yield row(one["kind"].title(), one["id"])
        yield row("Run", f"{one['runId']}: {one_line(one['request'], 70)}")
        yield from subject_lines(one)
        yield ""
    if not data["approvals"]:
        yield "No run waits for a person."
