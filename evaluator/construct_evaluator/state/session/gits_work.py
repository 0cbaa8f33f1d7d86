"""What a checkout, a merge or a rebase brings is not the agent's own change.

A mark is what that is later told by: `known`, the commits that the refs named when the agent began, and
`merging`, the uncommitted files that a merge under way had written.
"""

from __future__ import annotations

import os

from construct_evaluator.state.notes import load, save
from construct_evaluator.state.work_tree.snapshots import GIT_SECONDS
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.git import GitError, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from construct_evaluator.state.session.history import History
    from construct_evaluator.state.work_tree.snapshots import Snapshot


def mark(history: History, snapshot: Snapshot, start_path: str = "") -> dict[str, Any]:
    """To keep beside a new snapshot, of a start or of a call. Raises GitError or OSError.

    An actor's calls share one list until it stops, so what it commits in one is still its own in the next.
    """
    root = history.world.root
    path = f"{start_path}.commits" if start_path else f"{history.own_folder('commits')}/known"
    if start_path or not os.path.exists(path):
        tips = git(root, "rev-parse", "--all", timeout=GIT_SECONDS).decode().split()
        save(path, {"commits": sorted({*tips, snapshot["head"]} - {""})})
    checkout = find_checkout(root)
    is_merging = checkout and checkout.merging()
    merging = _as_git_made(root, snapshot["files"], "", path) if is_merging else ()
    return {"known": os.path.relpath(path, history.folder), "merging": sorted(merging)}


def own_changes(history: History, root: str, moment: dict[str, Any], changed: list[str]) -> list[str]:
    """`changed` without git's work. The moment has a `snapshot`, and may have a mark."""
    checkout, snapshot = find_checkout(root), moment["snapshot"]
    if not (changed and checkout and "known" in moment):
        return changed
    if (checkout.commit() or "") == snapshot["head"] and not (moment["merging"] or checkout.merging()):
        return changed
    # To discard somebody's uncommitted work is a change, whatever takes its place.
    clean = set(changed) - (snapshot["files"].keys() - moment["merging"])
    gits = _as_git_made(root, clean, snapshot["head"], f"{history.folder}/{moment['known']}")
    return [path for path in changed if path not in gits]


def _as_git_made(root: str, paths: Collection[str], earlier_head: str, known_path: str) -> set[str]:
    """Empty where it cannot be told, as with a git before 2.38, which cannot merge in memory."""
    from construct_evaluator.state.work_tree.merged import as_git_made

    checkout, known = find_checkout(root), load(known_path)
    if not (paths and checkout and known):
        return set()
    try:
        return as_git_made(checkout, root, paths, earlier_head, known["commits"])
    except GitError:
        return set()
