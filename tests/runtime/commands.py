"""The runtime's commands without a process of their own, for tests that are not about the process."""

import signal
from contextlib import chdir

from click.testing import CliRunner

from construct_compiler.cli.main import cli


def in_process(project, *arguments, expect=0, input=None):
    """What the command printed."""
    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        with chdir(project.root):
            done = CliRunner().invoke(cli, list(map(str, arguments)), input, catch_exceptions=False)
    finally:
        signal.signal(signal.SIGTERM, on_termination)
    assert done.exit_code == expect, done.output
    return done.output
