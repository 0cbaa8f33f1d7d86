"""Snapshots of a work tree, and the files that differ from one.

A snapshot is the commit at HEAD plus a fingerprint of each file that differs from that commit. So it
costs one `git status` and a listing of the index, its size follows the dirty files and not the repository,
ignored files are left out, and it stays valid whatever is committed, staged or stashed afterwards.
"""

from __future__ import annotations

import os

from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.work_tree.fingerprints import UNHASHED, Files, fingerprint_of, object_id
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import digest
from construct_evaluator.system.git import READ_ONLY, GitError, attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import TypedDict

    class Snapshot(TypedDict):
        head: str
        files: dict[str, int]  # The signature of each file that differs from `head`.
        hashed: dict[str, str]  # The fingerprints of those that were read.


GIT_SECONDS = 4.0

# Running tests leaves these behind. They never count as changes, even if git does not ignore them.
_BY_PRODUCTS = ("/__pycache__/", "/.pytest_cache/", "/.coverage/", "/node_modules/.cache/")
_STATUS = ("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall")
_HEAD_LINE = "# branch.oid "
# Where the path starts in each kind of status line: changed, unmerged.
_PATH_FIELD = {"1": 8, "u": 10}
_UNTRACKED = "? "
_IGNORED = "! "
_PLAIN_FILE = "100"  # How its mode starts.


class WorkTree:
    """The files under `folder`, as they are now. One `git status` serves every comparison. Raises GitError.

    A file that is untouched since the `known` snapshot is not read again. `also` is given `ignored`, and
    names files to compare though git does not list them.

    staged   The mode and blob id of each index entry that differs from HEAD. A deletion has zeros.
    ignored  With `list_ignored`, the ignored files. A folder that is ignored whole stands for its files.
    """

    def __init__(
        self,
        folder: str,
        known: Snapshot | None = None,
        also: Callable[[list[str]], list[str]] | None = None,
        list_ignored: bool = False,
    ) -> None:
        checkout = find_checkout(folder)
        if checkout is None:
            raise GitError("the project is not in a git repository")
        self.folder = folder
        self._prefix = (folder[len(checkout.top) :] + "/").lstrip("/")
        self._known: Snapshot = known or {"head": "", "files": {}, "hashed": {}}
        self._head = ""
        self._committed: dict[str, str] = {}  # dirty path -> its fingerprint at HEAD
        self._read: dict[str, tuple[int, str]] = {}
        self.staged: dict[str, tuple[str, str]] = {}
        self.ignored: list[str] = []
        self._read_status(list_ignored or also is not None)
        for path in filter(_counts, also(self.ignored) if also else ()):
            self._committed.setdefault(path, "")
        sample_id = self._head or self._git("hash-object", os.devnull)[0].strip()
        self._files = Files(folder, sample_id, _nested_repository)
        self._read_unwatched(is_sparse=os.path.exists(checkout.git_dir + "/info/sparse-checkout"))

    def dirty(self) -> list[str]:
        """The files that differ from HEAD, sorted."""
        return sorted(self._committed)

    def snapshot(self) -> Snapshot:
        read = {path: self._entry(path) for path in self._files.worth_reading(self._committed)}
        files = {
            path: read[path][0] if path in read else self._files.signature(path) for path in self._committed
        }
        hashed = {path: fingerprint for path, (_, fingerprint) in read.items() if fingerprint != UNHASHED}
        return {"head": self._head, "files": files, "hashed": hashed}

    def changed_since(self, earlier: Snapshot) -> list[str]:
        """The files whose content, mode or existence differs from `earlier`, sorted."""
        was_dirty, hashed = earlier["files"], earlier["hashed"]
        touched = [path for path, signature in was_dirty.items() if signature != self._files.signature(path)]
        changed = [path for path in touched if path not in hashed or hashed[path] != self._entry(path)[1]]
        changed += [
            path
            for path, fingerprint in self._clean_at(earlier).items()
            if path not in was_dirty and self._differs_from_commit(path, fingerprint)
        ]
        return sorted(changed)

    def absent_from(self, earlier: Snapshot, changed: list[str]) -> list[str]:
        """Those of the changed files that did not exist at `earlier`."""
        before = {**self._clean_at(earlier), **dict.fromkeys(earlier["files"], UNHASHED), **earlier["hashed"]}
        return [path for path in changed if not before[path]]

    def blobs_at(self, earlier: Snapshot, changed: list[str]) -> dict[str, str]:
        """Git's id for the old text of each changed file that was as in its commit at `earlier`."""
        clean = self._clean_at(earlier)
        old = {path: clean[path].partition(" ") for path in changed if path not in earlier["files"]}
        return {path: blob for path, (mode, _, blob) in old.items() if mode.startswith(_PLAIN_FILE)}

    def _clean_at(self, earlier: Snapshot) -> dict[str, str]:
        """The fingerprint in `earlier`'s commit of each file that may differ from it now."""
        return {**self._committed, **self._committed_since(earlier["head"])}

    def _differs_from_commit(self, path: str, fingerprint: str) -> bool:
        if path not in self._committed:
            return True  # Git found it equal to HEAD, and HEAD's version is another.
        if not fingerprint:
            return self._files.exists(path)
        return fingerprint != self._entry(path)[1]

    def _read_status(self, list_ignored: bool) -> None:
        lines = self._git(*_STATUS, "--ignored=matching" if list_ignored else "--ignored=no", "--", ".")
        for line in lines:
            if line.startswith(_HEAD_LINE):
                self._head = "" if "(" in line else line[len(_HEAD_LINE) :]
            elif line[:1] in _PATH_FIELD:
                fields = line.split(" ", _PATH_FIELD[line[0]])
                path = fields[-1][len(self._prefix) :].rstrip("/")
                if _counts(path):
                    self._committed[path] = _fingerprint_at_head(fields)
                if fields[0] == "1" and fields[1][0] != ".":
                    self.staged[path] = fields[4], fields[7]
            elif line[:2] == _IGNORED:
                self.ignored.append(line[len(_IGNORED + self._prefix) :].rstrip("/"))
        # These may be thousands, so they are searched for by-products all at once first.
        start = len(_UNTRACKED + self._prefix)
        untracked = [line[start:].rstrip("/") for line in lines if line[:2] == _UNTRACKED]
        for path in untracked if _counts("/".join(untracked)) else filter(_counts, untracked):
            self._committed.setdefault(path, "")

    def _read_unwatched(self, is_sparse: bool) -> None:
        """`git status` does not look at a file that is marked `assume-unchanged` or `skip-worktree`."""
        # A sparse checkout marks only files that are not on disk.
        usual = ("H", "M", "S", "") if is_sparse else ("H", "M", "")
        marked = {line[2:] for line in self._git("ls-files", "-z", "-v") if line[:1] not in usual}
        for line in self._git("ls-files", "-z", "--stage") if marked else ():
            entry, _, path = line.partition("\t")
            if path in marked and _counts(path):
                committed = fingerprint_of(*entry.split()[:2])
                if self._entry(path)[1] != committed:
                    self._committed.setdefault(path, committed)

    def _committed_since(self, head: str) -> dict[str, str]:
        """The fingerprint at `head` of each file that is different at today's HEAD."""
        if head == self._head:
            return {}
        nothing = object_id(b"tree", b"", head or self._head)
        fields = self._git("diff-tree", "-r", "-z", "--relative", head or nothing, self._head or nothing)
        before = {path: line[1:].split(" ") for line, path in zip(fields[::2], fields[1::2]) if _counts(path)}
        return {path: fingerprint_of(mode, blob) for path, (mode, _, blob, *_) in before.items()}

    def _entry(self, path: str) -> tuple[int, str]:
        if path not in self._read:
            signature, fingerprint = self._known["files"].get(path), self._known["hashed"].get(path)
            if fingerprint is not None and signature == self._files.signature(path):
                self._read[path] = signature, fingerprint
            else:
                self._read[path] = self._files.read(path)
        return self._read[path]

    def _git(self, *arguments: str) -> list[str]:
        finished = attempt(self.folder, *arguments, options=READ_ONLY, timeout=GIT_SECONDS)
        if finished.status:
            raise GitError("git: " + os.fsdecode(finished.errors).strip().split("\n")[0])
        return os.fsdecode(finished.output).split("\0")


def part_of(snapshot: Snapshot, paths: Collection[str]) -> Snapshot:
    """All that is needed to compare these files later."""
    files, hashed = snapshot["files"], snapshot["hashed"]
    return {
        "head": snapshot["head"],
        "files": {path: files[path] for path in paths if path in files},
        "hashed": {path: hashed[path] for path in paths if path in hashed},
    }


def unknown_changes(cause: object) -> Unknown:
    return Unknown(f"which files changed ({cause})")


def _counts(path: str) -> bool:
    """Whether a change to this path is somebody's work, and no by-product."""
    enclosed = f"/{path}/"
    return not any(map(enclosed.__contains__, _BY_PRODUCTS))


def _fingerprint_at_head(fields: list[str]) -> str:
    return fingerprint_of(fields[3], fields[6]) if fields[0] == "1" else fingerprint_of(fields[4], fields[8])


def _nested_repository(folder: str) -> str:
    """A submodule or nested repository counts as one file, which changes when anything in it does."""
    if not os.path.exists(folder + "/.git"):
        return ""
    inner = WorkTree(folder).snapshot()
    files = {**inner["files"], **inner["hashed"]}
    return "tree " + digest(ascii((inner["head"], files)).encode())
