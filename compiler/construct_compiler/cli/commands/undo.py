"""`construct undo`."""

import sys

import click

from construct_compiler.cli.output import json_option
from construct_evaluator.state.undo import run


@click.command()
@click.argument("identity", metavar="[ID]", required=False)
@click.option("--last", is_flag=True, help="Take back the newest loss.")
@click.option("--forget", metavar="ID", help="Erase a checkpoint.")
@json_option
def command(identity: str | None, last: bool, forget: str | None, as_json: bool) -> None:
    """Take back what an agent deleted, discarded or overwrote.

    Without an ID, lists the checkpoints. What a restore overwrites is kept first, so it can be undone too.
    """
    sys.exit(run(identity, last, forget, as_json))
