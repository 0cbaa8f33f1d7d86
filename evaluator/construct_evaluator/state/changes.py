"""What an actor has changed: the work tree against a snapshot from its start."""

from __future__ import annotations

import time

from construct_evaluator.state.history import MAIN
from construct_evaluator.state.snapshots import WorkTree
from construct_evaluator.state.store import SnapshotError, save
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.state.history import History


def save_start(history: History, actor: str) -> None:
    start: dict[str, Any] = {"time": time.time()}
    try:
        start["snapshot"] = history.tree().snapshot()
    except SnapshotError as error:
        start["cause"] = str(error)
    save(history.start_path(actor), start)


def changed(history: History) -> list[str] | Unknown:
    start = history.start()
    if start is None and history.actor != MAIN and history.host_names_agents():
        return []  # Its first call would have marked its start, so it made none.
    paths = since(history, start or {"cause": "the agent's start was not recorded"})
    return (
        paths if isinstance(paths, Unknown) or history.actor == MAIN else history.without_others_work(paths)
    )


def created(history: History, changed: list[str]) -> list[str]:
    start = history.start()
    return history.tree().absent_from(start["snapshot"], changed) if changed and start else changed


def since(history: History, moment: dict[str, Any]) -> list[str] | Unknown:
    """The files that differ from a moment's `snapshot`. It has a `cause` where none could be taken."""
    try:
        if "cause" in moment:
            raise SnapshotError(moment["cause"])
        return history.tree().changed_since(moment["snapshot"])
    except SnapshotError as error:
        return _unknown(error)


def uncommitted(root: str) -> list[str] | Unknown:
    try:
        return WorkTree(root).dirty()
    except SnapshotError as error:
        return _unknown(error)


def _unknown(error: SnapshotError) -> Unknown:
    return Unknown(f"which files changed ({error})")
