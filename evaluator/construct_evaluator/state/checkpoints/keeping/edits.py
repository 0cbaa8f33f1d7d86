"""Keeps a file that an edit tool or `-o` replaces. That is an ordinary edit, so a failure asks nothing."""

from __future__ import annotations

import os

from construct_evaluator.decision.matching.rebuilt import Rebuilt
from construct_evaluator.state.checkpoints.checkpoint import EDIT, Checkpoint
from construct_evaluator.state.checkpoints.keeping.git_state import keep_tree
from construct_evaluator.state.checkpoints.keeping.keeper import Keeper, action_of
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.state.checkpoints.upkeep import tidy_if_due

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.session.history import History

_SECONDS = 1.0
_MAX_BYTES = 4 << 20


def keep_replaced(history: History, paths: list[str]) -> None:
    if history.event.command:
        # A copy of each build would crowd the store.
        rebuilt, relative = Rebuilt(history.bundle.table("rebuilt"), history.world), history.world.relative
        paths = [path for path in paths if not rebuilt.may_be(relative(path) or path)]
    if not paths:
        return
    store = Store(history.world.project, history.bundle)
    checkpoint = Checkpoint(EDIT, history.world.root, action_of(history), history.call_key())
    try:
        with store.lock():
            Keeper(store, checkpoint, _MAX_BYTES, _SECONDS).keep(paths)
            for path in paths:
                keep_tree(checkpoint, os.path.dirname(path))
            if not checkpoint.is_empty():
                store.save(checkpoint)
    except OSError:
        return
    tidy_if_due(store)
