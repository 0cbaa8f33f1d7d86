"""Reads a waiting system call: what it would do, and to which real paths."""

from __future__ import annotations

import errno
import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.confine.kernel.listener import Call

_CURRENT_FOLDER = -100
_AT_NO_FOLLOW, _AT_FOLLOW = 0x100, 0x400
_RESOLVE_IN_ROOT = 0x10
_PATH_BYTES = 4096
_MAX_LINKS = 40
_NEW_ONLY = os.O_CREAT | os.O_EXCL


class Request:
    """`action` is as in `calls.CALLS`. A path is None for what has no name to judge, such as a pipe."""

    def __init__(self, process: int, action: str, paths: list[str | None], flags: int = 0) -> None:
        self.process = process
        self.action = action
        self.paths = paths
        self.flags = flags


def read_request(call: Call, action: str, shape: str) -> Request:
    """Raises OSError, with the error that the call itself should get."""
    memory = os.open(f"/proc/{call.process}/mem", os.O_RDONLY)
    try:
        return _read(call, action, shape, memory)
    finally:
        os.close(memory)


def _read(call: Call, action: str, shape: str, memory: int) -> Request:
    named: list[tuple[int, str, bool]] = []
    start, flags, in_root = _CURRENT_FOLDER, 0, False
    for letter, value in zip(shape, call.arguments):
        if letter in "df":
            start = (value + 2**31) % 2**32 - 2**31
        if letter in "plf":
            raw = _bytes_at(memory, value, _PATH_BYTES) if value and letter != "f" else b""
            named.append((start, os.fsdecode(raw.partition(b"\0")[0]), letter != "l"))
        elif letter == "h":
            how = _bytes_at(memory, value, 24)
            flags, in_root = int.from_bytes(how[:8], sys.byteorder), bool(how[16] & _RESOLVE_IN_ROOT)
        elif letter in "oax":
            flags = value
    start, text, follows = named[0]
    if action == "open":
        follows = not flags & os.O_NOFOLLOW and flags & _NEW_ONLY != _NEW_ONLY
    elif "a" in shape:
        follows = bool(flags & _AT_FOLLOW) if action == "link" else not flags & _AT_NO_FOLLOW
    named[0] = start, text.lstrip("/") if in_root else text, follows
    return Request(call.process, action, [_real_path(call.process, *one) for one in named], flags)


def _bytes_at(memory: int, address: int, length: int) -> bytes:
    try:
        return os.pread(memory, length, address % 2**56)  # On ARM64 the top byte may be a tag.
    except OSError:
        raise OSError(errno.EFAULT, "") from None


def _real_path(process: int, start: int, text: str, follows: bool) -> str | None:
    """Links are followed as the process sees them: its `/proc/self` and `/dev` are not ours."""
    own = f"/proc/{process}"
    if not text.startswith("/"):
        follows = follows or not text
        text = f"{own}/cwd/{text}" if start == _CURRENT_FOLDER else f"{own}/fd/{start}/{text}"
    pending = [name for name in reversed(text.split("/")) if name]
    path, links = "", 0
    while pending:
        name = pending.pop()
        if name in (".", ".."):
            path = path if name == "." else path.rpartition("/")[0]
            continue
        if path == "/proc" and name in ("self", "thread-self"):
            name = str(process)
        step = f"{path}/{name}"
        try:
            target = os.readlink(f"{own}/root{step}") if pending or follows else ""
        except OSError:
            target = ""
        if not target:
            path = step
            continue
        if step.startswith("/proc/") and not pending and _needs_no_judging(step, target):
            return None
        links += 1
        if links > _MAX_LINKS:
            raise OSError(errno.ELOOP, "")
        path = "" if target.startswith("/") else path
        pending += [name for name in reversed(target.split("/")) if name]
    return path or "/"


def _needs_no_judging(link: str, target: str) -> bool:
    """A pipe, a file that has no name left, or one that was already opened for writing."""
    is_open_for_writing = "/fd/" in link and os.lstat(link).st_mode & stat.S_IWUSR
    return bool(is_open_for_writing) or not target.startswith("/") or os.stat(link).st_nlink == 0


def seen_by(process: int, path: str) -> os.stat_result | None:
    """What the process finds at a real path. It has mounts of its own."""
    try:
        return os.lstat(f"/proc/{process}/root{path}")
    except OSError:
        return None


def mounted_device(process: int, path: str) -> int | None:
    """The device of the process's own mount at a path. None if we see the same there as it does."""
    while path:
        theirs = seen_by(process, path)
        if theirs:
            ours = seen_by(os.getpid(), path)
            if ours and os.path.samestat(ours, theirs):
                return None
            # A second look tells a mount from a file that was replaced between the two.
            again = seen_by(process, path)
            if again and (again.st_ino, again.st_ctime_ns) == (theirs.st_ino, theirs.st_ctime_ns):
                return theirs.st_dev
        path = path.rpartition("/")[0]
    return None


def program_of(process: int) -> str:
    return os.readlink(f"/proc/{process}/exe")
