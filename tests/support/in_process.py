"""The `construct` command run in the test's own process, which saves loading it for every call."""

import contextlib
import subprocess
from unittest import mock

import click
from click.testing import CliRunner

from construct_compiler.cli.main import main
from tests.support.repo import Repo


class InProcessRepo(Repo):
    def construct(self, *arguments, expect=0, cwd=".", **options):
        """A call with options for a process, such as `env` or `stdin`, still gets one."""
        if options:
            return super().construct(*arguments, expect=expect, cwd=cwd, **options)
        argv = ["construct", *map(str, arguments)]
        with contextlib.chdir(self.root / cwd), mock.patch("sys.argv", argv):
            result = CliRunner().invoke(click.Command("main", callback=main), catch_exceptions=False)
        assert expect in (None, result.exit_code), f"exit {result.exit_code}\n{result.output}"
        return subprocess.CompletedProcess(argv, result.exit_code, result.stdout, result.stderr)
