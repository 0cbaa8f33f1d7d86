"""Starts a program under the filter, and answers its waiting system calls. See seccomp_unotify(2)."""

from __future__ import annotations

import errno
import fcntl
import os
import sys
from _thread import allocate_lock, start_new_thread

from construct_evaluator.confine.kernel.calls import PROCESSORS, filter_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SET_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 8, 32
_ADOPT_ORPHANS, _NO_NEW_PRIVILEGES = 36, 38
_RECEIVE, _SEND, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_CARRY_ON = _WAKE_AT_ONCE = 1
# Older kernels do not tell a listener when its last program has ended.
_OLDEST_KERNEL = [5, 9]
NOT_CONFINED = "the command was not run, since it cannot be confined: "


class CannotConfine(Exception):
    """The text says why, for the person."""


class Call:
    """A system call that waits. `process` is the id of the thread that made it."""

    def __init__(self, record: bytearray) -> None:
        words = memoryview(record).cast("I")
        self.id = bytes(record[:8])
        self.process, self.number = words[2], words[4]
        self.arguments = memoryview(record).cast("Q")[4:]


def processor() -> str:
    """Raises CannotConfine unless this machine has what the filter needs."""
    system = os.uname()
    if system.sysname != "Linux":
        raise CannotConfine("confinement needs Linux")
    if system.machine not in PROCESSORS:
        raise CannotConfine(f"confinement needs an x86-64 or ARM64 processor, not {system.machine}")
    if [int(part) for part in system.release.replace("-", ".").split(".")[:2]] < _OLDEST_KERNEL:
        raise CannotConfine(f"confinement needs Linux 5.9 or later, not {system.release}")
    return system.machine


def start_filtered(start: Callable[[], int], reads: bool) -> tuple[int, int]:
    """The id of the process that `start` makes, and its listener. Its orphans become our children.

    A filter binds the thread that installs it and what that starts, so a thread of its own does both.
    `start` must open no file: nobody answers yet.
    """
    outcome: list[Any] = []
    finished = allocate_lock()

    def work() -> None:
        try:
            listener = _install(reads)
            outcome.extend((start(), listener))
        except Exception as error:
            outcome.append(error)
        finished.release()

    finished.acquire()
    start_new_thread(work, ())
    finished.acquire()
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0], outcome[1]


def _install(reads: bool) -> int:
    try:
        import ctypes
    except ImportError:
        raise CannotConfine(f"{sys.executable} was built without `ctypes`") from None

    libc, word = ctypes.CDLL(None, use_errno=True), ctypes.c_ulong
    for setting in (_ADOPT_ORPHANS, _NO_NEW_PRIVILEGES):
        libc.prctl(setting, word(1), word(0), word(0), word(0))
    machine = processor()
    steps = filter_program(machine, reads)
    stored = ctypes.create_string_buffer(steps)
    program = (word * 2)(len(steps) // 8, ctypes.addressof(stored))
    # From Linux 5.19, a signal does not cut short a call that is being judged.
    for flags in (_NEW_LISTENER | _WAIT_KILLABLE, _NEW_LISTENER):
        listener: int = libc.syscall(word(PROCESSORS[machine][2]), word(_SET_FILTER), word(flags), program)
        if listener >= 0:
            _wake_at_once(listener)
            return listener
    if ctypes.get_errno() == errno.EBUSY:
        raise CannotConfine("another program already watches this one's system calls, and Linux allows one")
    raise CannotConfine(f"Linux refused the seccomp filter: {os.strerror(ctypes.get_errno())}")


def _wake_at_once(listener: int) -> None:
    try:
        fcntl.ioctl(listener, _SET_FLAGS, _WAKE_AT_ONCE)
    except OSError:
        pass  # Before Linux 6.6, each answer takes a little longer.


def next_call(listener: int) -> Call | None:
    """None if the caller has gone meanwhile."""
    record = bytearray(80)
    try:
        fcntl.ioctl(listener, _RECEIVE, record)
    except FileNotFoundError:
        return None
    return Call(record)


def answer(listener: int, call: Call, error: int) -> None:
    """The call fails with `error`. With 0, the kernel carries it out."""
    failure = (-error).to_bytes(4, sys.byteorder, signed=True)
    flags = (0 if error else _CARRY_ON).to_bytes(4, sys.byteorder)
    try:
        fcntl.ioctl(listener, _SEND, call.id + bytes(8) + failure + flags)
    except FileNotFoundError:
        pass  # The caller has gone.
