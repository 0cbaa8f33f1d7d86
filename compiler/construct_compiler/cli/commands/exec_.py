"""`construct exec` for help and completion. `start.py` goes straight to the evaluator's own command."""

import click

from construct_evaluator.confine.command import main


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--as", "agent", metavar="ID", help="Also hold it to this specialist's fences.")
@click.argument("words", metavar="-- COMMAND...", nargs=-1, type=click.UNPROCESSED)
def command(agent: str | None, words: tuple[str, ...]) -> None:
    """Run a command so that the kernel holds it to the policy.

    Exits with the command's status: 125 if it cannot be confined, and 127 if it is not found.
    """
    options = [] if agent is None else ["--as", agent]
    raise SystemExit(main([*options, "--", *words]))
