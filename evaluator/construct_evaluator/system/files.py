"""File operations that state, caches and generated files share. Each is safe beside other processes."""

from __future__ import annotations

import fcntl
import os
import time
from _blake2 import blake2b
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PRIVATE = 0o600
# Ends the name of a file that is still being written.
PARTIAL = ".partial"

_FLIP_TOP_BIT = bytes(range(128, 256)) + bytes(range(128))
_CLEAR_TOP_BIT = bytes(range(128)) * 2


def flipped(data: bytes) -> bytes:
    """Flips the top bit of every byte, which hides stored text from `grep -r` and `sed`. Its own inverse."""
    return data.translate(_FLIP_TOP_BIT)


def as_ascii(stored: bytes) -> bytes:
    """Reads ASCII that was stored flipped, or plain as the first release stored it."""
    return stored.translate(_CLEAR_TOP_BIT)


def digest(data: bytes) -> str:
    """BLAKE2b-256, the one hash that every Python offers without loading OpenSSL."""
    return blake2b(data, digest_size=32).hexdigest()


def key_of(*parts: str) -> str:
    """A short file name for any text, such as the ids that a host makes up."""
    return digest("\0".join(parts).encode("utf-8", "surrogatepass"))[:16]


def open_file(path: str, flags: int, mode: int = PRIVATE) -> int:
    """Open or create a file, making its folder if need be."""
    try:
        return os.open(path, flags | os.O_CREAT, mode)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return os.open(path, flags | os.O_CREAT, mode)


def read_bytes(path: str) -> bytes:
    """Empty if the file cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def write_atomically(
    path: str,
    content: bytes,
    mode: int = PRIVATE,
    *,
    exact_mode: bool = False,
    durable: bool = False,
    modified: int | None = None,
) -> None:
    """Replace a file whole, or raise OSError and leave the old one. `modified` sets its time."""
    staged = f"{path}.{os.getpid()}-{get_ident():x}{PARTIAL}"
    stage(staged, content, mode, exact_mode=exact_mode, durable=durable)
    try:
        if modified is not None:
            os.utime(staged, (modified, modified))
        move_over(staged, path)
    except BaseException:
        remove(staged)
        raise


def stage(
    staged: str,
    content: bytes | Iterable[bytes],
    mode: int,
    *,
    exact_mode: bool = False,
    durable: bool = False,
) -> None:
    """The first half of an atomic write: make the new file `staged`, or raise OSError and leave none.

    The umask applies to `mode`, unless `exact_mode`. If `durable`, the content survives a power cut.
    """
    try:
        descriptor = open_file(staged, os.O_WRONLY | os.O_EXCL, mode)
    except FileExistsError:
        os.unlink(staged)  # A killed process left it. It may be a link, so it is never written through.
        descriptor = open_file(staged, os.O_WRONLY | os.O_EXCL, mode)
    try:
        if exact_mode:
            os.fchmod(descriptor, mode)
        for piece in [content] if isinstance(content, bytes) else content:
            rest = memoryview(piece)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
        if durable:
            os.fsync(descriptor)
    except BaseException:
        remove(staged)
        raise
    finally:
        os.close(descriptor)


def move_over(source: str, target: str) -> None:
    """The second half: rename in one step, so that a reader sees the old file or the new one."""
    os.replace(source, target)


class Lock:
    """Holds a file against other processes, and gives its descriptor. It dies with its holder.

    Any number may hold it `shared`. Without `wait`, entering raises BlockingIOError if it is held.
    """

    def __init__(self, path: str, *, shared: bool = False, wait: bool = True) -> None:
        self._descriptor = open_file(path, os.O_RDWR)
        self._operation = (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB)

    def __enter__(self) -> int:
        try:
            fcntl.flock(self._descriptor, self._operation)
        except OSError:
            os.close(self._descriptor)
            raise
        return self._descriptor

    def __exit__(self, *error: object) -> None:
        os.close(self._descriptor)


def names_in(folder: str) -> list[str]:
    """The finished files of a folder, which need not exist."""
    try:
        return [name for name in os.listdir(folder) if not name.endswith(PARTIAL)]
    except OSError:
        return []


def remove(path: str) -> bool:
    """Whether this call removed the file: of several that race, one does."""
    try:
        os.unlink(path)
    except OSError:
        return False
    return True


def change_stamp(status: os.stat_result) -> tuple[int, ...]:
    """Differs once a file has been written or replaced, so a cache can be keyed on it."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def age(moment: float, now: float) -> float:
    """The seconds between, either way: setting the clock back must not keep a thing young."""
    return abs(now - moment)


def sweep(folder: str, seconds: float, keep: int) -> None:
    """Remove the files and folders that are older than `seconds` or not among the `keep` newest."""
    try:
        with os.scandir(folder) as entries:
            aged = [(entry.stat().st_mtime, entry.path) for entry in entries]
        now = time.time()
        for rank, (modified, path) in enumerate(sorted(aged, key=lambda pair: age(pair[0], now))):
            if (rank >= keep or now - modified > seconds) and not remove(path):
                sweep(path, 0, 0)
                os.rmdir(path)
    except OSError:
        pass  # Another process is sweeping or writing here. A later sweep finishes the job.


def is_real_folder(path: str) -> bool:
    """Not a link to one."""
    return os.path.isdir(path) and not os.path.islink(path)
