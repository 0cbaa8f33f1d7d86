"""`construct orchestrate`"""

from collections.abc import Callable, Iterator
from textwrap import shorten
from typing import Any

import click

from construct_runtime.commands.running import (
    carried_out,
    detach_option,
    followed,
    json_option,
    present,
    respond,
    run_lines,
    with_outputs,
)
from construct_runtime.commands.verbs import Renderer, option_for, value_of
from construct_runtime.policy import Document, LivePolicy
from construct_runtime.runs.errors import refusal
from construct_runtime.runs.requests import REQUEST_FIELDS
from construct_runtime.service.client import URL_VARIABLE, remote_runs

_OPTIONS = [field for field in REQUEST_FIELDS if field.name != "request"]
remote_option = click.option("--remote", is_flag=True, help=f"Ask the service at {URL_VARIABLE}.")


@click.group()
def command() -> None:
    """Take a request through specialists, checks and approval, durably."""


def _remotely(act: Callable[[Any], Document], as_json: bool, render: Renderer, judge: bool = False) -> None:
    def ask(policy: LivePolicy) -> Document:
        service = remote_runs()
        if service is None:
            raise refusal("no-service", f"`--remote` needs {URL_VARIABLE}", "set it to the service's address")
        return act(service)

    present(ask, as_json, render, judge)


@command.command(params=[option_for(field) for field in _OPTIONS])
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@detach_option
@remote_option
@json_option
def run(words: tuple[str, ...], detach: bool, remote: bool, as_json: bool, **options: Any) -> None:
    """Start a run, and follow it until it ends or needs a person. Exits 1 if it fails."""
    request = {field.name: value_of(field, options[field.spelt("_")]) for field in _OPTIONS}
    request["request"] = " ".join(words)

    def start(runs: Any) -> Document:
        started: Document = runs.start(request, "cli")
        return started if detach else followed(runs, started)

    if remote:
        _remotely(start, as_json, with_outputs, judge=True)
    else:
        respond(start, as_json, with_outputs, detach, judge=True)


@command.command()
@click.argument("run_id", metavar="ID")
@click.option("--outputs", is_flag=True, help="Show what each task produced.")
@remote_option
@json_option
def status(run_id: str, outputs: bool, remote: bool, as_json: bool) -> None:
    """Show a run and its tasks."""
    ask = _remotely if remote else respond
    ask(lambda runs: runs.status(run_id), as_json, with_outputs if outputs else run_lines)


@command.command("list")
@click.option("-n", "--limit", type=click.IntRange(1), default=20, show_default=True, help="How many.")
@remote_option
@json_option
def list_runs(limit: int, remote: bool, as_json: bool) -> None:
    """List recent runs, newest first."""
    ask = _remotely if remote else respond
    ask(lambda runs: {"runs": runs.list(limit)}, as_json, _list_lines)


@command.command()
@click.argument("run_id", metavar="ID")
@detach_option
@json_option
def resume(run_id: str, detach: bool, as_json: bool) -> None:
    """Carry on a run that was interrupted. No finished task is done again."""
    respond(lambda runs: carried_out(runs, runs.resume(run_id)), as_json, with_outputs, detach, judge=True)


@command.command()
@click.argument("run_id", metavar="ID")
@remote_option
@json_option
def cancel(run_id: str, remote: bool, as_json: bool) -> None:
    """Stop a run. What it has changed stays on a branch."""
    if remote:
        _remotely(lambda runs: runs.cancel(run_id), as_json, run_lines)
    else:
        respond(lambda runs: carried_out(runs, runs.cancel(run_id)), as_json, run_lines)


def _list_lines(data: Document) -> Iterator[str]:
    for one in data["runs"]:
        request = shorten(one["request"], 60, placeholder="...")
        yield f"{one['runId']:<24}  {one['createdAt']}  {one['status']:<23}  {request}"
    if not data["runs"]:
        yield "There is no run yet."
