"""`construct approve`."""

import sys

import click

from construct_compiler.cli.output import json_option
from construct_evaluator.state.approve import run


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@json_option
def command(identity: str | None, as_json: bool) -> None:
    """Let one action through that the policy asked about on a host that cannot ask.

    The agent may then do exactly that action once, within the hour. Without an ID, lists what waits.
    """
    sys.exit(run(identity, as_json))
