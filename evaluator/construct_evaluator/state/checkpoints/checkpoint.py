"""What one checkpoint holds."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Kinds of checkpoint, by when they are taken.
CALL = "call"  # Before a call that deletes or discards, or that was asked about.
OVERWRITE = "overwrite"  # Before any other command that overwrites.
EDIT = "edit"  # Before an edit tool replaces a whole file.
PROMPT = "prompt"
DAMAGED = "damaged"  # A prompt's, once the next prompt has found some of its work gone.
STRAY = "stray"  # After a script has written where it may not: those files as they were before.
UNDO = "undo"

# Kinds of entry.
FILE = "file"
LINK = "link"
FOLDER = "folder"
ABSENT = "absent"
COMMITTED = "committed"  # As in the commit that `trees` names.


class Entry:
    """What was at one path.

    content   A file's digest or a link's target.
    modified  In nanoseconds.
    stamp     While the file has this stamp it need not be read again. No file has the stamp 0.
    """

    __slots__ = ("content", "kind", "mode", "modified", "size", "stamp")

    def __init__(
        self, kind: str, mode: int = 0, content: str = "", size: int = 0, modified: int = 0, stamp: int = 0
    ) -> None:
        self.kind = kind
        self.mode = mode
        self.content = content
        self.size = size
        self.modified = modified
        self.stamp = stamp

    def as_json(self) -> list[Any]:
        return [self.kind, self.mode, self.content, self.size, self.modified, self.stamp]


class Checkpoint:
    """Every path in it is absolute.

    root      The project's folder in the work tree where it was taken.
    action    The command, with secrets hidden, or the tool.
    call      The call's key in the journal of calls.
    whole     Whether it holds all uncommitted work, and not only what one call would lose.
    files     An entry for each path.
    modes     The mode of each other file that the call may delete. Those that git holds come back from it.
    reach     Files and folders in which every tracked file that `files` lacks was as in its commit.
    trees     Each work tree concerned: its `head`, and its repository's `common` folder.
    staged    Index entries: the mode, the blob's id and its digest. A staged deletion has no digest.
    refs      Each has `git` (the repository), `name`, `commit`, a stash's `message`, and `pack`, the digest
              of the objects that nothing else reached. In an undo, `commit` is where the ref was, if
              anywhere, and `put` is where the undo put it.
    missed    What could not be kept, and why.
    undoes    For an undo: the checkpoint that it restored.
    replaces  For an undo: the paths at which it overwrote later work.
    finished  For an undo: whether it ran to its end.
    """

    def __init__(self, kind: str, root: str, action: str = "", call: str = "") -> None:
        self.id = os.urandom(6).hex()
        self.kind = kind
        self.time = time.time()
        self.root = root
        self.action = action
        self.call = call
        self.whole = False
        self.files: dict[str, Entry] = {}
        self.modes: dict[str, int] = {}
        self.reach: list[str] = []
        self.trees: dict[str, dict[str, str]] = {}
        self.staged: dict[str, list[str]] = {}
        self.refs: list[dict[str, str]] = []
        self.missed: dict[str, str] = {}
        self.undoes = ""
        self.replaces: list[str] = []
        self.finished = False

    def paths(self) -> list[str]:
        """Its files and links, staged ones too, sorted."""
        kept = {path for path, entry in self.files.items() if entry.kind != FOLDER}
        return sorted(kept.union(self.staged))

    def is_empty(self) -> bool:
        if self.refs or self.staged or (self.reach and not self.whole):
            return False
        return all(entry.kind == FOLDER for entry in self.files.values())

    def digests(self) -> set[str]:
        """All the contents that it needs."""
        files = {entry.content for entry in self.files.values() if entry.kind == FILE}
        return {*files, *(row[2] for row in self.staged.values()), *(ref["pack"] for ref in self.refs)} - {""}

    def move(self, old: str, new: str) -> None:
        """Follow a clone that was moved or copied from the folder `old`."""

        def moved(path: str) -> str:
            return new + path[len(old) :] if (path + "/").startswith(old + "/") else path

        self.root = moved(self.root)
        self.reach, self.replaces = list(map(moved, self.reach)), list(map(moved, self.replaces))
        for name in ("files", "modes", "trees", "staged", "missed"):
            setattr(self, name, {moved(path): value for path, value in getattr(self, name).items()})
        for record in (*self.trees.values(), *self.refs):
            record.update({key: moved(record[key]) for key in ("git", "common") if key in record})
