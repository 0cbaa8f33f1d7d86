"""Programs that run in a worktree: bounded in time, open to cancelling, and leaving nothing running."""

import json
import os
import socket
import subprocess  # noqa: TID251  The keeper is watched while it runs, and is handed open files.
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import IO

from construct_runtime.core.errors import refusal
from construct_runtime.core.redaction import scrub
from construct_runtime.subsystems.runs.merging import keeper
from construct_runtime.subsystems.runs.merging.checkouts import Checkouts
from construct_runtime.subsystems.runs.merging.confining import CONFINING_NEEDS, Confinement
from construct_runtime.subsystems.runs.merging.stale_code import require_the_runs_code
from construct_runtime.subsystems.runs.merging.stand_ins import Mount, lend_node_packages, mounts_over
from construct_runtime.subsystems.runs.merging.tree import Tree
from construct_runtime.subsystems.runs.merging.workspace import Workspace
from construct_runtime.subsystems.runs.sealed import Sealed

_POLL_SECONDS = 0.5
_KEPT_CHARACTERS = 8000
_MAX_OUTPUT_BYTES = 1 << 30


@dataclass(frozen=True)
class Limits:
    """A program is stopped when its time is up, or as soon as `cancelled` says so."""

    seconds: float = 1800
    cancelled: Callable[[], bool] = lambda: False


@dataclass(frozen=True)
class Check:
    """`status` is None when it was stopped. `network` is "blocked", or "open" where it could not be.

    `unconfined` says why the kernel did not hold a command to the policy.
    """

    name: str
    passed: bool
    status: int | None
    output: str
    network: str
    unconfined: str = ""


@dataclass(frozen=True)
class Ending:
    """`stopped` is "", or why we ended the program: "timeout", "cancelled" or "too-much-output"."""

    status: int
    stopped: str
    offline: bool


def run_command(
    workspace: Workspace,
    commit: str,
    command: str,
    limits: Limits | None = None,
    policy: Sealed | None = None,
) -> Check:
    """Run a shell command on a commit, without network or credentials. What it writes is dropped."""
    with workspace.tree(commit) as tree:
        return check_command(tree, command, limits or Limits(), policy)


def check_command(tree: Tree, command: str, limits: Limits, policy: Sealed | None = None) -> Check:
    """A flow's command. It sees the worktree's code wherever the user's set-up points, or is refused.

    With a policy, it is confined as the main agent is.
    """
    environment = tree.environment(credentials=False)
    checkouts = Checkouts(tree, environment)
    require_the_runs_code(checkouts, command, environment, is_hidden=can_mount())
    lend_node_packages(checkouts, afresh=True)
    mounts = mounts_over(checkouts) if can_mount() else []
    argv = ["/bin/sh", "-c", command]
    unconfined = ""
    if policy:
        confinement = Confinement.for_commands(policy, tree)
        if confinement.refusal:
            raise refusal(
                "cannot-confine", f"`{command}` was not run: {confinement.refusal}", CONFINING_NEEDS
            )
        argv, unconfined = confinement.around(argv), confinement.why_not
    done = check(tree, command, argv, limits, env=checkouts.redirected(), mounts=mounts)
    return replace(done, unconfined=unconfined)


@cache
def can_mount() -> bool:
    """Whether this system lets a program have mounts of its own."""
    if sys.platform != "linux":
        return False
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryDirectory() as folder:
        argv = _under_keeper(theirs, True, [(folder, folder)], ["/bin/sh", "-c", ":"])
        return subprocess.run(argv, pass_fds=[theirs.fileno()], capture_output=True).returncode == 0


def _under_keeper(
    run: socket.socket, offline: bool, mounts: Sequence[Mount], argv: Sequence[str]
) -> list[str]:
    options = [str(run.fileno()), "offline" if offline else "online", json.dumps(mounts)]
    return [sys.executable, "-I", "-S", keeper.__file__, *options, *argv]


def check(
    tree: Tree,
    name: str,
    argv: Sequence[str],
    limits: Limits,
    stdin: str = "",
    *,
    env: Mapping[str, str] | None = None,
    mounts: Sequence[Mount] = (),
) -> Check:
    env = env or tree.environment(credentials=False)
    with tempfile.TemporaryFile() as output:
        ending = supervise(tree, argv, env, stdin, (output, output), limits, offline=True, mounts=mounts)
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
    limits: Limits,
    *,
    offline: bool = False,
    mounts: Sequence[Mount] = (),
) -> Ending:
    ours, theirs = socket.socketpair()
    with ours, tempfile.TemporaryFile() as given:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        with theirs:
            process = subprocess.Popen(
                _under_keeper(theirs, offline, mounts, argv),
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
            stopped = _watch(process, outputs, limits)
        finally:
            ours.shutdown(socket.SHUT_WR)
            process.wait()
        return Ending(process.returncode, stopped, ours.recv(len(keeper.BLOCKED)) == keeper.BLOCKED)


def tail(output: IO[bytes]) -> str:
    """The end of what was printed. More is scrubbed than kept, so that the cut splits no secret."""
    output.seek(max(0, output.seek(0, os.SEEK_END) - 8 * _KEPT_CHARACTERS))
    return scrub(output.read().decode(errors="replace"))[-_KEPT_CHARACTERS:].replace("\0", "")


def _watch(process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]], limits: Limits) -> str:
    """Waits until the program ends, or gives the reason for which it must be stopped."""
    deadline = time.monotonic() + limits.seconds
    while True:
        try:
            process.wait(_POLL_SECONDS)
            return ""
        except subprocess.TimeoutExpired:
            if limits.cancelled():
                return "cancelled"
            if time.monotonic() > deadline:
                return "timeout"
            if any(os.fstat(output.fileno()).st_size > _MAX_OUTPUT_BYTES for output in outputs):
                return "too-much-output"
