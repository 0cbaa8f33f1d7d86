"""`construct approve`."""

import sys

import click

from construct_evaluator.state.approve import run


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(identity: str | None, as_json: bool) -> None:
    """Let one action through that the policy asked about on a host that cannot ask.

    The agent may then do exactly that action once, within the hour. Without an ID, lists what waits.
    """
    sys.exit(run(identity, as_json))
