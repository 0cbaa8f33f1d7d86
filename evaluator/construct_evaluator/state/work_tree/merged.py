"""Which files are just as git makes them from other people's commits, in a checkout, a merge or a rebase."""

from __future__ import annotations

import os

from construct_evaluator.content.changed_lines import lines_only_in
from construct_evaluator.state.work_tree.origins import others_commits
from construct_evaluator.state.work_tree.snapshots import GIT_SECONDS
from construct_evaluator.system.files import read_bytes
from construct_evaluator.system.git import READ_ONLY, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from construct_evaluator.system.checkouts import Checkout

_MAX_MERGED = 8
_MARKERS = ("<<<<<<< ", "||||||| ", ">>>>>>> ")
_NO_ONE = {
    f"GIT_{role}_{part}": "construct" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}
_MERGE = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z")
_DIFF = ("diff", "-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules=none")


def as_git_made(
    checkout: Checkout, folder: str, paths: Collection[str], earlier_head: str, known: list[str]
) -> set[str]:
    """Those of `paths`, which start at `folder`, that nobody here has edited. Raises GitError.

    What the agent commits is left out of the merge, so committing an edit does not make it git's.
    """
    heads = list(filter(None, [checkout.commit(), *checkout.merging()]))
    tree = _Tree(checkout.top, folder)
    others = others_commits(checkout, heads, known)
    found = tree.matching(others, paths)
    if earlier_head and len(found) < len(paths):
        # A rebase leaves the earlier commits behind, and gives what merging with them would.
        with_earlier = others_commits(checkout, [*heads, earlier_head], known)
        if set(with_earlier) != set(others):
            found |= tree.matching(with_earlier, paths)
    return found


class _Tree:
    def __init__(self, top: str, folder: str) -> None:
        self._folder = folder
        self._prefix = (folder[len(top) :] + "/").lstrip("/")
        self._states = {line[2:]: line[:1] for line in self._git("ls-files", "-z", "-v").split("\0")}

    def matching(self, commits: list[str], paths: Collection[str]) -> set[str]:
        """The files that are as in the merge of the commits. In a conflict, either side will do."""
        if not 0 < len(commits) <= _MAX_MERGED:
            return set()
        merged, conflicts = self._merge(commits)
        conflicts.intersection_update(paths)
        found = self._as_in(merged, paths)
        for side in commits if conflicts else ():
            found |= self._as_in(side, conflicts)
        return found | {path for path in conflicts - found if self._is_unsettled(merged, path)}

    def _merge(self, commits: list[str]) -> tuple[str, set[str]]:
        merged, conflicts = commits[0], set()
        for other in commits[1:]:
            tree, *paths = self._git(*_MERGE, merged, other, accept=(0, 1)).rstrip("\0").split("\0")
            conflicts.update(paths)
            commit = ("commit-tree", "--no-gpg-sign", "-m", "merge", "-p", merged, "-p", other, tree)
            merged = tree if other == commits[-1] else self._git(*commit, env=os.environ | _NO_ONE).strip()
        return merged, conflicts

    def _as_in(self, tree: str, paths: Collection[str]) -> set[str]:
        same = set(paths).difference(self._git(*_DIFF, tree, "--").split("\0"))
        # `git diff` does not read a file that is untracked, or marked as unchanged.
        return {
            path
            for path in same
            if self._states.get(path) in ("H", "M") or not os.path.lexists(f"{self._folder}/{path}")
        }

    def _is_unsettled(self, merged: str, path: str) -> bool:
        """It still holds git's conflict, whose sides may have other labels and another order."""
        if self._states.get(path) != "M":
            return False
        expected = self._git("cat-file", "blob", f"{merged}:{self._prefix}{path}", accept=(0, 128))
        found = os.fsdecode(read_bytes(f"{self._folder}/{path}"))
        differing = f"{lines_only_in(expected, found)}\n{lines_only_in(found, expected)}".split("\n")
        return all(line.startswith(_MARKERS) for line in differing if line)

    def _git(
        self, *arguments: str, accept: tuple[int, ...] = (0,), env: Mapping[str, str] | None = None
    ) -> str:
        output = git(self._folder, *arguments, options=READ_ONLY, timeout=GIT_SECONDS, accept=accept, env=env)
        return os.fsdecode(output)
