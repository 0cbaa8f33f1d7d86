"""Where `construct` starts. `exec` skips `main.py`, whose imports would take longer than confining does."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["exec"] and sys.getfilesystemencoding() == "utf-8":
        from construct_evaluator.confine.command import main as run_confined

        sys.exit(run_confined(sys.argv[2:]))
    from construct_compiler.cli.main import main as run_command

    run_command()
