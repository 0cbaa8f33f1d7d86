"""Keeps all uncommitted work and small ignored data, for when nobody can tell what a script will touch."""

from __future__ import annotations

import os

from construct_evaluator.decision.matching.rebuilt import Rebuilt
from construct_evaluator.state.checkpoints.checkpoint import DAMAGED, FILE, PROMPT, Checkpoint
from construct_evaluator.state.checkpoints.keeping.git_state import keep_staged, keep_tree
from construct_evaluator.state.checkpoints.keeping.keeper import Keeper
from construct_evaluator.state.checkpoints.keeping.walking import Walk
from construct_evaluator.state.checkpoints.likeness import kept_its_size
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.state.checkpoints.upkeep import tidy_if_due
from construct_evaluator.state.work_tree.snapshots import WorkTree
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import is_real_folder
from construct_evaluator.system.git import GitError
from construct_evaluator.system.layout import IN_WORK_TREE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.session.history import History

# The person waits for this at each prompt. What does not fit in the time is read at the next.
_SECONDS = 2.0
_PART_OF_STORE = 8
_LARGEST_BYTES = 16 << 20
_MAX_FILES = 20_000
# An ignored folder with more entries is a data set or a tool's output.
_MAX_IGNORED_ENTRIES = 500


def keep_at_prompt(history: History, tree: WorkTree | None) -> None:
    """`tree` is None for a project outside git. Raises OSError."""
    store, root = Store(history.world.project, history.bundle), history.world.root
    with store.lock():
        checkpoint, listed = Checkpoint(PROMPT, root), store.newest(PROMPT, root)
        earlier = store.load(listed)
        keeper = Keeper(store, checkpoint, store.max_bytes // _PART_OF_STORE, _SECONDS, earlier)
        keep_uncommitted(keeper, history, tree)
        if listed and earlier and _holding(earlier) == _holding(checkpoint):
            if _stamps(earlier) != _stamps(checkpoint):
                checkpoint.id = earlier.id
                store.rewrite(checkpoint)
            store.renew(listed, checkpoint.time)
        else:
            store.save(checkpoint)
            if listed and earlier and _has_lost_work(earlier, checkpoint):
                store.reclassify(listed, DAMAGED)
    tidy_if_due(store)


def whole_tree(root: str) -> WorkTree | None:
    """With its ignored files. None outside git. Raises GitError."""
    return WorkTree(root, list_ignored=True) if find_checkout(root) else None


def keep_uncommitted(keeper: Keeper, history: History, tree: WorkTree | None) -> None:
    root, rebuilt = history.world.root, Rebuilt(history.bundle.table("rebuilt"), history.world)
    keeper.checkpoint.whole = True
    if tree:
        _keep_repository(keeper, tree, rebuilt)
    else:
        walk = Walk(root, _MAX_FILES, lambda folder: _is_no_work(folder, rebuilt, False))
        keeper.keep([*walk.folders, *walk.files], _LARGEST_BYTES)


def _keep_repository(keeper: Keeper, tree: WorkTree, rebuilt: Rebuilt) -> None:
    top = tree.folder
    keep_tree(keeper.checkpoint, top)
    dirty = [f"{top}/{path}" for path in _without_rebuilt(tree.dirty(), top, rebuilt)]
    if len(dirty) <= _MAX_FILES:
        keeper.checkpoint.reach.append(top)
    nested = keeper.keep(dirty[:_MAX_FILES], _LARGEST_BYTES)
    keep_staged(keeper, {f"{top}/{path}": entry for path, entry in tree.staged.items()})
    data = _ignored_data([f"{top}/{path}" for path in tree.ignored], rebuilt)[:_MAX_FILES]
    keeper.keep(data, _LARGEST_BYTES)
    keeper.keep_folders_above(list(keeper.checkpoint.files), top)
    for folder in nested:
        if os.path.exists(folder + "/.git") and keeper.seconds_left() > 0:
            try:
                _keep_repository(keeper, WorkTree(folder, list_ignored=True), rebuilt)
            except GitError as error:
                keeper.miss(folder, error)


def _without_rebuilt(paths: list[str], top: str, rebuilt: Rebuilt) -> list[str]:
    """Leaves out a `node_modules` that nobody has told git to ignore."""
    folders = {path.rpartition("/")[0] for path in paths} - {""}
    left_out = {folder for folder in folders if rebuilt.is_always(f"{top}/{folder}", True)}
    return [path for path in paths if path.rpartition("/")[0] not in left_out]


def _ignored_data(ignored: list[str], rebuilt: Rebuilt) -> list[str]:
    data = []
    for path in ignored:
        if not is_real_folder(path):
            data += [] if _is_rebuilt(os.path.basename(path), rebuilt) else [path]
        elif not _is_no_work(path, rebuilt, True):
            walk = Walk(path, _MAX_IGNORED_ENTRIES, lambda folder: _is_no_work(folder, rebuilt, False))
            data += [] if walk.is_cut else [*walk.folders, *walk.files]
    return data


def _is_no_work(folder: str, rebuilt: Rebuilt, is_ignored: bool) -> bool:
    if folder.endswith(("/.git", "/" + IN_WORK_TREE)) or rebuilt.is_always(folder, True):
        return True
    if is_ignored and _is_rebuilt(os.path.basename(folder) + "/", rebuilt):
        return True
    return any(os.path.exists(f"{folder}/{mark}") for mark in rebuilt.marks)


def _is_rebuilt(ignored_name: str, rebuilt: Rebuilt) -> bool:
    return rebuilt.condition(ignored_name) not in ("", "never")


def _holding(checkpoint: Checkpoint) -> tuple[object, ...]:
    files = {path: (entry.kind, entry.mode, entry.content) for path, entry in checkpoint.files.items()}
    return files, checkpoint.staged, checkpoint.trees, checkpoint.missed


def _stamps(checkpoint: Checkpoint) -> dict[str, int]:
    return {path: entry.stamp for path, entry in checkpoint.files.items()}


def _has_lost_work(earlier: Checkpoint, now: Checkpoint) -> bool:
    """A quick guess, which decides only how long the earlier checkpoint is kept."""
    for path, entry in earlier.files.items():
        if entry.kind != FILE or path in now.missed:
            continue
        if path in now.files:
            if not kept_its_size(entry.size, now.files[path].size):
                return True
        elif earlier.trees == now.trees or not os.path.lexists(path):
            return True
    return False
