"""Carries out a plan, having first kept all that it overwrites.

Each file is replaced in one step. After a kill, the same plan is made again from what still differs.
"""

from __future__ import annotations

import os
import shutil
import stat

from construct_evaluator.state.checkpoints.checkpoint import (
    ABSENT,
    COMMITTED,
    FILE,
    FOLDER,
    LINK,
    UNDO,
    Checkpoint,
    Entry,
)
from construct_evaluator.state.checkpoints.keeping.git_state import keep_staged
from construct_evaluator.state.checkpoints.keeping.keeper import Keeper, cause_of
from construct_evaluator.state.checkpoints.keeping.walking import Walk
from construct_evaluator.state.checkpoints.restoring import refs
from construct_evaluator.state.checkpoints.restoring.plan import Plan, folders_above, kind_at
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.system.files import PARTIAL, move_over, remove, stage
from construct_evaluator.system.git import GitError, git

_UNLIMITED = 1 << 62
# Always the same, so that a second try removes what a killed one left.
_STAGED_NAME = "/.construct-undo" + PARTIAL


class NotKept(Exception):
    """What would be overwritten could not be kept, so nothing was changed."""


def apply(store: Store, plan: Plan) -> tuple[Checkpoint, dict[str, str]]:
    """Gives the undo's own checkpoint, and why anything was not restored. The caller holds both locks."""
    failures: dict[str, str] = {}
    undo = Checkpoint(UNDO, plan.checkpoint.root, f"undo {plan.checkpoint.id}")
    undo.undoes, undo.replaces, undo.trees = plan.checkpoint.id, plan.later_work, plan.checkpoint.trees
    keeper = Keeper(store, undo, _UNLIMITED, _UNLIMITED)
    _fetch_committed(store, plan, failures)
    _keep_present(keeper, plan)
    present = [ref for ref in plan.refs if os.path.isdir(ref["git"])]
    _restore_refs(store, undo, present, failures)
    _restore_files(store, plan.files, failures)
    _restore_refs(
        store, undo, [ref for ref in plan.refs if ref not in present and refs.is_pending(ref)], failures
    )
    _restore_index(store, plan, failures)
    undo.finished = not failures
    store.rewrite(undo)
    return undo, failures


def _fetch_committed(store: Store, plan: Plan, failures: dict[str, str]) -> None:
    """Turn each entry that git holds into an ordinary one."""
    scratch = store.folder + "/scratch"
    wanted = [path for path, entry in plan.files.items() if entry.kind == COMMITTED]
    for tree, paths in plan.trees.grouped(wanted).items():
        copies = {path: f"{scratch}/files{path[len(tree.top) :]}" for path in paths}
        keeper = Keeper(store, Checkpoint(UNDO, scratch), _UNLIMITED, _UNLIMITED)
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            tree.check_out(paths, scratch)
            keeper.keep(copies.values())
        except (GitError, OSError) as error:
            keeper.checkpoint.missed = dict.fromkeys(copies.values(), cause_of(error))
        shutil.rmtree(scratch, ignore_errors=True)
        for path, copy in copies.items():
            mode = plan.files.pop(path).mode
            if copy in keeper.checkpoint.missed:
                failures[path] = keeper.checkpoint.missed[copy]
            else:
                plan.files[path] = entry = keeper.checkpoint.files[copy]
                entry.mode = mode or entry.mode


def _keep_present(keeper: Keeper, plan: Plan) -> None:
    """Raises NotKept or OSError."""
    undo = keeper.checkpoint
    # What seems to be under a link lies elsewhere, and is not touched.
    links = {path for path in plan.files if kind_at(path) == LINK}
    behind = [path for path in plan.files if links.intersection(folders_above(path))] if links else []
    for folder in keeper.keep(plan.files.keys() - behind):
        if plan.files[folder].kind in (FILE, LINK):
            walk = Walk(folder, _UNLIMITED)
            keeper.keep([*walk.folders, *walk.files])
    undo.files |= {path: Entry(ABSENT) for path in behind}
    for tree, paths in plan.trees.grouped(list(plan.staged)).items():
        keep_staged(
            keeper,
            {path: tree.index.get(path, ("000000", "0" * len(plan.staged[path][1]))) for path in paths},
        )
    if undo.missed:
        path, cause = next(iter(undo.missed.items()))
        raise NotKept(f"{path} would be overwritten, and cannot be kept first: {cause}")
    for killed in keeper.store.load_all():
        if killed.undoes == undo.undoes and not killed.finished:
            undo.files, undo.staged = killed.files | undo.files, killed.staged | undo.staged
            undo.refs += killed.refs
            undo.replaces = [*killed.replaces, *undo.replaces]
            break
    keeper.store.save(undo)


def _restore_refs(store: Store, undo: Checkpoint, lost: list[refs.Ref], failures: dict[str, str]) -> None:
    # The oldest stash goes back first, so that they keep their order.
    for ref in reversed(lost):
        try:
            refs.unpack(ref, store.contents)
            change = refs.reverse_of(ref)
            undo.refs.append(change)
            store.rewrite(undo)
            refs.move(change)
        except (GitError, OSError) as error:
            failures[refs.label(ref)] = cause_of(error)


def _restore_files(store: Store, files: dict[str, Entry], failures: dict[str, str]) -> None:
    gone = [path for path in sorted(files, reverse=True) if files[path].kind == ABSENT]
    folders = [path for path in sorted(files, reverse=True) if files[path].kind == FOLDER]
    # Folders get their modes last, since one may be read-only.
    steps = [(path, False) for path in (*gone, *sorted(files.keys() - gone))] + [
        (path, True) for path in folders
    ]
    for path, is_last in steps:
        try:
            if os.path.realpath(os.path.dirname(path)) != os.path.dirname(path):
                if files[path].kind != ABSENT:
                    raise OSError("a folder above it is now a link")
            elif is_last:
                if kind_at(path) == FOLDER:
                    os.chmod(path, files[path].mode)
            else:
                _put(store, path, files[path])
        except OSError as error:
            failures.setdefault(path, cause_of(error))


def _put(store: Store, path: str, entry: Entry) -> None:
    kind = kind_at(path)
    if entry.kind == ABSENT:
        if kind not in (ABSENT, FOLDER):
            os.unlink(path)
        elif kind == FOLDER and not os.listdir(path):
            os.rmdir(path)
    elif entry.kind == FOLDER:
        if kind != FOLDER:
            remove(path)
            os.mkdir(path, entry.mode | stat.S_IRWXU)
    else:
        staged = os.path.dirname(path) + _STAGED_NAME
        remove(staged)
        if entry.kind == LINK:
            os.symlink(entry.content, staged)
        else:
            stage(staged, store.contents.chunks(entry.content), entry.mode, exact_mode=True)
        if kind == FOLDER:
            shutil.rmtree(path)
        move_over(staged, path)


def _restore_index(store: Store, plan: Plan, failures: dict[str, str]) -> None:
    for tree, paths in plan.trees.grouped(list(plan.staged)).items():
        lines = b""
        try:
            texts = (store.contents.read(plan.staged[path][2]) for path in paths if plan.staged[path][2])
            stream = b"".join(b"blob\ndata %d\n%s\n" % (len(text), text) for text in texts)
            git(tree.top, "fast-import", "--quiet", stdin=stream)
            for path in paths:
                mode, blob, _ = plan.staged[path]
                lines += os.fsencode(f"{mode} {blob}\t{path[len(tree.top) + 1 :]}\0")
            git(tree.top, "update-index", "-z", "--index-info", stdin=lines)
        except (GitError, OSError) as error:
            failures[f"the index of {tree.top}"] = cause_of(error)
