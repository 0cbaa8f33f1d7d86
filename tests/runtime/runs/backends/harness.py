"""Run whole commands offline, with one real host on PATH and a scripted model behind it.

Scripts are by specialist. The model learns who is asking from the worktree that the host names.
"""

import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from tests.support.hosts import Run, tool_path
from tests.support.hosts.dialects import marker, spell
from tests.support.hosts.model import Model, serve
from tests.support.hosts.running import UNSHARE, _can_unshare
from tests.support.hosts.sandbox import TIMEOUT_SECONDS, raise_loopback
from tests.support.hosts.setups import SETUPS
from tests.support.hosts.tools import CHECKOUT, TOOLS, unavailable
from tests.support.repo import CONSTRUCT

WORKTREE = "/WORKTREE"


@dataclass
class Played(Run):
    commands: list

    def seen(self, thread="main"):
        return super().seen(_thread(thread))


def run_construct(repo, host, commands, scripts, **options):
    """Each command is a list of arguments for `construct`."""
    return run_programs(repo, host, [[CONSTRUCT, *arguments] for arguments in commands], scripts, **options)


def run_programs(repo, host, programs, scripts, *, env=None, home=None):
    """`home` adds files to the throw-away home folder."""
    tool_path(host)
    if not _can_unshare():
        unavailable("running a host offline needs Linux network namespaces")
    threads = {"main": []}
    for specialist, steps in scripts.items():
        threads |= spell(host, WORKTREE, steps, _thread(specialist))
    sandbox = subprocess.run(
        [*UNSHARE, sys.executable, "-c", "from tests.runtime.runs.backends.harness import _main; _main()"],
        cwd=CHECKOUT,
        input=pickle.dumps((repo.root, host, programs, threads, env or {}, home or {})),
        capture_output=True,
    )
    assert sandbox.returncode == 0, sandbox.stderr.decode()
    commands, *shown = pickle.loads(sandbox.stdout)
    return Played(commands[-1].returncode, "".join(c.stdout + c.stderr for c in commands), *shown, commands)


def _thread(specialist):
    return specialist.replace("-", "_") if isinstance(specialist, str) else specialist


class _Specialists(Model):
    worktree = re.compile(r"(?:/[\w.-]+)+/construct/worktrees/\w+/[\w-]+/tree\d+")

    def answer(self, body, messages):
        found = self.worktree.search("\n".join(text for _, text in messages))
        if not found:
            return "ok"
        seat = json.loads(Path(found[0] + ".seat", "seat.json").read_text())
        thread = _thread(seat["specialist"])
        self.threads.setdefault(thread, [])
        self.seen.setdefault(thread, [])
        turn = super().answer(body, [("system", marker(thread)), *messages])
        for call in [] if isinstance(turn, str) else turn:
            call.input = json.loads(json.dumps(call.input).replace(WORKTREE, seat["root"]))
        return turn


def _main():
    raise_loopback()
    root, host, programs, threads, extra_env, extra_files = pickle.load(sys.stdin.buffer)
    model = _Specialists(threads)
    _, env, files = SETUPS[host](
        SimpleNamespace(
            prompt="", model=None, project=root, approved=None, allowed_tools="", own_sandbox=False
        ),
        serve(model),
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, temp, tools = (Path(folder, name) for name in ("home", "tmp", "bin"))
        for made in (home, temp, tools):
            made.mkdir()
        for name in (host, "node"):
            (tools / name).symlink_to(TOOLS / "bin" / name)
        files[".gitconfig"] = "[user]\n\tname = Test\n\temail = test@example.com\n"
        for name, text in (files | extra_files).items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        path = os.pathsep.join([str(tools), str(CONSTRUCT.parent), "/usr/bin", "/bin"])
        env |= {"HOME": str(home), "TMPDIR": str(temp), "PATH": path, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        options = {
            "cwd": root,
            "env": env | extra_env,
            "stdin": subprocess.DEVNULL,
            "timeout": TIMEOUT_SECONDS,
        }
        commands = [subprocess.run(argv, capture_output=True, text=True, **options) for argv in programs]
    pickle.dump((commands, model.results, model.seen, model.tools), sys.stdout.buffer)
