"""Keeps the store within its size and age, and erases what no checkpoint needs."""

from __future__ import annotations

import os
import time

from construct_evaluator.state.checkpoints.checkpoint import (
    CALL,
    DAMAGED,
    EDIT,
    OVERWRITE,
    PROMPT,
    STRAY,
    UNDO,
)
from construct_evaluator.system.files import PARTIAL, age, remove, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.checkpoints.store import Listed, Store

# Kinds, their part of the store's size, and how many are kept. Each row pushes out only its own, so no
# stream of prompts or rewrites can cost a loss its checkpoint.
_SHARES = (
    ((CALL, UNDO), 3 / 6, 1000),
    ((DAMAGED, STRAY), 1 / 6, 100),
    ((OVERWRITE, EDIT), 1 / 6, 300),
    ((PROMPT,), 1 / 6, 50),
)
# Upkeep reads every note, so it waits until this part of the size has been added, or too many are listed.
_SLACK = 1 / 16
_SLACK_COUNT = 1.5
_DAY = 24 * 3600


def tidy_if_due(store: Store, *, now: bool = False) -> None:
    """Never waits for another process, and never fails: a later checkpoint does the job."""
    try:
        if now or _is_due(store):
            with store.lock(alone=True, wait=False):
                _evict(store)
    except OSError:
        pass


def forget(store: Store, identity: str) -> None:
    """Erase a checkpoint, and each content that no other holds. Raises OSError."""
    with store.lock(alone=True):
        for listed in store.listed():
            if listed.id == identity:
                os.unlink(store.note_path(listed.name))
        _erase_all_but(store, set().union(*(checkpoint.digests() for checkpoint in store.load_all())))


def _is_due(store: Store) -> bool:
    stamp, tally, listed = store.folder + "/tidied", store.tally_path(), store.listed()
    if not os.path.exists(stamp) or age(os.path.getmtime(stamp), time.time()) > _DAY:
        return True
    if os.path.exists(tally) and os.path.getsize(tally) * store.tally_unit() > store.max_bytes * _SLACK:
        return True
    counts = ((sum(one.kind in kinds for one in listed), most) for kinds, _, most in _SHARES)
    return any(count > most * _SLACK_COUNT for count, most in counts) or any(
        _is_expired(store, one) for one in listed[-1:]
    )


def _is_expired(store: Store, listed: Listed) -> bool:
    # Not `age`: setting the clock back must not erase every checkpoint. Count and size still bound them.
    return time.time() - listed.time > store.max_seconds


def _evict(store: Store) -> None:
    needed: set[str] = set()
    everything = store.listed()
    for kinds, part, most in _SHARES:
        room = store.max_bytes * (1 - _SLACK) * part
        for rank, listed in enumerate(one for one in everything if one.kind in kinds):
            checkpoint = store.load(listed) if rank < most and not _is_expired(store, listed) else None
            own = checkpoint.digests() - needed if checkpoint else set()
            size = sum(map(store.contents.size, own)) + os.path.getsize(store.note_path(listed.name))
            if checkpoint and (size <= room or rank == 0):
                needed |= own
                room -= size
            else:
                remove(store.note_path(listed.name))
    _erase_all_but(store, needed)
    remove(store.tally_path())
    write_atomically(store.folder + "/tidied", b"")


def _erase_all_but(store: Store, needed: set[str]) -> None:
    """Nobody is writing, so a partial file is one that a killed process left."""
    for folder, _, names in os.walk(store.folder):
        for name in names:
            if name.endswith(PARTIAL) or (folder == store.contents.folder and name not in needed):
                os.unlink(f"{folder}/{name}")
