"""Tells the commits that were there before an agent began, or were fetched, from those made here since."""

from __future__ import annotations

import os
import re

from construct_evaluator.system.files import read_bytes
from construct_evaluator.system.git import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from construct_evaluator.system.checkouts import Checkout

_SECONDS = 4.0
# Lines of the reflog. A fetch from `.` only copies a ref of this repository.
_FETCHED = re.compile(r"(?:fetch|pull)(?!.* \.[ :]).*: (?:storing |fast-forward|forced-update)")
_MADE_HERE = re.compile(
    r"commit|cherry-pick|revert|am:|update by push|.*: Merge made by"
    r"|(?:rebase|pull).* \((?:pick|reword|edit|squash|fixup|continue|merge)\)"
)


def others_commits(checkout: Checkout, heads: list[str], known: list[str]) -> list[str]:
    """The newest commits under `heads` that were not made here since `known` were the tips of the refs.

    A commit's date and author prove nothing, so they are not read. Raises GitError.
    """
    new = {line[0]: line[1:] for line in map(str.split, _walk(checkout, heads, known, "--parents"))}
    own = set(new)
    if new:
        log = [line.partition(" ") for line in _lines(checkout, "log", "-g", "--all", "--format=%H %gs")]
        fetched = [commit for commit, _, how in log if _FETCHED.match(how)] + _last_fetch(checkout)
        own = set(_walk(checkout, heads, known + fetched))
        own.update(commit for commit, _, how in log if commit in new and _MADE_HERE.match(how))
        for commit, parents in reversed(new.items()):  # Parents come first.
            if not own.isdisjoint(parents):
                own.add(commit)
    edge = {*heads, *(parent for commit in own for parent in new[commit])} - own
    return _lines(checkout, "merge-base", "--independent", *sorted(edge)) if len(edge) > 1 else list(edge)


def _walk(checkout: Checkout, heads: list[str], without: Iterable[str], *options: str) -> list[str]:
    listed = "".join(f"{line}\n" for line in (*heads, *(f"^{commit}" for commit in without)))
    return _lines(checkout, "rev-list", "--topo-order", "--ignore-missing", *options, "--stdin", stdin=listed)


def _last_fetch(checkout: Checkout) -> list[str]:
    """`git fetch URL BRANCH` updates no ref, and so leaves no line in the reflog."""
    lines = os.fsdecode(read_bytes(checkout.git_dir + "/FETCH_HEAD")).splitlines()
    return [line.partition("\t")[0] for line in lines if "\t" in line and not line.endswith((" .", "\t."))]


def _lines(checkout: Checkout, *arguments: str, stdin: str = "") -> list[str]:
    return os.fsdecode(git(checkout.top, *arguments, stdin=stdin.encode(), timeout=_SECONDS)).splitlines()
