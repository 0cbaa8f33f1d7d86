"""Runs child processes, bounded in time and output, from any thread.

`subprocess` costs more to import than a whole hook call may take, so this uses `posix_spawn` where it can.
"""

from __future__ import annotations

import os
import select
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any, NoReturn

NO_TIMEOUT = float("inf")
MAX_OUTPUT = 256 * 1024 * 1024
_CHUNK = 1 << 16
_SIGINT, _SIGKILL, _SIGPIPE, _SIGXFSZ = 2, 9, 13, 25
_IGNORED_BY_PYTHON = (_SIGPIPE, _SIGXFSZ)
_LONGEST_POLL_SECONDS = 3600
_SECONDS_TO_TIDY_UP = 0.25


class ProcessError(Exception):
    """The program could not start, ran out of time or printed too much. The text says which."""


class TimedOut(ProcessError):
    """The program was killed when its time ran out."""


class Finished:
    """A program that ran to its end. `status` is negative when a signal ended it."""

    def __init__(self, status: int, output: bytes, errors: bytes) -> None:
        self.status = status
        self.output = output
        self.errors = errors


def run(
    argv: Sequence[str],
    cwd: str | os.PathLike[str] | None = None,
    *,
    timeout: float = 30.0,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    limit: int = MAX_OUTPUT,
    terminal: bool = False,
) -> Finished:
    """Run `argv`, found on PATH, with no shell. `env` replaces the environment.

    The child leads its own session, with no terminal, and its process group is killed before this raises.
    With `terminal` it stays in our group, so that it can ask for a password, and only the child is killed.
    """
    deadline = time.monotonic() + timeout
    (child_in, feed), (output, child_out), (errors, child_err) = os.pipe(), os.pipe(), os.pipe()
    open_ends = {feed, output, errors}
    pid, interrupted = 0, False
    try:
        pid = _spawn(argv, cwd, env, (child_in, child_out, child_err), terminal)
        printed = _exchange(open_ends, feed, stdin, deadline, limit)
        status = _wait(pid, deadline)
        pid = 0
        return Finished(status, bytes(printed[output]), bytes(printed[errors]))
    except KeyboardInterrupt:
        interrupted = True
        raise
    except TimeoutError:
        raise TimedOut(f"`{argv[0]}` did not finish within {timeout:g} s") from None
    except OverflowError:
        raise ProcessError(f"`{argv[0]}` printed more than {limit} bytes") from None
    except (OSError, ValueError) as error:
        raise ProcessError(f"`{argv[0]}` could not run: {error}") from None
    finally:
        for end in open_ends:
            os.close(end)
        if pid:
            _end(pid if terminal else -pid, interrupted)


def start_attached(argv: Sequence[str], env: Mapping[bytes, bytes], blocked: Iterable[int]) -> int:
    """Start a program with our streams and our terminal, and return its id."""
    return os.posix_spawn(argv[0], list(argv), env, setsigmask=blocked, setsigdef=_IGNORED_BY_PYTHON)


def become(argv: Sequence[str]) -> NoReturn:
    """Replace this process with a program on PATH. Linux only."""
    import signal

    for number in _IGNORED_BY_PYTHON:
        signal.signal(number, signal.SIG_DFL)
    os.execvpe(argv[0], list(argv), given_environment())


def given_environment() -> dict[bytes, bytes]:
    """As it was before Python, which sets a locale where there is none. Linux only."""
    with open("/proc/self/environ", "rb") as file:
        pairs = (entry.partition(b"=") for entry in file.read().split(b"\0"))
    return {name: value for name, _, value in pairs if name}


def _spawn(
    argv: Sequence[str],
    cwd: str | os.PathLike[str] | None,
    env: Mapping[str, str] | None,
    streams: tuple[int, int, int],
    terminal: bool,
) -> int:
    """Closes `streams`."""

    def start(**group: Any) -> int:
        return os.posix_spawnp(
            argv[0],
            list(argv),
            os.environ if env is None else env,
            file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(streams)],
            setsigdef=(_SIGPIPE,),
            **group,
        )

    try:
        if cwd is None or os.path.samefile(cwd, "."):
            return start(setsid=not terminal)
        # `posix_spawn` cannot set the child's folder, and changing our own would disturb other threads.
        from subprocess import Popen

        child = Popen(argv, -1, None, *streams, cwd=cwd, env=env, start_new_session=not terminal)
        child.returncode = 0  # `run` waits for it, so Popen must not.
        return child.pid
    except NotImplementedError:
        return start(setpgroup=0)  # This Python was built on a system too old for `setsid`.
    finally:
        for end in streams:
            os.close(end)


def _exchange(ends: set[int], feed: int, stdin: bytes, deadline: float, limit: int) -> dict[int, bytearray]:
    """Feed and drain the pipes together, so that neither side waits on a full one."""
    printed = {end: bytearray() for end in ends - {feed}}
    unsent = memoryview(stdin)
    os.set_blocking(feed, False)
    poller = select.poll()
    for end in ends:
        poller.register(end, select.POLLOUT if end == feed else select.POLLIN)
    while ends:
        remaining = deadline - time.monotonic()
        if remaining <= 0:
            raise TimeoutError
        for end, _ in poller.poll(min(remaining, _LONGEST_POLL_SECONDS) * 1000):
            if end == feed:
                unsent = _send(feed, unsent)
                more = bool(unsent)
            else:
                chunk = os.read(end, _CHUNK)
                printed[end] += chunk
                more = bool(chunk)
                if len(printed[end]) > limit:
                    raise OverflowError
            if not more:
                poller.unregister(end)
                ends.remove(end)
                os.close(end)
    return printed


def _send(feed: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(feed, unsent[:_CHUNK]) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:
        return unsent[:0]


def _wait(pid: int, deadline: float) -> int:
    pause = 0.00005
    while True:
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause)
        pause = min(pause * 2, 0.01)


def _end(target: int, interrupted: bool) -> None:
    """`target` is a child's id, or the negative of it for the child's whole group."""
    try:
        if interrupted:
            # Ctrl-C does not reach another session, and git needs a moment to remove its lock files.
            _send_signal(target, _SIGINT)
            time.sleep(_SECONDS_TO_TIDY_UP)
    finally:
        _send_signal(target, _SIGKILL)
        os.waitpid(abs(target), 0)


def _send_signal(target: int, number: int) -> None:
    try:
        os.kill(target, number)
    except OSError:
        pass  # macOS refuses to signal a group whose members have all exited.
