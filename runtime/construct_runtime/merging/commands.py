"""Programs that run in a worktree: bounded in time, open to cancelling, and leaving nothing running."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO

from construct_runtime.merging import keeper
from construct_runtime.merging.workspace import Tree, Workspace
from construct_runtime.redaction import scrub

DEFAULT_SECONDS = 1800
_POLL_SECONDS = 0.5
_KEPT_CHARACTERS = 8000
_MAX_OUTPUT_BYTES = 1 << 30


@dataclass(frozen=True)
class Check:
    """`status` is None when it was stopped. `network` is "blocked", or "open" where it could not be."""

    name: str
    passed: bool
    status: int | None
    output: str
    network: str


@dataclass(frozen=True)
class Ending:
    """`stopped` is "", or why we ended the program: "timeout", "cancelled" or "too-much-output"."""

    status: int
    stopped: str
    offline: bool


def never() -> bool:
    return False


def python_module(name: str) -> list[str]:
    """Runs one of our modules, with nothing in the worktree able to take its place."""
    return [sys.executable, "-E", "-P", "-m", name]


def run_command(
    workspace: Workspace,
    commit: str,
    command: str,
    *,
    timeout: float = DEFAULT_SECONDS,
    cancelled: Callable[[], bool] = never,
) -> Check:
    """Run a shell command on a commit, without network or credentials. What it writes is dropped."""
    with workspace.tree(commit) as tree:
        return check(tree, command, ["/bin/sh", "-c", command], timeout, cancelled)


def check(
    tree: Tree, name: str, argv: Sequence[str], timeout: float, cancelled: Callable[[], bool], stdin: str = ""
) -> Check:
    env = tree.environment(credentials=False)
    with tempfile.TemporaryFile() as output:
        ending = supervise(tree, argv, env, stdin, (output, output), timeout, cancelled, offline=True)
        text = tail(output)
    if ending.stopped:
        text += f"\n[stopped: {ending.stopped}]"
    status = None if ending.stopped else ending.status
    return Check(name, status == 0, status, text.strip(), "blocked" if ending.offline else "open")


def supervise(
    tree: Tree,
    argv: Sequence[str],
    env: Mapping[str, str],
    stdin: str,
    outputs: tuple[IO[bytes], IO[bytes]],
    timeout: float,
    cancelled: Callable[[], bool],
    *,
    offline: bool = False,
) -> Ending:
    ours, theirs = socket.socketpair()
    with ours, tempfile.TemporaryFile() as given:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        options = [str(theirs.fileno()), "offline" if offline else "online"]
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", keeper.__file__, *options, *argv],
                cwd=tree.root,
                env=env,
                stdin=given,
                stdout=outputs[0],
                stderr=outputs[1],
                # The keeper holds the lock too, so the worktree stays taken until the program is gone.
                pass_fds=(theirs.fileno(), tree.lock),
                start_new_session=True,
            )
        try:
            stopped = _watch(process, outputs, time.monotonic() + timeout, cancelled)
        finally:
            ours.shutdown(socket.SHUT_WR)
            process.wait()
        return Ending(process.returncode, stopped, ours.recv(len(keeper.BLOCKED)) == keeper.BLOCKED)


def tail(output: IO[bytes]) -> str:
    """The end of what was printed. More is scrubbed than kept, so that the cut splits no secret."""
    output.seek(max(0, output.seek(0, os.SEEK_END) - 8 * _KEPT_CHARACTERS))
    return scrub(output.read().decode(errors="replace"))[-_KEPT_CHARACTERS:].replace("\0", "")


def _watch(
    process: subprocess.Popen[bytes],
    outputs: Sequence[IO[bytes]],
    deadline: float,
    cancelled: Callable[[], bool],
) -> str:
    while True:
        try:
            process.wait(_POLL_SECONDS)
            return ""
        except subprocess.TimeoutExpired:
            if cancelled():
                return "cancelled"
            if time.monotonic() > deadline:
                return "timeout"
            if any(os.fstat(output.fileno()).st_size > _MAX_OUTPUT_BYTES for output in outputs):
                return "too-much-output"
