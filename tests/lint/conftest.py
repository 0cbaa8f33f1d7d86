import json

import pytest
from click.testing import CliRunner

from construct_compiler.cli.commands.lint import command


@pytest.fixture
def lint(repo, monkeypatch):
    """Writes files, runs `construct lint` in this process, and gives its diagnostics."""
    monkeypatch.chdir(repo.root)
    for name in ("gc.disable", "gc.freeze"):
        monkeypatch.setattr(name, lambda: None)

    def run(files=None, *arguments):
        for path, content in (files or {}).items():
            repo.write(path, content)
        result = CliRunner().invoke(command, ["--json", *arguments], catch_exceptions=False)
        return json.loads(result.stdout)["diagnostics"]

    return run
