"""Two ways to tell whether a file has changed.

A signature comes from the file's size and time stamps, so it is cheap, and touching the file changes it.
A fingerprint is the mode and object id as git would record them, so it also compares with a commit.
"""

from __future__ import annotations

import os
import stat
import time

from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

# Past these, a file is known by its signature alone, so touching it counts as changing it.
MAX_HASHED_FILES = 2000
NEWEST_HASHED = 200
MAX_HASHED_BYTES = 32 * 1024 * 1024
# Small files are hashed even after a few large ones have used up the bytes.
_ALWAYS_HASHED_BYTES = 64 * 1024

UNHASHED = "?"
_ABSENT = 0
# No file has this signature, so one that is kept with it is read again.
_UNTRUSTED = -1
# A file that was written within a tick of the file system's clock can change again and keep its times.
_TICK_SECONDS = 0.1
_COARSE_TICK_SECONDS = 3  # Where times are whole seconds. FAT counts in twos.
_SHA256_DIGITS = 64
# `hashlib` loads OpenSSL, which takes as long as Python's own code needs for this many bytes.
_WORTH_OPENSSL = 512 * 1024


class Files:
    """The files under `folder`. Each is looked at once, however many comparisons ask.

    `sample_id` is any object id of the repository, and `of_folder` gives a folder's fingerprint.
    """

    def __init__(self, folder: str, sample_id: str, of_folder: Callable[[str], str]) -> None:
        self._folder = folder + "/"
        self._sample_id = sample_id
        self._of_folder = of_folder
        self._now = time.time()
        self._seen: dict[str, tuple[int, float | None]] = {}
        self._files_hashed = self._bytes_hashed = 0

    def signature(self, path: str) -> int:
        return (self._seen.get(path) or self._look(path))[0]

    def exists(self, path: str) -> bool:
        return self.signature(path) != _ABSENT

    def worth_reading(self, paths: Collection[str]) -> Collection[str]:
        """All, unless there are very many, as in a data set or a build. Then only the newest files."""
        if len(paths) <= MAX_HASHED_FILES:
            return paths
        written = {path: (self._seen.get(path) or self._look(path))[1] for path in paths}
        plain = {path: moment for path, moment in written.items() if moment is not None}
        return [*sorted(written.keys() - plain), *sorted(plain, key=plain.__getitem__)[-NEWEST_HASHED:]]

    def read(self, path: str) -> tuple[int, str]:
        """The signature and the fingerprint. The fingerprint holds for as long as the signature does."""
        file = self._folder + path
        try:
            status = os.lstat(file)
        except OSError:
            return _ABSENT, ""
        try:
            fingerprint = self._hash(file, status)
        except (OSError, GitError):
            fingerprint = UNHASHED
        if may_change_unseen(status, self._now) and fingerprint != UNHASHED:
            return _UNTRUSTED, fingerprint
        return _signature(status), fingerprint

    def _look(self, path: str) -> tuple[int, float | None]:
        """The signature, and for a plain file when it was written."""
        seen: tuple[int, float | None]
        try:
            status = os.lstat(self._folder + path)
            seen = _signature(status), _last_written(status) if stat.S_ISREG(status.st_mode) else None
        except OSError:
            seen = _ABSENT, None
        self._seen[path] = seen
        return seen

    def _hash(self, file: str, status: os.stat_result) -> str:
        if stat.S_ISLNK(status.st_mode):
            target = os.fsencode(os.readlink(file))
            return fingerprint_of("120000", object_id(b"blob", target, self._sample_id))
        if stat.S_ISDIR(status.st_mode):
            return self._of_folder(file)
        is_too_large = status.st_size > max(MAX_HASHED_BYTES - self._bytes_hashed, _ALWAYS_HASHED_BYTES)
        if not stat.S_ISREG(status.st_mode) or is_too_large or self._files_hashed >= MAX_HASHED_FILES:
            return UNHASHED
        self._files_hashed += 1
        self._bytes_hashed += status.st_size
        with open(file, "rb", buffering=0) as opened:
            blob = object_id(b"blob", opened.readall(), self._sample_id, self._bytes_hashed > _WORTH_OPENSSL)
        return fingerprint_of("100755" if status.st_mode & stat.S_IXUSR else "100644", blob)


def may_change_unseen(status: os.stat_result, now: float) -> bool:
    """Whether a file that is read now can change again and keep its signature."""
    tick = _TICK_SECONDS if status.st_ctime % 1 else _COARSE_TICK_SECONDS
    # A folder's times say nothing of the files in it.
    return stat.S_ISDIR(status.st_mode) or _last_written(status) > now - tick


def fingerprint_of(mode: str, blob: str) -> str:
    """Empty for a file that is absent."""
    return "" if mode == "000000" else f"{mode} {blob}"


def object_id(kind: bytes, content: bytes, sample_id: str, in_bulk: bool = False) -> str:
    """Git's id for an object, in the hash that `sample_id` was made with."""
    data = b"%s %d\0%s" % (kind, len(content), content)
    if len(sample_id) != _SHA256_DIGITS and not in_bulk:
        try:
            from _sha1 import sha1  # type: ignore[import-not-found]

            return str(sha1(data).hexdigest())
        except ImportError:
            pass  # Some systems build Python without it.
    import hashlib

    return (hashlib.sha256 if len(sample_id) == _SHA256_DIGITS else hashlib.sha1)(data).hexdigest()


def _signature(status: os.stat_result) -> int:
    """The hash of numbers is the same in every process, and is never -1."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def _last_written(status: os.stat_result) -> float:
    """The later of the two: `cp -p` sets mtime back, and some file systems use ctime for creation."""
    return status.st_mtime if status.st_mtime > status.st_ctime else status.st_ctime
