"""Notes how files stood before a session's agents wrote them. `owners.py` reads the notes.

An edit costs a `stat`, a hash and one line here. Git is asked only when something is about to be lost.
"""

from __future__ import annotations

import os
import stat
import time

from construct_evaluator.state.notes import add_line
from construct_evaluator.system import jsonio
from construct_evaluator.system.files import key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from construct_evaluator.model.effects import Effect

# What a note says of its path. A line is the time, one of these, the path, and the details.
# For the first two, a key stands for the path.
ABSENT = "absent"
FOUND = "found"  # Its ctime, its mtime, and its blob id if it is small.
CARRIED = "carried"  # It takes the place of the path that follows.
# The path is a repository. The commit of a person's stash that is applied there follows.
APPLIED = "applied"
# The path is a repository. Whether the stash that is being made there holds only the agents' work follows.
STASHED = "stashed"

JOURNAL = "/sightings"
# It exists once something has been carried to the temp folder, where otherwise nothing is at stake.
CARRIED_TO_TEMP = "/carried-to-temp"
_JOURNAL_BYTES = 4 * 1024 * 1024
_MOST_HASHED_BYTES = 256 * 1024
_MOST_HASHED_FILES = 20


def note(folder: str, rows: Iterable[Sequence[object]]) -> None:
    now = time.time()
    if lines := [jsonio.dumps([now, *row]).encode() for row in rows]:
        add_line(folder + JOURNAL, b"\n".join(lines), _JOURNAL_BYTES)


def note_call(folder: str, effects: Sequence[Effect], stakes: Callable[[], Any]) -> None:
    """Before a call that is going ahead. `folder` is the session's, and `stakes` gives its `Stakes`."""
    for effect in effects:
        if not {"stashes", "applies"}.isdisjoint(effect.facts.get("discard", ())):
            stakes().note_stashing(effect)
    writes = [one for one in effects if one.kind == "write" and isinstance(one.facts["absolute"], str)]
    taken = {one.known_path for one in writes if _takes(one)}
    rows: list[Sequence[object]] = []
    for effect in writes:
        facts, path = effect.facts, effect.known_path
        # A folder in the temp folder may be a work tree.
        if (facts["zone"] != "temp" or facts["extent"] != "file") and facts.get("action") != "delete":
            rows += _as_found(path, is_hashed=len(rows) < _MOST_HASHED_FILES)
        if facts.get("copy-of") in taken and facts.get("action") != "delete":
            rows += [*_as_found(facts["copy-of"], is_hashed=False), (CARRIED, path, facts["copy-of"])]
            if facts["zone"] == "temp":
                add_line(folder + CARRIED_TO_TEMP, b"", 1)
    note(folder, rows)


def _takes(effect: Effect) -> bool:
    return effect.facts.get("action") in ("delete", "rename") or "overwrites" in effect.facts


def _as_found(path: str, is_hashed: bool) -> list[Sequence[object]]:
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return [(ABSENT, key_of(_topmost_absent(path)))]
    except (OSError, ValueError):
        return []
    if stat.S_ISDIR(status.st_mode):
        return []
    is_hashed &= stat.S_ISREG(status.st_mode) and status.st_size <= _MOST_HASHED_BYTES
    return [(FOUND, key_of(path), status.st_ctime, status.st_mtime, _blob_id(path) if is_hashed else "")]


def _topmost_absent(path: str) -> str:
    while not os.path.lexists(parent := os.path.dirname(path)):
        path = parent
    return path


def _blob_id(path: str) -> str:
    from construct_evaluator.state.work_tree.fingerprints import object_id

    try:
        with open(path, "rb", buffering=0) as file:
            return object_id(b"blob", file.readall(), "")
    except OSError:
        return ""
