"""What an actor has changed: the work tree against a snapshot from its start."""

from __future__ import annotations

import os

from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.notes import journal_text, save
from construct_evaluator.state.session.gits_work import mark, own_changes
from construct_evaluator.state.session.history import MAIN, dispatch_of
from construct_evaluator.state.session.retention import was_dropped
from construct_evaluator.state.work_tree.snapshots import part_of, unknown_changes
from construct_evaluator.system.files import Lock
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.state.session.history import History


def save_start(history: History, actor: str) -> None:
    """If several first calls race, the first to save wins: the others may already see what it wrote."""
    path = history.start_path(actor)
    start = _start_now(history, path)
    if actor == MAIN and "snapshot" in start and was_dropped(history):
        # Its real start is lost, so all uncommitted work may be its own.
        start["snapshot"] = part_of(start["snapshot"], ())
    with Lock(history.folder + "/starting"):
        if not os.path.exists(path):
            save(path, start)
            history.note_start()


def save_dispatch(history: History, specialist: str) -> None:
    path = history.start_path(dispatch_of(specialist))
    save(path, _start_now(history, path))


def _start_now(history: History, path: str) -> dict[str, Any]:
    order = history.next_order()
    try:
        snapshot = history.tree().snapshot()
        return {"order": order, "snapshot": snapshot, **mark(history, snapshot, path)}
    except GitError as error:
        return {"order": order, "cause": str(error)}


def changed(history: History) -> list[str] | Unknown:
    start = history.start()
    if start is None and history.actor != MAIN and history.host_names_agents():
        return []  # Its first call would have marked its start, so it made none.
    paths = since(history, start or {"cause": "the agent's start was not recorded"})
    if isinstance(paths, Unknown) or history.actor == MAIN:
        return paths
    return _without_others_work(history, paths)


def _without_others_work(history: History, paths: list[str]) -> list[str]:
    """Leave out the files that only other agents have written since this subagent started."""
    since = journal_text(history.folder + "/files").partition(b"\n%s\n" % history.journal_line("start"))[2]
    rows = [row for row in map(str.split, since.decode("latin-1").split("\n")) if len(row) == 3]
    own = {kind for actor, kind, _ in rows if actor == history.actor}
    if "dispatch" in own:
        return paths  # It answers for the work of the agents that it dispatched.
    # Where a host names no agent in its calls, the main agent's may be this one's.
    ours = {history.actor} if own else {history.actor, MAIN}
    writes = [(actor in ours, key) for actor, kind, key in rows if kind == "write"]
    theirs = {key for is_ours, key in writes if not is_ours} - {key for is_ours, key in writes if is_ours}
    if not theirs:
        return paths
    return [path for path in paths if history.file_key(f"{history.world.root}/{path}") not in theirs]


def created(history: History, changed: list[str]) -> list[str]:
    start = history.start()
    return history.tree().absent_from(start["snapshot"], changed) if changed and start else changed


def since(history: History, moment: dict[str, Any]) -> list[str] | Unknown:
    """The files that differ from a moment's `snapshot`. It has a `cause` where none could be taken.

    If it has a mark, git's work is left out.
    """
    if "cause" in moment:
        return unknown_changes(moment["cause"])
    try:
        changed = history.tree().changed_since(moment["snapshot"])
        return own_changes(history, history.world.root, moment, changed)
    except GitError as error:
        return unknown_changes(error)
