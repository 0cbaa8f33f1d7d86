"""The checkpoints of a project, which its linked work trees share.

`list/` has a note for each checkpoint, written after its contents, so a kill leaves it whole or absent.
Whoever adds or reads contents shares the lock, and whoever removes them holds it alone.
"""

from __future__ import annotations

import os

from construct_evaluator.state.checkpoints.checkpoint import DAMAGED, PROMPT, Checkpoint, Entry
from construct_evaluator.state.checkpoints.contents import Contents
from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.notes import load, save
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import Lock, key_of, move_over, names_in, open_file, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.bundle.policy import Bundle

# Another format gets another folder, so no version removes contents whose notes it cannot read.
FORMAT = 1
_DEFAULTS = {"maxMegabytes": 1024, "maxDays": 14}
_NAME_PARTS = 5


class Listed:
    """What a note's name says, so that most work needs no note read. `order` does not rest on the clock."""

    def __init__(self, name: str) -> None:
        self.name = name
        order, moment, self.id, self.kind, self.tree = name.split("-")
        self.order = int(order)
        self.time = int(moment) / 1e6

    def is_prompt(self) -> bool:
        return self.kind in (PROMPT, DAMAGED)


class Store:
    def __init__(self, project: str, bundle: Bundle | None) -> None:
        self.folder = state_path(project, "checkpoints", str(FORMAT))
        self.contents = Contents(self.folder + "/contents")
        settings = _DEFAULTS | ((bundle.section("checkpoints") if bundle else None) or {})
        self.max_bytes: int = settings["maxMegabytes"] << 20
        self.max_seconds: int = settings["maxDays"] * 24 * 3600
        checkout = find_checkout(project)
        # The folder with which the store moves.
        self._anchor = checkout.common_dir.removesuffix("/.git") if checkout else project

    def lock(self, *, alone: bool = False, wait: bool = True) -> Lock:
        return Lock(self.folder + "/lock", shared=not alone, wait=wait)

    def restoring(self) -> Lock:
        """One restore at a time."""
        return Lock(self.folder + "/restoring")

    def listed(self) -> list[Listed]:
        """Newest first."""
        names = sorted(names_in(self.folder + "/list"), reverse=True)
        return [Listed(name) for name in names if name[:1].isdigit() and name.count("-") == _NAME_PARTS - 1]

    def newest(self, kind: str, root: str) -> Listed | None:
        tree = key_of(root)
        return next((one for one in self.listed() if (one.kind, one.tree) == (kind, tree)), None)

    def load(self, listed: Listed | None) -> Checkpoint | None:
        """None if it is damaged, or was removed meanwhile."""
        note = load(self.note_path(listed.name)) if listed else None
        if listed is None or note is None:
            return None
        anchor = note.pop("anchor")
        checkpoint = Checkpoint(listed.kind, note["root"])
        vars(checkpoint).update(note, kind=listed.kind, time=listed.time)
        checkpoint.files = {path: Entry(*row) for path, row in note["files"].items()}
        if anchor != self._anchor:
            checkpoint.move(anchor, self._anchor)
        return checkpoint

    def load_all(self) -> list[Checkpoint]:
        """Newest first."""
        return [checkpoint for checkpoint in map(self.load, self.listed()) if checkpoint]

    def save(self, checkpoint: Checkpoint) -> None:
        """Raises OSError."""
        if self.contents.added:
            tally = open_file(self.tally_path(), os.O_WRONLY | os.O_APPEND)
            with open(tally, "wb") as file:
                file.write(b"." * (self.contents.added // self.tally_unit() + 1))
        self._write(self._name(checkpoint), checkpoint)

    def rewrite(self, checkpoint: Checkpoint) -> None:
        """For one that is saved already. Raises OSError."""
        for listed in self.listed():
            if listed.id == checkpoint.id:
                self._write(listed.name, checkpoint)

    def drop(self, identity: str) -> None:
        """Its contents stay until the next upkeep."""
        for listed in self.listed():
            if listed.id == identity:
                remove(self.note_path(listed.name))

    def renew(self, listed: Listed, moment: float) -> None:
        """Make a checkpoint the newest, in place of another that would hold the same."""
        self._rename(listed, self._next_order(), moment, listed.kind)

    def reclassify(self, listed: Listed, kind: str) -> None:
        self._rename(listed, listed.order, listed.time, kind)

    def note_path(self, name: str) -> str:
        return f"{self.folder}/list/{name}"

    def tally_path(self) -> str:
        """This file grows by a byte for each unit that was stored since the last upkeep."""
        return self.folder + "/added"

    def tally_unit(self) -> int:
        return self.max_bytes >> 12

    def _write(self, name: str, checkpoint: Checkpoint) -> None:
        save(self.note_path(name), {**vars(checkpoint), "anchor": self._anchor})

    def _name(self, checkpoint: Checkpoint) -> str:
        tree = key_of(checkpoint.root)
        return _name(self._next_order(), checkpoint.time, checkpoint.id, checkpoint.kind, tree)

    def _next_order(self) -> int:
        newest = max((name for name in names_in(self.folder + "/list") if name[:1].isdigit()), default="0")
        return int(newest.partition("-")[0]) + 1

    def _rename(self, listed: Listed, order: int, moment: float, kind: str) -> None:
        try:
            name = _name(order, moment, listed.id, kind, listed.tree)
            move_over(self.note_path(listed.name), self.note_path(name))
        except FileNotFoundError:
            pass  # A hook of another session did the same.


def _name(order: int, moment: float, identity: str, kind: str, tree: str) -> str:
    return f"{order:010}-{round(moment * 1e6)}-{identity}-{kind}-{tree}"
