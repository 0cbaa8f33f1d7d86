"""What a commit or the index changes, read through git's plumbing, which no user setting alters."""

from __future__ import annotations

import os

from construct_evaluator.system.files import read_bytes
from construct_evaluator.system.git import GitError, answer, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from construct_evaluator.git.repository import Repository

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=none")
_COUNTS = ("-r", "-z", "--numstat", "--find-renames")
_DEEPEN = "Fetch the whole history: `git fetch --unshallow`, or `fetch-depth: 0` in actions/checkout."
_NEW_BRANCH = "Zeros stand for a new branch: give the one that it will join, as in origin/main..HEAD."


class Change:
    """One path's change, with git's status letter. Paths start at the top of the work tree."""

    __slots__ = ("blob", "mode", "old_blob", "old_mode", "old_path", "path", "status")

    def __init__(self, header: str, fields: Iterator[str]) -> None:
        self.old_mode, self.mode, self.old_blob, self.blob, status = header[1:].split()
        self.status = status[0]
        self.old_path = next(fields)
        self.path = next(fields) if self.status == "R" else self.old_path


class Commit:
    """A commit, or with an empty `id` the one that the index would become."""

    def __init__(self, id: str, parents: list[str], message: str | None) -> None:
        self.id = id
        self.parents = parents
        self.message = message
        self.changes: list[Change] = []
        # What a merge's changes are measured against: the tree that git would have made by itself.
        self.automatic_merge = ""


def staged(repository: Repository, message: str | None, amending: bool = False) -> Commit:
    head = repository.checkout.commit()
    if amending:
        parents = answer(repository.top, "rev-parse", "HEAD^@").split()
    else:
        parents = [head, *_words_of(repository.checkout.git_dir + "/MERGE_HEAD")] if head else []
    commit = Commit("", parents, message)
    commit.changes = own_changes(repository, commit)
    return commit


def resolve(repository: Repository, revision: str) -> str:
    found = repository.checkout.commit(revision)
    if not found:
        hint = _DEEPEN if _shallow_ends(repository) else "Fetch it, or check its spelling."
        hint = hint if revision.strip("0") else _NEW_BRANCH
        raise GitError(f"`{revision}` names no commit in this clone. {hint}")
    return found


def between(repository: Repository, base: str, head: str) -> list[Commit]:
    """The commits that `head` has and `base` has not, oldest first."""
    listed = git(repository.top, "rev-list", "--reverse", "--topo-order", head, f"^{base}", "--")
    ids = listed.decode().split()
    ends = _shallow_ends(repository)
    if ends and (ends.intersection(ids) or not answer(repository.top, "merge-base", base, head)):
        raise GitError(f"this clone is too shallow to tell what the range changes. {_DEEPEN}")
    return read(repository, ids)


def read(repository: Repository, ids: list[str]) -> list[Commit]:
    """These commits with their changes, but for the ends of a shallow clone, whose changes are unknown."""
    ends = _shallow_ends(repository)
    asked = "".join(f"{one}\n" for one in ids if one not in ends).encode()
    if not asked:
        return []
    options = ("--no-walk=unsorted", "--encoding=UTF-8", "--format=%x00%H %P%x00%B%x00", "--stdin")
    fields = git(repository.top, "rev-list", *options, stdin=asked).decode(errors="replace").split("\0")
    commits = {
        line.split()[0]: Commit(line.split()[0], line.split()[1:], message)
        for line, message in zip(fields[1::3], fields[2::3])
    }
    plain = "".join(f"{commit.id}\n" for commit in commits.values() if len(commit.parents) < 2)
    output = git(repository.top, "diff-tree", "--stdin", "--root", *_RAW, stdin=plain.encode())
    for owner, change in _parse(output):
        commits[owner].changes.append(change)
    for commit in commits.values():
        if len(commit.parents) > 1:
            commit.changes = own_changes(repository, commit)
    return list(commits.values())


def own_changes(repository: Repository, commit: Commit) -> list[Change]:
    """For a merge, only what differs from the merge that git would have made by itself."""
    if len(commit.parents) < 2:
        return _diff(repository, _tree_before(repository, commit), commit)
    first, *others = ({c.path: c for c in side} for side in against_each_parent(repository, commit))
    novel = {path: change for path, change in first.items() if all(path in other for other in others)}
    remerge = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories")
    # It prints nothing before git 2.38, and for a merge of more than two.
    output = git(repository.top, *remerge, "-z", *commit.parents, accept=(0, 1, 128, 129))
    tree, *conflicted = os.fsdecode(output).split("\0")
    if not conflicted:
        return list(novel.values())
    commit.automatic_merge = tree
    # Settling a conflict by taking one side whole is no edit.
    return [c for c in _diff(repository, tree, commit) if c.path in novel or c.path not in conflicted]


def against_each_parent(repository: Repository, commit: Commit) -> list[list[Change]]:
    return [_diff(repository, parent, commit) for parent in commit.parents]


def lines_changed(repository: Repository, commit: Commit) -> dict[str, int]:
    """The lines added plus those removed in each file, as git counts them. A binary file has none."""
    output = _compared(repository, _tree_before(repository, commit), commit, _COUNTS)
    counts, fields = {}, iter(os.fsdecode(output).split("\0")[:-1])
    for field in fields:
        added, removed, path = field.split("\t", 2)
        if not path:  # A rename, whose two paths follow.
            _, path = next(fields), next(fields)
        counts[path] = int(added) + int(removed) if added.isdigit() else 0
    return counts


def _tree_before(repository: Repository, commit: Commit) -> str:
    if commit.parents:
        return commit.automatic_merge or commit.parents[0]
    return answer(repository.top, "hash-object", "-t", "tree", "--stdin")


def _compared(repository: Repository, before: str, commit: Commit, options: tuple[str, ...]) -> bytes:
    if commit.id:
        return git(repository.top, "diff-tree", *options, before, commit.id, "--")
    return git(repository.top, "diff-index", "--cached", "--ita-invisible-in-index", *options, before, "--")


def _diff(repository: Repository, before: str, commit: Commit) -> list[Change]:
    changes = [change for _, change in _parse(_compared(repository, before, commit, _RAW))]
    if any(change.status == "U" for change in changes):
        raise GitError("the index has unresolved conflicts. Resolve them and `git add` the files first.")
    return changes


def _parse(output: bytes) -> Iterator[tuple[str, Change]]:
    fields = iter(os.fsdecode(output).split("\0"))
    owner = ""
    for field in fields:
        if field.startswith(":"):
            yield owner, Change(field, fields)
        else:
            owner = field


def _shallow_ends(repository: Repository) -> set[str]:
    return set(_words_of(repository.checkout.common_dir + "/shallow"))


def _words_of(path: str) -> list[str]:
    return read_bytes(path).decode().split()
