"""Starts the command under bubblewrap and the supervisor, passes signals on, and waits for its end."""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]  # `signal` would load `enum`.
import os

from construct_evaluator.confine.judging.places import find_program
from construct_evaluator.confine.kernel.listener import CannotConfine, start_filtered
from construct_evaluator.confine.kernel.mounts import bubblewrap_options
from construct_evaluator.confine.supervisor import ENDED, Supervisor
from construct_evaluator.system import jsonio
from construct_evaluator.system.processes import given_environment, start_attached

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.confine.judging.actor import Confinement

_PASSED_ON = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGWINCH")
# The terminal's signals reach the whole job, so the command has them already.
_FROM_THE_KERNEL = 0x80


def run_confined(confinement: Confinement, command: list[str], mark: str) -> int:
    """The command's status, negative if a signal ended it. Raises CannotConfine.

    The supervisor is a fork, which leaves through here by SystemExit.
    """
    bubblewrap = find_program("bwrap")
    if not bubblewrap:
        raise CannotConfine("bubblewrap is not installed. Install the package `bubblewrap`")
    awaited = {signal.SIGCHLD, *(getattr(signal, name) for name in _PASSED_ON)}
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    progress, told = os.pipe()
    os.set_inheritable(told, True)
    options = bubblewrap_options(confinement.mounts(), not confinement.against_network, mark)
    argv = [bubblewrap, *options, "--json-status-fd", str(told), "--chdir", os.getcwd(), "--", *command]
    reads = bool(confinement.held.rules_on("read"))
    environment = given_environment()
    outer, listener = start_filtered(lambda: start_attached(argv, environment, blocked), reads)
    os.close(told)

    (news, tell), (replies, reply) = os.pipe(), os.pipe()
    supervisor = os.fork()
    for end in (listener, news, reply) if supervisor else (tell, replies, progress):
        os.close(end)
    if not supervisor:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        Supervisor(confinement, listener, bubblewrap).serve(news, reply)
        raise SystemExit(0)

    with open(progress, "rb") as lines:
        inner = jsonio.loads(lines.readline().decode() or "{}").get("child-pid", outer)
        _tell(tell, str(inner).encode())
        status, is_the_commands = _wait(outer, inner, awaited)
        # bubblewrap reports an exit code only if it got as far as the command.
        has_run = is_the_commands or b"exit-code" in lines.readline()
    _tell(tell, ENDED)
    if not os.read(replies, 1):
        _reap(supervisor, 0)
    if not has_run:
        raise CannotConfine("bubblewrap could not start it. It needs user namespaces, which may be off here")
    return status


def end_by_signal(number: int) -> int:
    """End as the command did: a shell stops its loop only for a child that Ctrl-C really killed."""
    from resource import RLIMIT_CORE, setrlimit

    setrlimit(RLIMIT_CORE, (0, 0))
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {number})
    os.kill(os.getpid(), number)
    return 128 + number


def _wait(outer: int, inner: int, awaited: set[int]) -> tuple[int, bool]:
    """A status, and whether it is surely the command's own.

    bubblewrap stays as `outer`, and passes no signal on. One that ends it leaves `inner` as our child.
    """
    seen = set()
    ended: dict[int, int] = {}
    while True:
        received = signal.sigwaitinfo(awaited)
        if received.si_signo != signal.SIGCHLD:
            seen.add(received.si_signo)
            if received.si_code != _FROM_THE_KERNEL and _exists(inner):
                os.kill(inner, received.si_signo)
        while child := _reap(-1, os.WNOHANG):
            ended[child[0]] = child[1]
        if inner in ended and inner != outer:
            return ended[inner], True
        if outer in ended and (ended[outer] >= 0 or not _exists(inner)):
            # It reports a death by a signal as a shell does.
            status = ended[outer]
            return 128 - status if status - 128 in seen else status, status < 0


def _reap(process: int, options: int) -> tuple[int, int] | None:
    try:
        child, status = os.waitpid(process, options)
    except ChildProcessError:
        return None
    return (child, os.waitstatus_to_exitcode(status)) if child else None


def _exists(process: int) -> bool:
    return os.path.exists(f"/proc/{process}")


def _tell(pipe: int, news: bytes) -> None:
    try:
        os.write(pipe, news)
    except BrokenPipeError:
        pass  # The supervisor has seen the end for itself.
