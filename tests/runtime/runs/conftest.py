import os
import shutil

import pytest

from construct_compiler.base.project import Project
from construct_runtime.subsystems.runs.local import Runs
from tests.runtime.runs.support import Model, postgres_programs, postgres_server
from tests.support.hosts.tools import unavailable
from tests.support.in_process import InProcessRepo
from tests.support.template import committed_project

POLICY = """
contract writer-to-editor from writer to editor {
  output { status: "DONE" | "BLOCKED" | "NEEDS_MAIN_INPUT"  title: string  files?: [path] }
  ensure real "Every file named was really changed." { all(f in output.files: changed(f)) }
}

contract verdicts from editor, lawyer, critic to writer {
  output { verdict: "YES" | "NO" }
}

flow draft {
  step write { by writer }
  step edit { by editor  expect output.verdict == "YES"  repair write  rounds 1 }
}

flow signed {
  step write { by writer }
  step sign { approve "Publish it?" }
  step announce { by helper }
}

flow pair {
  step first { by helper }
  step second { by checker }
}
"""
ROLES = ("writer", "editor", "lawyer", "critic", "helper", "checker")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """Replaces the fixture above: these tests play a person, with no database, provider or collector set."""
    for name in list(os.environ):
        if (
            name.startswith(("OTEL_", "OPENCODE", "CODEX", "DBOS"))
            or name.endswith("_API_KEY")
            or (name.startswith("CONSTRUCT_") and not name.startswith("CONSTRUCT_TEST_"))
        ):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    specialist = "---\nname: {0}\ndescription: Use for the work of the {0}.\n---\nYou are the {0}.\n"
    files = {
        ".construct/org/policy/team.cx": POLICY,
        **{f".construct/org/specialists/{name}.md": specialist.format(name) for name in ROLES},
        "src/app.py": "one = 1\n",
    }
    return committed_project(tmp_path_factory, files, "--hosts", "claude")


@pytest.fixture
def project(template, tmp_path):
    """A synced, committed project with the default profile and six specialists of its own."""
    return InProcessRepo(shutil.copytree(template, tmp_path.resolve() / "repo", symlinks=True))


@pytest.fixture
def broken_bubblewrap(tmp_path, monkeypatch):
    """Call it, and the machine can no longer confine."""
    program = tmp_path / "bin/bwrap"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    return lambda: monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")


@pytest.fixture
def runs(project):
    with Runs(Project(project.root)) as runs:
        yield runs


@pytest.fixture
def model(monkeypatch):
    with Model() as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        yield model


@pytest.fixture
def play(project, runs, model):
    """Run a flow, by name or by its body, until it ends or parks."""

    def play(flow, backend="provider", **request):
        if "{" in flow:
            project.write(".construct/org/policy/trial.cx", f"flow trial {{ {flow} }}")
            flow = "trial"
        started = runs.start(
            {"request": "Write a note", "flow": flow, "workerBackend": backend, **request}, "mcp"
        )
        return runs.wait(started["runId"])

    return play


@pytest.fixture(scope="session")
def postgres():
    programs = postgres_programs()
    if programs is None:
        unavailable("Postgres's server programs are not installed")
    with postgres_server(programs) as server:
        yield server
