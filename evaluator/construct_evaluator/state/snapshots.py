"""Snapshots of a work tree, and the files that differ from one.

A snapshot is the commit at HEAD plus a fingerprint of each file that differs from that commit. So it
costs one `git status`, its size follows the dirty files and not the repository, ignored files are left
out, and it stays valid whatever is committed, staged or stashed afterwards.
"""

from __future__ import annotations

import os
import stat
import time

from construct_evaluator.checkouts import find_checkout
from construct_evaluator.processes import ProcessError, run
from construct_evaluator.state.store import STATE, SnapshotError, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Snapshot(TypedDict):
        head: str
        files: dict[str, list[str]]  # path -> [signature, fingerprint]; both empty for a deleted file


GIT_SECONDS = 4.0
# Past these, a file is known by its signature alone, so touching it counts as changing it.
MAX_HASHED_FILES = 2000
NEWEST_HASHED = 200
MAX_HASHED_BYTES = 32 * 1024 * 1024
# So that a few large files do not use up what the sources need.
_ALWAYS_HASHED_BYTES = 64 * 1024

# What merely running tests leaves behind is nobody's work, even where no one has ignored it.
_BY_PRODUCTS = (f"/{STATE}/", "/__pycache__/", "/.pytest_cache/", "/.coverage/", "/node_modules/.cache/")
_UNHASHED = "?"
# A file that was written just now can be written again with no change to its time stamps.
_TOO_RECENT = "recent"
_COARSEST_CLOCK_SECONDS = 3  # FAT counts in twos, and a kernel stamps files with a clock that lags.
_SHA256_DIGITS = 64
# `hashlib` loads OpenSSL, which takes as long as Python's own code needs for this many bytes.
_WORTH_OPENSSL = 1024 * 1024
_STATUS = ("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall")
_HEAD_LINE = "# branch.oid "
# Where the path starts in each kind of status line: changed, unmerged.
_PATH_FIELD = {"1": 8, "u": 10}
_UNTRACKED = "? "


class WorkTree:
    """The files under `folder`, as they are now. One `git status` serves every comparison.

    A file that is untouched since the `known` snapshot is not read again.
    """

    __slots__ = (
        "_bytes_left",
        "_committed",
        "_entries",
        "_files_left",
        "_head",
        "_known",
        "_prefix",
        "_settled_before",
        "folder",
    )

    def __init__(self, folder: str, known: Snapshot | None = None) -> None:
        checkout = find_checkout(folder)
        if checkout is None:
            raise SnapshotError("the project is not in a git repository")
        self.folder = folder
        self._prefix = (folder[len(checkout.top) :] + "/").lstrip("/")
        self._known = known["files"] if known else {}
        self._head = ""
        self._committed: dict[str, str] = {}  # dirty path -> its fingerprint at HEAD
        self._entries: dict[str, list[str]] = {}
        self._files_left, self._bytes_left = MAX_HASHED_FILES, MAX_HASHED_BYTES
        self._settled_before = time.time() - _COARSEST_CLOCK_SECONDS
        self._read_status()

    def dirty(self) -> list[str]:
        """The files that differ from HEAD, sorted."""
        return sorted(self._committed)

    def snapshot(self) -> Snapshot:
        if len(self._committed) <= MAX_HASHED_FILES:
            return {"head": self._head, "files": {path: self._entry(path) for path in self._committed}}
        # So many are a data set or a build. Whatever is being worked on is among the newest.
        files, aged = {}, []
        for path in self._committed:
            status = self._stat(path)
            if status and stat.S_ISREG(status.st_mode):
                files[path] = [_signature(status), _UNHASHED]
                aged.append((_last_written(status), path))
            else:
                files[path] = self._entry(path)
        files.update((path, self._entry(path)) for _, path in sorted(aged)[-NEWEST_HASHED:])
        return {"head": self._head, "files": files}

    def changed_since(self, earlier: Snapshot) -> list[str]:
        """The files whose content, mode or existence differs from `earlier`, sorted."""
        was_dirty = earlier["files"]
        changed = [path for path, entry in was_dirty.items() if self._differs(path, entry)]
        changed += [
            path
            for path, fingerprint in self._clean_at(earlier).items()
            if path not in was_dirty and self._differs_from_commit(path, fingerprint)
        ]
        return sorted(changed)

    def absent_from(self, earlier: Snapshot, changed: list[str]) -> list[str]:
        """Those of the changed files that did not exist at `earlier`."""
        before = self._clean_at(earlier)
        before.update((path, entry[1]) for path, entry in earlier["files"].items())
        return [path for path in changed if not before[path]]

    def _clean_at(self, earlier: Snapshot) -> dict[str, str]:
        """The fingerprint in `earlier`'s commit of each file that may differ from it now."""
        return {**self._committed, **self._committed_since(earlier["head"])}

    def _differs(self, path: str, entry: list[str]) -> bool:
        if _is_untouched(entry, self._stat(path)):
            return False
        return entry[1] == _UNHASHED or entry[1] != self._entry(path)[1]

    def _differs_from_commit(self, path: str, fingerprint: str) -> bool:
        if path not in self._committed:
            return True  # Git found it equal to HEAD, and HEAD's version is another.
        if not fingerprint:
            return self._stat(path) is not None
        return fingerprint != self._entry(path)[1]

    def _read_status(self) -> None:
        lines = self._git(*_STATUS, "--", ".")
        for line in lines:
            if line.startswith(_HEAD_LINE):
                self._head = "" if "(" in line else line[len(_HEAD_LINE) :]
            elif line[:1] in _PATH_FIELD:
                fields = line.split(" ", _PATH_FIELD[line[0]])
                path = fields[-1][len(self._prefix) :].rstrip("/")
                if _counts(path):
                    self._committed[path] = _fingerprint_at_head(fields)
        # These may be thousands, so they are searched for by-products all at once first.
        start = len(_UNTRACKED + self._prefix)
        untracked = [line[start:].rstrip("/") for line in lines if line[:2] == _UNTRACKED]
        for path in untracked if _counts("/".join(untracked)) else filter(_counts, untracked):
            self._committed.setdefault(path, "")

    def _committed_since(self, head: str) -> dict[str, str]:
        """The fingerprint at `head` of each file that is different at today's HEAD."""
        if head == self._head:
            return {}
        nothing = _object_id(b"tree", b"", head or self._head)
        fields = self._git("diff-tree", "-r", "-z", "--relative", head or nothing, self._head or nothing)
        before = {path: line[1:].split(" ") for line, path in zip(fields[::2], fields[1::2]) if _counts(path)}
        return {path: _fingerprint(mode, blob) for path, (mode, _, blob, *_) in before.items()}

    def _entry(self, path: str) -> list[str]:
        if path not in self._entries:
            self._entries[path] = self._read_entry(path)
        return self._entries[path]

    def _read_entry(self, path: str) -> list[str]:
        status, known = self._stat(path), self._known.get(path)
        if known and known[1] != _UNHASHED and _is_untouched(known, status):
            return known
        try:
            fingerprint = self._hash(f"{self.folder}/{path}", status) if status else ""
        except (OSError, SnapshotError):
            fingerprint = _UNHASHED
        if status and fingerprint != _UNHASHED and _last_written(status) > self._settled_before:
            return [_TOO_RECENT, fingerprint]
        return [_signature(status), fingerprint]

    def _hash(self, file: str, status: os.stat_result) -> str:
        """The file's mode and object id as git would record them, so that it compares with a commit."""
        if stat.S_ISLNK(status.st_mode):
            return _fingerprint("120000", _object_id(b"blob", os.fsencode(os.readlink(file)), self._head))
        if stat.S_ISDIR(status.st_mode):
            return _nested_repository(file)
        is_too_large = status.st_size > max(self._bytes_left, _ALWAYS_HASHED_BYTES)
        if not stat.S_ISREG(status.st_mode) or is_too_large or not self._files_left:
            return _UNHASHED
        self._files_left -= 1
        self._bytes_left -= status.st_size
        with open(file, "rb") as opened:
            blob = _object_id(b"blob", opened.read(), self._head)
        return _fingerprint("100755" if status.st_mode & stat.S_IXUSR else "100644", blob)

    def _stat(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(f"{self.folder}/{path}")
        except OSError:
            return None

    def _git(self, *arguments: str) -> list[str]:
        # Without optional locks, git leaves the index alone and never gets in the way of the user's own.
        command = ["git", "--no-optional-locks", "-C", self.folder, *arguments]
        try:
            finished = run(command, timeout=GIT_SECONDS)
        except ProcessError as error:
            raise SnapshotError(str(error)) from None
        if finished.status:
            raise SnapshotError("git: " + os.fsdecode(finished.errors).strip().split("\n")[0])
        return os.fsdecode(finished.output).split("\0")


def _counts(path: str) -> bool:
    enclosed = f"/{path}/"
    return not any(map(enclosed.__contains__, _BY_PRODUCTS))


def _signature(status: os.stat_result | None) -> str:
    if status is None:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _last_written(status: os.stat_result) -> float:
    """`cp -p` sets the first time back, and some file systems keep a file's creation in the second."""
    return max(status.st_mtime, status.st_ctime)


def _is_untouched(entry: list[str], status: os.stat_result | None) -> bool:
    """A nested repository's folder says nothing of the files in it."""
    signature, fingerprint = entry
    return signature == _signature(status) and not fingerprint.startswith("tree")


def _fingerprint(mode: str, blob: str) -> str:
    return "" if mode == "000000" else f"{mode} {blob}"


def _fingerprint_at_head(fields: list[str]) -> str:
    return _fingerprint(fields[3], fields[6]) if fields[0] == "1" else _fingerprint(fields[4], fields[8])


def _object_id(kind: bytes, content: bytes, sample_id: str) -> str:
    """Git's id for an object, in the hash that `sample_id` was made with."""
    data = b"%s %d\0%s" % (kind, len(content), content)
    if len(sample_id) != _SHA256_DIGITS and len(data) < _WORTH_OPENSSL:
        try:
            from _sha1 import sha1  # type: ignore[import-not-found]

            return str(sha1(data).hexdigest())
        except ImportError:
            pass  # Some systems build Python without it.
    import hashlib

    return hashlib.new("sha256" if len(sample_id) == _SHA256_DIGITS else "sha1", data).hexdigest()


def _nested_repository(folder: str) -> str:
    """A submodule or nested repository counts as one file, which changes when anything in it does."""
    if not os.path.exists(folder + "/.git"):
        return ""
    inner = WorkTree(folder).snapshot()
    files = [(path, entry[entry[1] != _UNHASHED]) for path, entry in inner["files"].items()]
    return "tree " + digest(ascii((inner["head"], files)).encode())
