"""Start a host in its sandbox and report what the model saw."""

import functools
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.hosts.dialects import marker, spell
from tests.support.hosts.tools import CHECKOUT, TOOLS, tool_path, unavailable

UNSHARE = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--net"]


@dataclass
class Job:
    host: str
    project: Path
    cwd: Path
    threads: dict
    prompt: str
    model: str | None
    args: list
    env: dict
    tools: Path
    path: str
    approved: dict | None = None
    reply: str | None = None
    allowed_tools: str = ""
    own_sandbox: bool = False


@dataclass
class Run:
    """A thread is "main", or the `Dispatch` step that started a subagent."""

    exit_code: int
    output: str
    _results: dict
    _seen: dict
    _tools: dict

    def played(self, step):
        return step.id in self._results

    def result(self, step):
        """The text that the model got back for a step."""
        assert self.played(step), f"no result for {step}; the host printed:\n{self.output}"
        return self._results[step.id]

    def seen(self, thread="main"):
        """Everything that the model was shown, tool descriptions included."""
        return "\n".join(self._seen[getattr(thread, "id", thread)])

    def tools(self, thread="main"):
        return self._tools[getattr(thread, "id", thread)]


def run_host(
    host,
    project,
    steps,
    *,
    cwd=".",
    prompt="go",
    model=None,
    args=(),
    env=None,
    approved=None,
    reply=None,
    allowed_tools="Bash,Monitor",
    own_sandbox=False,
):
    """`approved` is for Codex: the hash approved for each hook. Trust is then not waived.
    With `own_sandbox`, its settings choose its sandbox.

    `reply` is a regular expression. What it finds in the tools' results is the session's second prompt.
    """
    tool_path(host)
    project = Path(project).resolve()
    threads = spell(host, project, steps)
    prompt = prompt if prompt.startswith("/") else f"{prompt} {marker('main')}"
    job = Job(
        host,
        project,
        project / cwd,
        threads,
        prompt,
        model,
        list(args),
        env or {},
        TOOLS,
        search_path(),
        approved,
        reply,
        allowed_tools,
        own_sandbox,
    )
    sandbox = subprocess.run(
        offline(sys.executable, "-m", "tests.support.hosts.sandbox"),
        cwd=CHECKOUT,
        input=pickle.dumps(job),
        capture_output=True,
    )
    assert sandbox.returncode == 0, sandbox.stderr.decode()
    run = pickle.loads(sandbox.stdout)
    assert run.seen(), f"{host} never reached the model:\n{run.output}"
    return run


def offline(*command):
    """The command, in a network namespace of its own."""
    if not _can_unshare():
        unavailable("running a host offline needs Linux network namespaces")
    return [*UNSHARE, *command]


def search_path():
    node = Path(shutil.which("node") or "/usr/bin/node").parent
    return f"{TOOLS / 'bin'}:/usr/local/bin:/usr/bin:/bin:{node}:{Path(sys.executable).resolve().parent}"


@functools.cache
def _can_unshare():
    return shutil.which("unshare") and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
