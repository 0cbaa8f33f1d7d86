"""Keeps what one call is about to lose."""

from __future__ import annotations

import os
import stat

from construct_evaluator.decision.matching.rebuilt import Rebuilt
from construct_evaluator.state.checkpoints.checkpoint import PROMPT
from construct_evaluator.state.checkpoints.keeping.git_state import keep_refs, keep_staged, keep_tree
from construct_evaluator.state.checkpoints.keeping.keeper import TOO_LARGE, Keeper
from construct_evaluator.state.checkpoints.keeping.walking import Walk
from construct_evaluator.state.checkpoints.likeness import companions_of
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import is_real_folder
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from construct_evaluator.model.losses import Losses
    from construct_evaluator.state.checkpoints.checkpoint import Checkpoint
    from construct_evaluator.state.checkpoints.store import Store
    from construct_evaluator.state.session.history import History

# Well inside the hook's deadline, so that a large loss is asked about and does not time the hook out.
_SECONDS = 6.0
_PART_OF_STORE = 4
_MAX_ENTRIES = 50_000
# Above this many files, it pays to load the last prompt's checkpoint and read only what has changed since.
_FEW_FILES = 50
_GITS_MODES = (0o644, 0o755)


def keep_losses(store: Store, checkpoint: Checkpoint, history: History, losses: Losses) -> None:
    """Fills the checkpoint. The caller holds the store's lock. Raises OSError."""
    is_large = losses.unknown or len(losses.files) > _FEW_FILES
    earlier = store.load(store.newest(PROMPT, checkpoint.root)) if is_large else None
    keeper = Keeper(store, checkpoint, store.max_bytes // _PART_OF_STORE, _SECONDS, earlier)
    keeper.keep([*losses.files, *losses.deleted])
    keeper.keep(filter(os.path.isfile, companions_of(checkpoint.files)))
    keep_staged(keeper, losses.index | losses.staged)
    keep_refs(keeper, losses.refs)
    for folder in {os.path.dirname(path) for path in (*checkpoint.files, *checkpoint.staged)}:
        keep_tree(keeper.checkpoint, folder)
    rebuilt = Rebuilt(history.bundle.table("rebuilt"), history.world)
    for target in dict.fromkeys((*_written(history, "delete"), *losses.work_trees, *losses.cleared)):
        _keep_surroundings(keeper, target, rebuilt)
    missed = dict(checkpoint.missed)
    # A move over a file is taken back whole only if its source comes back too.
    keeper.keep(filter(os.path.isfile, _written(history, "rename")))
    checkpoint.missed = missed
    keeper.keep_folders_above(list(checkpoint.files), "")
    if losses.unknown:
        _keep_all_uncommitted(keeper, history)
        _keep_what_git_forgets(keeper, rebuilt)


def _written(history: History, action: str) -> list[str]:
    return [
        effect.known_path
        for effect in history.event.effects
        if effect.facts.get("action") == action and isinstance(effect.facts.get("absolute"), str)
    ]


def _keep_surroundings(keeper: Keeper, target: str, rebuilt: Rebuilt) -> None:
    """What is no loss by itself, and is needed to make a deleted folder as it was."""
    checkpoint = keeper.checkpoint
    keep_tree(keeper.checkpoint, target)
    files = [target]
    if is_real_folder(target) and not rebuilt.is_always(target, True):
        walk = Walk(target, _MAX_ENTRIES, lambda path: _is_passed_over(path, rebuilt))
        keeper.keep(walk.folders)
        files = walk.files
        # The project's own history is a gate's business, and the checkpoints lie in it.
        for top in walk.folders:
            if os.path.lexists(top + "/.git") and not (checkpoint.root + "/").startswith(top + "/"):
                _keep_repository(keeper, top, files)
    checkpoint.modes |= _modes_of(set(files).difference(checkpoint.files, checkpoint.missed))


def _keep_repository(keeper: Keeper, top: str, files: list[str]) -> None:
    checkout = find_checkout(top)
    if checkout is None or checkout.top != top:
        return
    keep_tree(keeper.checkpoint, top)
    if checkout.git_dir.startswith(top + "/"):
        # Its history goes too, so git could not give the committed files back.
        keeper.keep(path for path in files if path.startswith(top + "/"))
    else:
        keeper.keep([top + "/.git"])
        if checkout.git_dir == checkout.common_dir:
            return  # A submodule's history stays with the project's.
    walk = Walk(checkout.git_dir, _MAX_ENTRIES, lambda path: path == checkout.git_dir + "/construct")
    keeper.keep([*walk.folders, *walk.files])
    if walk.is_cut:
        keeper.miss(checkout.git_dir, OSError(TOO_LARGE))


def _keep_all_uncommitted(keeper: Keeper, history: History) -> None:
    """What does not fit is no reason to ask, since nothing says that the call touches it."""
    from construct_evaluator.state.checkpoints.keeping.uncommitted import keep_uncommitted, whole_tree

    missed = dict(keeper.checkpoint.missed)
    try:
        keep_uncommitted(keeper, history, whole_tree(history.world.root))
    except GitError as error:
        keeper.miss(keeper.checkpoint.root, error)
    else:
        keeper.checkpoint.missed = missed


def _keep_what_git_forgets(keeper: Keeper, rebuilt: Rebuilt) -> None:
    """The project's empty folders, and its modes that a checkout would not give."""
    checkpoint = keeper.checkpoint
    walk = Walk(checkpoint.root, _MAX_ENTRIES, lambda path: _is_passed_over(path, rebuilt))
    missed, filled = dict(checkpoint.missed), set(map(os.path.dirname, walk.files))
    keeper.keep(folder for folder in walk.folders if folder not in filled)
    checkpoint.missed = missed
    modes = _modes_of(path for path in walk.files if path not in checkpoint.files)
    checkpoint.modes |= {path: mode for path, mode in modes.items() if mode not in _GITS_MODES}


def _is_passed_over(folder: str, rebuilt: Rebuilt) -> bool:
    return folder.endswith("/.git") or rebuilt.is_always(folder, True)


def _modes_of(paths: Iterable[str]) -> dict[str, int]:
    modes = {}
    for path in paths:
        try:
            modes[path] = stat.S_IMODE(os.lstat(path).st_mode)
        except OSError:
            continue
    return modes
