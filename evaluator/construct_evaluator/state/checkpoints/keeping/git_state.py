"""Keeps what git holds only until it collects its garbage: staged text, stashes and branches."""

from __future__ import annotations

import os

from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.git import READ_ONLY, GitError, batch_contents, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from construct_evaluator.model.losses import LostRef
    from construct_evaluator.state.checkpoints.checkpoint import Checkpoint
    from construct_evaluator.state.checkpoints.keeping.keeper import Keeper

_DELETED, _SUBMODULE = "000000", "160000"


def keep_tree(checkpoint: Checkpoint, path: str) -> None:
    """Record the work tree that holds a path: its commit, and where its objects are."""
    checkout = find_checkout(path)
    if checkout and checkout.top not in checkpoint.trees:
        checkpoint.trees[checkout.top] = {"head": checkout.commit() or "", "common": checkout.common_dir}


def keep_staged(keeper: Keeper, staged: Mapping[str, Sequence[str]]) -> None:
    """`staged` has each index entry's mode and blob id."""
    known = keeper.earlier.staged if keeper.earlier else {}
    digests = {blob: content for _, blob, content in known.values()}
    unread: dict[str, list[str]] = {}
    for path, (mode, blob) in staged.items():
        if mode in (_DELETED, _SUBMODULE) or blob in digests:
            keeper.checkpoint.staged[path] = [mode, blob, digests.get(blob, "")]
        elif checkout := find_checkout(os.path.dirname(path)):
            unread.setdefault(checkout.top, []).append(path)
    for top, paths in unread.items():
        try:
            blobs = _ask(keeper, top, [staged[path][1] for path in paths], "cat-file", "--batch")
            for path, content in zip(paths, batch_contents(blobs)):
                if content is not None:
                    keeper.checkpoint.staged[path] = [*staged[path], keeper.put(content)]
        except (GitError, OSError) as error:
            for path in set(paths).difference(keeper.checkpoint.staged):
                keeper.miss(path, error)


def keep_refs(keeper: Keeper, refs: Sequence[LostRef]) -> None:
    for top in dict.fromkeys(ref.repository for ref in refs):
        lost = [ref for ref in refs if ref.repository == top]
        checkout = find_checkout(top)
        try:
            pack = keeper.put(_pack(keeper, top, lost))
        except (GitError, OSError) as error:
            pack = ""  # The commit's id is still worth keeping, until git collects it.
            for ref in lost:
                keeper.miss(ref.name, error)
        common = checkout.common_dir if checkout else top
        keeper.checkpoint.refs += [
            {"git": common, "name": ref.name, "commit": ref.commit, "message": ref.message, "pack": pack}
            for ref in lost
        ]


def _pack(keeper: Keeper, top: str, lost: list[LostRef]) -> bytes:
    """The objects of these refs that no other branch or tag reaches."""
    going = {ref.name for ref in lost}
    kinds = ("refs/heads", "refs/remotes", "refs/tags")
    listing = _ask(keeper, top, [], "for-each-ref", "--format=%(objectname) %(refname)", *kinds)
    rows = (line.partition(" ") for line in os.fsdecode(listing).splitlines())
    others = {commit for commit, _, name in rows if name not in going}
    revisions = [*(ref.commit for ref in lost), *("^" + commit for commit in others)]
    return _ask(keeper, top, revisions, "pack-objects", "--revs", "--stdout", "--quiet", "--window=0")


def _ask(keeper: Keeper, top: str, lines: list[str], *arguments: str) -> bytes:
    stdin = "".join(line + "\n" for line in lines).encode()
    return git(top, *arguments, stdin=stdin, options=READ_ONLY, timeout=min(keeper.seconds_left(), 300))
