"""What restoring a checkpoint would change, as the disk is now."""

from __future__ import annotations

import os
import stat

from construct_evaluator.model.world import below
from construct_evaluator.state.checkpoints.checkpoint import (
    ABSENT,
    COMMITTED,
    FILE,
    FOLDER,
    LINK,
    Checkpoint,
    Entry,
)
from construct_evaluator.state.checkpoints.contents import digest_of_file
from construct_evaluator.state.checkpoints.likeness import companions_of
from construct_evaluator.state.checkpoints.restoring import refs
from construct_evaluator.state.checkpoints.restoring.trees import Trees
from construct_evaluator.system.files import change_stamp

_NO_ENTRY = "000000"


class Plan:
    """At first, all of the checkpoint that differs from what is there now.

    later_work  The files whose present content is somebody's work, and not the loss's doing.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.trees = Trees(checkpoint)
        self.files = {path: entry for path, entry in checkpoint.files.items() if _differs(path, entry)}
        self.files |= {path: Entry(COMMITTED, checkpoint.modes.get(path, 0)) for path in self._committed()}
        self.staged = {path: row for path, row in checkpoint.staged.items() if self._is_unstaged(path, row)}
        self.refs = list(filter(refs.is_pending, checkpoint.refs))
        self.later_work: list[str] = []

    def __bool__(self) -> bool:
        return bool(self.files or self.staged or self.refs)

    def narrow(self, paths: set[str]) -> None:
        """Keep only these, and the folders above them."""
        above = {folder for path in paths for folder in folders_above(path)}
        self.files = {
            path: entry
            for path, entry in self.files.items()
            if path in paths or (path in above and entry.kind == FOLDER and kind_at(path) != FOLDER)
        }

    def complete(self) -> None:
        """Add what the rest cannot be restored without."""
        kept = self.checkpoint.files
        # A database must not meet the journal of another.
        for path in companions_of(self.files):
            if _differs(path, kept.get(path, Entry(ABSENT))):
                self.files[path] = kept.get(path, Entry(ABSENT))
        needed = [path for path, entry in self.files.items() if entry.kind != ABSENT]
        for folder in {folder for path in needed for folder in folders_above(path)}:
            if kind_at(folder) != FOLDER:
                self.files.setdefault(folder, Entry(FOLDER, 0o755))

    def _committed(self) -> list[str]:
        """The files that were as in git, and have gone or changed."""
        checkpoint = self.checkpoint
        paths = [path for path in checkpoint.modes if not os.path.lexists(path)]
        for place in checkpoint.reach:
            if tree := self.trees.of(place):
                paths += [path for path in tree.changed if below(place, path) is not None]
        groups = self.trees.grouped(
            [p for p in paths if p not in checkpoint.files and p not in checkpoint.missed]
        )
        return [path for tree, group in groups.items() for path in group if path in tree.committed]

    def _is_unstaged(self, path: str, row: list[str]) -> bool:
        tree = self.trees.of(path)
        wanted = None if row[0] == _NO_ENTRY else (row[0], row[1])
        return tree is not None and tree.index.get(path) != wanted


def folders_above(path: str) -> list[str]:
    return [path[:at] for at in range(1, len(path)) if path[at] == "/"]


def kind_at(path: str) -> str:
    try:
        return _kind(os.lstat(path))
    except OSError:
        return ABSENT


def _kind(status: os.stat_result) -> str:
    return {stat.S_IFREG: FILE, stat.S_IFLNK: LINK, stat.S_IFDIR: FOLDER}.get(stat.S_IFMT(status.st_mode), "")


def _differs(path: str, entry: Entry) -> bool:
    try:
        status = os.lstat(path)
        if _kind(status) != entry.kind:
            return True
        if entry.kind == LINK:
            return os.readlink(path) != entry.content
        if stat.S_IMODE(status.st_mode) != entry.mode:
            return True
        if entry.kind == FOLDER or hash(change_stamp(status)) == entry.stamp:
            return False
        return status.st_size != entry.size or digest_of_file(path) != entry.content
    except OSError:
        return entry.kind != ABSENT
