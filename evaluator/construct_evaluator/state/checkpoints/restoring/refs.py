"""Puts stashes and branches back, and takes that back. No commit that is there now is ever dropped."""

from __future__ import annotations

import os

from construct_evaluator.state.checkpoints.contents import Contents
from construct_evaluator.system.git import GitError, answer, attempt, git

Ref = dict[str, str]
_BRANCHES = "refs/heads/"


def label(ref: Ref) -> str:
    if _is_stash(ref):
        return f"stash `{ref['message']}`"
    return f"branch {ref['name'][len(_BRANCHES) :]}" if ref["name"].startswith(_BRANCHES) else ref["name"]


def is_pending(ref: Ref) -> bool:
    """Whether restoring it would change anything."""
    if not os.path.isdir(ref["git"]):
        return True  # Its repository comes back with the files.
    if _is_stash(ref):
        return ref["commit"] not in _stashes(ref) if ref["commit"] else ref["put"] in _stashes(ref)
    if "put" in ref:
        return _tip(ref["git"], ref["name"]) == ref["put"]
    holders = answer(ref["git"], "for-each-ref", "--format=%(refname)", "--contains", ref["commit"]).split(
        "\n"
    )
    return not {ref["name"], _spare_name(ref)}.intersection(holders)


def reverse_of(ref: Ref) -> Ref:
    """What an undo keeps: where the ref is now, and where it will be put."""
    if _is_stash(ref):
        return {**ref, "commit": "" if ref["commit"] else ref["put"], "put": ref["commit"]}
    name, tip = ref["name"], _tip(ref["git"], ref["name"])
    if "put" not in ref and (name == "HEAD" or (tip and not _can_advance(ref, tip))):
        name, tip = _spare_name(ref), ""
    return {**ref, "name": name, "commit": tip, "put": ref["commit"]}


def unpack(ref: Ref, contents: Contents) -> None:
    """Bring back the objects that git has collected. Raises GitError or OSError."""
    whole = ("rev-list", "--quiet", "--objects", ref["commit"], "--not", "--all")
    if ref["commit"] and ref["pack"] and attempt(ref["git"], *whole).status:
        git(ref["git"], "index-pack", "--stdin", stdin=contents.read(ref["pack"]))


def move(change: Ref) -> None:
    """Carry out what `reverse_of` has described. Raises GitError."""
    folder, name, old, new = change["git"], change["name"], change["commit"], change["put"]
    if _is_stash(change):
        if new:
            git(folder, "update-ref", "--create-reflog", "-m", change["message"] or "undo", "refs/stash", new)
        else:
            git(_checked_out(folder, "")[0], "stash", "drop", f"stash@{{{_stashes(change).index(old)}}}")
        return
    for top in _checked_out(folder, name):
        if not new:
            raise GitError(f"it is checked out in {top}")
        if old:
            attempt(top, "update-index", "-q", "--refresh")
            git(top, "read-tree", "-m", "-u", old, new)
    git(folder, "update-ref", "-m", "construct undo", *([name, new, old] if new else ["-d", name, old]))


def _can_advance(ref: Ref, tip: str) -> bool:
    """Not over later commits, and not if that would collide with work in its work tree."""
    if attempt(ref["git"], "merge-base", "--is-ancestor", tip, ref["commit"]).status:
        return False
    trial = ("read-tree", "--dry-run", "-m", "-u", tip, ref["commit"])
    for top in _checked_out(ref["git"], ref["name"]):
        attempt(top, "update-index", "-q", "--refresh")
        if attempt(top, *trial).status:
            return False
    return True


def _checked_out(folder: str, name: str) -> list[str]:
    """The work trees that are on a branch. With no name, all of them."""
    blocks = (block.split("\n") for block in answer(folder, "worktree", "list", "--porcelain").split("\n\n"))
    tops = [lines[0].partition(" ")[2] for lines in blocks if not name or f"branch {name}" in lines]
    return [top for top in tops if os.path.exists(top + "/.git")] or ([] if name else [folder])


def _spare_name(ref: Ref) -> str:
    return f"{_BRANCHES}restored-{ref['name'].removeprefix(_BRANCHES)}-{ref['commit'][:7]}"


def _is_stash(ref: Ref) -> bool:
    return ref["name"].startswith("stash@")


def _stashes(ref: Ref) -> list[str]:
    return answer(ref["git"], "rev-list", "--walk-reflogs", "refs/stash", "--").split()


def _tip(folder: str, name: str) -> str:
    return answer(folder, "rev-parse", "--quiet", "--verify", name) if os.path.isdir(folder) else ""
