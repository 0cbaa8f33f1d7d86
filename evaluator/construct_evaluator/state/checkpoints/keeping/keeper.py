"""Copies files into a checkpoint, within a size and a time."""

from __future__ import annotations

import os
import stat
import time

from construct_evaluator.state.checkpoints.checkpoint import ABSENT, FILE, FOLDER, LINK, Entry
from construct_evaluator.state.checkpoints.contents import CHUNK, file_chunks
from construct_evaluator.state.work_tree.fingerprints import may_change_unseen
from construct_evaluator.system.files import change_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from construct_evaluator.state.checkpoints.checkpoint import Checkpoint
    from construct_evaluator.state.checkpoints.store import Store
    from construct_evaluator.state.session.history import History

TOO_LARGE = "it is too large to keep"
_SHOWN_CHARACTERS = 200


class Keeper:
    """Fills `checkpoint`. What cannot be kept goes in its `missed`. The caller holds the store's lock.

    room     The bytes that may still be kept.
    earlier  What is untouched since this checkpoint is not read again.
    """

    def __init__(
        self,
        store: Store,
        checkpoint: Checkpoint,
        room: int,
        seconds: float,
        earlier: Checkpoint | None = None,
    ) -> None:
        self.store = store
        self.checkpoint = checkpoint
        self.room = room
        self.deadline = time.monotonic() + seconds
        self.earlier = earlier
        disk = os.statvfs(store.folder)
        # A checkpoint must not be what fills the disk.
        self._free = disk.f_bavail * disk.f_frsize // 2 if disk.f_blocks else room

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def keep(self, paths: Iterable[str], largest: float = float("inf")) -> list[str]:
        """Keep what is at each path, the smallest files first. Gives the folders, which are not entered."""
        files, folders, entries = [], [], self.checkpoint.files
        for path in list(paths):
            try:
                status = os.lstat(path)
                if stat.S_ISREG(status.st_mode):
                    files.append((status.st_size, path, status))
                elif stat.S_ISLNK(status.st_mode):
                    entries[path] = Entry(LINK, 0, os.readlink(path))
                elif stat.S_ISDIR(status.st_mode):
                    entries[path] = Entry(FOLDER, stat.S_IMODE(status.st_mode))
                    folders.append(path)
            except (FileNotFoundError, NotADirectoryError):
                entries[path] = Entry(ABSENT)
            except OSError as error:
                self.miss(path, error)
        for size, path, status in sorted(files):
            if path in entries:
                continue
            try:
                if size > self.room or size > largest:
                    raise OSError(TOO_LARGE)
                entries[path] = self._file(path, status)
                self.room -= size
            except OSError as error:
                self.miss(path, error)
        return folders

    def keep_folders_above(self, paths: Iterable[str], top: str) -> None:
        """For their modes: a private folder must not come back open to all."""
        folders: set[str] = set()
        for folder in {path.rpartition("/")[0] for path in paths}:
            while folder.startswith(top + "/") and folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        self.keep(filter(os.path.isdir, folders.difference(self.checkpoint.files)))

    def put(self, data: bytes) -> str:
        """Keep bytes that are no file. Raises OSError."""
        if len(data) > self.room:
            raise OSError(TOO_LARGE)
        self._require_space(len(data))
        self.room -= len(data)
        return self.store.contents.put_bytes(data)

    def miss(self, what: str, error: Exception) -> None:
        self.checkpoint.missed[what] = cause_of(error)

    def _file(self, path: str, status: os.stat_result) -> Entry:
        stamp = hash(change_stamp(status))
        known = self.earlier.files.get(path) if self.earlier else None
        if known and known.stamp == stamp:
            return known
        self._require_space(status.st_size)
        if may_change_unseen(status, time.time()):
            stamp = 0
        chunks, contents = file_chunks(path, self.deadline), self.store.contents
        content = contents.put(chunks) if status.st_size > CHUNK else contents.put_bytes(b"".join(chunks))
        return Entry(FILE, stat.S_IMODE(status.st_mode), content, status.st_size, status.st_mtime_ns, stamp)

    def _require_space(self, size: int) -> None:
        if self.store.contents.added + size > self._free:
            raise OSError("the disk is too full")
        if self.seconds_left() < 0:
            raise TimeoutError("time ran out")


def action_of(history: History) -> str:
    """The call, as the list of checkpoints shows it."""
    command = history.event.command
    return history.bundle.redactor(command).text(command)[:_SHOWN_CHARACTERS] or history.event.tool


def cause_of(error: Exception) -> str:
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]
