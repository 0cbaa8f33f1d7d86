"""`construct check` is the evaluator's own, so that a fresh clone has the very same command."""

import click

from construct_evaluator.git.check import main


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Enforce the policy on a git change."""
    raise SystemExit(main(list(arguments)))
