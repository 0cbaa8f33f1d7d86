"""Bounds how often an actor is sent back at its stop. After that the person is told instead."""

from __future__ import annotations

from construct_evaluator.state.store import load, remove, save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.history import History

MAX_BLOCKS = 3


def may_block(history: History) -> bool:
    """Count one more block in a row. A block that cannot be counted has no bound, so it is not made."""
    blocks = (load(_path(history)) or {"blocks": 0})["blocks"]
    if blocks >= MAX_BLOCKS:
        return False
    try:
        save(_path(history), {"blocks": blocks + 1})
    except OSError:
        return False
    return True


def reset(history: History) -> None:
    remove(_path(history))


def _path(history: History) -> str:
    return f"{history.folder}/blocks.{history.actor}"
