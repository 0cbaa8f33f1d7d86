"""`construct check` is the evaluator's own, so that a fresh clone has the very same command."""

import re

import click
from click.shell_completion import CompletionItem

from construct_evaluator.git.check import main, parser


class _Check(click.Command):
    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        options = re.findall(r"--\w+", parser().format_usage())
        return [CompletionItem(option) for option in options if option.startswith(incomplete)]


@click.command(cls=_Check, add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Enforce the policy on a git change."""
    raise SystemExit(main(list(arguments)))
