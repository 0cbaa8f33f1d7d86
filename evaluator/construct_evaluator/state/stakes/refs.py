"""The stashes and the commits that a git command would lose."""

from __future__ import annotations

from construct_evaluator.model.losses import BRANCH, STASH, Losses, LostRef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.model.facts import Text
    from construct_evaluator.state.stakes.owners import Owners
    from construct_evaluator.state.stakes.repository import Repository

_MOST_COMMITS = 200


def stashes(repository: Repository) -> list[LostRef]:
    """Newest first."""
    found = []
    for number, line in enumerate(repository.lines("stash", "list", "--format=%H %ct %gs")):
        commit, second, message = line.split(" ", 2)
        found.append(LostRef(STASH, repository.top, f"stash@{{{number}}}", commit, message))
        found[-1].second = int(second)
    return found


def files_of_stash(repository: Repository, commit: str) -> list[str]:
    return repository.paths("stash", "show", "-z", "--name-only", "--include-untracked", commit)


def lost_by_moves(repository: Repository, moves: Sequence[tuple[str, Text]], keepers: list[str]) -> Losses:
    """Commits that no ref would hold any more. `keepers` are refs whose commits the line has made safe."""
    losses, checkout = Losses(), repository.checkout
    going = [f"--exclude={name}" for name, _ in moves if name != "HEAD"]
    for name, revision in moves:
        tip = checkout.commit(name)
        target = checkout.commit(revision) if isinstance(revision, str) and revision else None
        if not tip or tip == target:
            continue
        holders = [*going, "--exclude=refs/stash", "--glob=refs/*", *filter(None, [target])]
        commits = repository.lines("rev-list", f"-{_MOST_COMMITS}", tip, "--not", *holders, "--")
        if commits:
            losses.refs.append(LostRef(BRANCH, repository.top, name, tip))
            losses.refs[-1].commits = commits
            is_kept = name.removeprefix("refs/heads/") in keepers
            if is_kept or _is_squashed_into(repository, tip, target or "HEAD"):
                losses.copied.add(tip)
    return losses


def _is_squashed_into(repository: Repository, tip: str, other: str) -> bool:
    """Whether the other commit has all that the branch changed, as after a squash merge."""
    from construct_evaluator.system.git import GitError

    try:
        changed = repository.lines("diff", "-z", "--name-only", "--no-renames", f"{other}...{tip}", "--")
        differing = repository.lines("diff", "-z", "--name-only", "--no-renames", other, tip, "--")
    except GitError:
        return False  # They share no history.
    return bool(changed) and set(changed).isdisjoint(differing)


def is_agents(ref: LostRef, repository: Repository, owners: Owners) -> bool:
    if ref.kind == STASH:
        return owners.made_stash(repository.top, ref.second)
    if len(ref.commits) == _MOST_COMMITS:
        return False
    arguments = ("log", "-z", "--no-walk", "--name-only", "--no-show-signature", "--format=/%at %ct")
    listed = [line.lstrip("\n") for line in repository.lines(*arguments, *ref.commits, "--")]
    seconds = [int(word) for line in listed if line[:1] == "/" for word in line[1:].split()]
    files = [f"{repository.top}/{line}" for line in listed if line[:1] != "/"]
    return owners.made_commit(repository.top, seconds, files)
