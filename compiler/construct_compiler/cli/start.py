"""Where `construct` starts. `exec` skips `main.py`, whose imports would take longer than confining does."""

import gc
import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["exec"] and sys.getfilesystemencoding() == "utf-8":
        _exec(sys.argv[2:])
    from construct_compiler.cli.main import main as run_command

    run_command()


def _exec(arguments: list[str]) -> None:
    """As the launcher does it: with no garbage collection, and no tidying up at the end."""
    gc.disable()
    from construct_evaluator.confine.command import main as run_confined

    try:
        status = run_confined(arguments)
    except SystemExit:  # The supervisor, which is a fork, leaves this way.
        status = 0
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
