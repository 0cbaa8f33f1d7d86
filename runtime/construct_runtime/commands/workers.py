"""`construct workers`"""

from collections.abc import Iterator

import click

from construct_compiler.cli.output import json_option
from construct_runtime.commands.running import respond
from construct_runtime.policy import Document


@click.group()
def command() -> None:
    """See who carries out queued runs."""


@command.command("list")
@json_option
def list_workers(as_json: bool) -> None:
    """List the workers, and count the runs that wait for one."""
    respond(lambda runs: runs.workers(), as_json, _lines)


def _lines(data: Document) -> Iterator[str]:
    for one in data["workers"]:
        yield "{status:<7} {host}, process {pid}, since {startedAt}: {running} running".format(**one)
    if not data["workers"]:
        yield "There is no worker. Start one with `construct worker`."
    yield f"{data['queued']} queued, in {data['store']}."
