"""What git says of one work tree, asked as seldom as can be."""

from __future__ import annotations

import os

from construct_evaluator.model.losses import CHANGED, IGNORED, UNTRACKED
from construct_evaluator.model.world import below
from construct_evaluator.system.files import read_bytes
from construct_evaluator.system.git import READ_ONLY, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from construct_evaluator.system.checkouts import Checkout

GIT_SECONDS = 4.0
ABSENT_MODE = "000000"
_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=none")
_MOST_PATHSPECS = 100
_KINDS = {"?": UNTRACKED, "!": IGNORED}


class Entry:
    """A path that differs from HEAD, or that git does not track. A folder stands for its files.

    staged, unstaged  Whether the index differs from HEAD, and the file from the index.
    committed         The blob id at HEAD.
    index             The index's mode and blob id.
    """

    def __init__(self, kind: str, fields: Sequence[str] = ()) -> None:
        self.kind = kind
        is_merged = fields[:1] == ["1"]
        self.in_conflict = fields[:1] == ["u"]
        self.staged = is_merged and fields[1][0] != "."
        self.unstaged = not is_merged or fields[1][1] != "."
        self.committed = fields[6] if is_merged else ""
        self.is_new = is_merged and fields[3] == ABSENT_MODE
        self.index = (fields[4], fields[7]) if is_merged else ("", "")


class Repository:
    """Raises GitError. Paths are absolute."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.top = checkout.top
        self.entries: dict[str, Entry] = {}
        self._covered: set[str] = set()
        self._printed: dict[tuple[str, ...], str] = {}
        self._tracks: dict[str, bool] = {}

    def lines(self, *arguments: str, folder: str = "", env: Mapping[str, str] | None = None) -> list[str]:
        """What a command prints, parted as its `-z` says."""
        key = (folder or self.top, *arguments)
        if key not in self._printed:
            printed = git(*key, env=env, options=READ_ONLY, timeout=GIT_SECONDS)
            self._printed[key] = os.fsdecode(printed)
        return list(filter(None, self._printed[key].split("\0" if "-z" in arguments else "\n")))

    def paths(self, *arguments: str, folder: str = "") -> list[str]:
        """What a command lists from the top of the work tree."""
        return [f"{self.top}/{name}" for name in self.lines(*arguments, folder=folder)]

    def tracks(self, folder: str) -> bool:
        """Whether a folder holds tracked files, besides those such as `.gitkeep`."""
        if folder not in self._tracks:
            names = self.lines("ls-files", "-z", folder=folder)
            self._tracks[folder] = any(not os.path.basename(name).startswith(".") for name in names)
        return self._tracks[folder]

    def stash(self, number: int) -> tuple[str, int] | None:
        """A stash's commit and when it was made, read from its log so that no process starts."""
        log = read_bytes(self.checkout.common_dir + "/logs/refs/stash").decode("latin-1").split("\n")[-2::-1]
        words = log[number].partition("\t")[0].split() if number < len(log) else []
        return (words[1], int(words[-2])) if words else None

    def tracked_changes(self) -> dict[str, Entry]:
        """Much quicker than a look at everything, where many files are untracked."""
        return self._status("-uno")

    def at(self, path: str, soon: Iterable[str] = ()) -> dict[str, Entry]:
        """The entries at or under a path, or the one above it. `soon` will be asked about next."""
        if not any(below(covered, path) for covered in self._covered):
            self._look({path, *(other for other in soon if below(self.top, other))})
        above = path
        while len(above) > len(self.top):
            if above in self.entries:
                return {above: self.entries[above]}
            above = above.rpartition("/")[0]
        if not os.path.isdir(path):
            return {}
        prefix = path + "/"
        return {inner: entry for inner, entry in self.entries.items() if inner.startswith(prefix)}

    def _look(self, paths: set[str]) -> None:
        if len(paths) > _MOST_PATHSPECS:
            paths = {os.path.commonpath(list(paths))}
        pathspecs = [":(literal)" + (below(self.top, path) or ".") for path in sorted(paths)]
        self._status("-uall", "--ignored=matching", "--", *pathspecs)
        # `git status` does not look at a file that is marked `assume-unchanged` or `skip-worktree`.
        if any(path not in self.entries for path in paths):
            for line in self.lines("ls-files", "-z", "-v", "--", *pathspecs):
                if line[0] not in "HM" and os.path.lexists(path := f"{self.top}/{line[2:]}"):
                    self.entries.setdefault(path, Entry(CHANGED))
        self._covered |= paths

    def _status(self, *arguments: str) -> dict[str, Entry]:
        found = {}
        for line in self.lines(*_STATUS, *arguments):
            if line[0] in _KINDS:
                found[f"{self.top}/{line[2:].rstrip('/')}"] = Entry(_KINDS[line[0]])
            elif line[0] in "1u":
                *fields, name = line.split(" ", 8 if line[0] == "1" else 10)
                found[f"{self.top}/{name}"] = Entry(CHANGED, fields)
        self.entries.update(found)
        return found
