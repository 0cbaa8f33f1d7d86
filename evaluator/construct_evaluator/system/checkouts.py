"""Finds the git work tree around a folder and reads its refs, mostly without starting git."""

from __future__ import annotations

import os

_ON_BRANCH = "ref: refs/heads/"
_SYMBOLIC = "ref: "
# A repository that keeps its refs in the reftable format leaves this in HEAD for older tools.
_REFTABLE_HEAD = "ref: refs/heads/.invalid"


class Checkout:
    """One work tree. Linked worktrees of a repository share `common_dir`."""

    def __init__(self, top: str, git_dir: str) -> None:
        self.top = top
        self.git_dir = git_dir
        common = _text(git_dir + "/commondir")
        self.common_dir = os.path.realpath(os.path.join(git_dir, common)) if common else git_dir

    def branch(self) -> str | None:
        """The current branch: empty when HEAD is detached, None when it cannot be read."""
        head = _text(self.git_dir + "/HEAD")
        if head == _REFTABLE_HEAD:
            return self._ask_git("branch", "--show-current")
        if not head:
            return None
        return head.removeprefix(_ON_BRANCH) if head.startswith(_ON_BRANCH) else ""

    def commit(self, name: str = "HEAD") -> str | None:
        """The commit that a branch or other revision names, or None."""
        if name == "HEAD":
            found = _text(self.git_dir + "/HEAD")
            if found.startswith(_SYMBOLIC):
                found = _text(f"{self.common_dir}/{found.removeprefix(_SYMBOLIC)}")
            if found and not found.startswith(_SYMBOLIC):
                return found
        return self._ask_git("rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}")

    def merging(self) -> list[str]:
        """The commits that a merge or a rebase which is under way brings in."""
        is_rebasing = os.path.isdir(self.git_dir + "/rebase-merge")
        return _text(self.git_dir + ("/REBASE_HEAD" if is_rebasing else "/MERGE_HEAD")).split()

    def edited(self, path: str) -> bool:
        """Whether a tracked file there differs from the index and has no conflict. True if git cannot say."""
        status = ("--no-optional-locks", "status", "--porcelain=v2", "-uno", "--", f":(literal){path}")
        lines = self._ask_git(*status)
        return lines is None or any(line[0] != "u" and line[3] != "." for line in lines.splitlines())

    def ignores(self, path: str) -> bool:
        return self._ask_git("check-ignore", "--quiet", "--", path) is not None

    def work_trees(self) -> list[str]:
        """The top folder of each of the repository's work trees that is still on disk."""
        tops = [self.top]
        if self.common_dir != self.git_dir and self.common_dir.endswith("/.git"):
            tops.append(os.path.dirname(self.common_dir))
        linked = self.common_dir + "/worktrees"
        for name in os.listdir(linked) if os.path.isdir(linked) else ():
            marker = os.path.join(linked, name, _text(f"{linked}/{name}/gitdir"))
            if os.path.isfile(marker):
                tops.append(os.path.realpath(os.path.dirname(marker)))
        return list(dict.fromkeys(tops))

    def _ask_git(self, *arguments: str) -> str | None:
        from construct_evaluator.system.git import GitError, attempt

        try:
            finished = attempt(self.top, *arguments, timeout=2)
        except GitError:
            return None
        return os.fsdecode(finished.output).strip() if finished.status == 0 else None


def find_checkout(folder: str) -> Checkout | None:
    """The innermost work tree that holds `folder`, an absolute path without symlinks that need not exist."""
    while True:
        git_dir = _git_dir(folder)
        if git_dir:
            return Checkout(folder, git_dir)
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent


def project_folders(root: str) -> list[str]:
    """`root`, then the same folder in each other work tree of its repository."""
    checkout = find_checkout(root)
    if checkout is None:
        return [root]
    return [top + root[len(checkout.top) :] for top in checkout.work_trees()]


def is_top(folder: str) -> bool:
    """Whether a work tree starts here."""
    return _git_dir(folder) is not None


def _git_dir(folder: str) -> str | None:
    marker = os.path.join(folder, ".git")
    # HEAD is required because a host's sandbox can leave an empty `.git` folder behind.
    if os.path.exists(marker + "/HEAD"):
        return os.path.realpath(marker) if os.path.islink(marker) else marker
    link = _text(marker) if os.path.isfile(marker) else ""
    if not link.startswith("gitdir: "):
        return None
    target = os.path.realpath(os.path.join(folder, link.removeprefix("gitdir: ")))
    return target if os.path.exists(target + "/HEAD") else None


def _text(path: str) -> str:
    """The start of one of git's small files. Empty if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(4096)).strip()
    except OSError:
        return ""
