"""What a delete, a discard or an overwrite would take that neither git nor a tool can bring back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.effects import Effect

# A tracked file with changes that are not committed.
CHANGED = "changed"
UNTRACKED = "untracked"
# An ignored file that no tool rebuilds, such as `.env` or a database.
IGNORED = "ignored"
# A file that is in no repository.
UNVERSIONED = "unversioned"
STASH = "stash"
# A branch, or a detached HEAD, with commits that nothing else holds.
BRANCH = "branch"


class LostRef:
    """A stash or a branch.

    repository  The top of a work tree of its repository.
    name        `refs/heads/NAME`, `HEAD` or `stash@{N}`.
    commit      The id that it has now.
    message     A stash's message. `second` is when it was made.
    commits     Those that are lost with it, newest first.
    """

    def __init__(self, kind: str, repository: str, name: str, commit: str, message: str = "") -> None:
        self.kind = kind
        self.repository = repository
        self.name = name
        self.commit = commit
        self.message = message
        self.commits = [commit]
        self.second = 0


class Losses:
    """What one effect, or a whole call, would lose, whoever's it is.

    files       Each file or symlink by its absolute path, with its kind. Never a folder.
    staged      Each file whose staged text is in no commit and not on disk: its mode and blob id.
    refs        Stashes and branches.
    work_trees  Each linked work tree that is removed, with its branch or commit. Its files are in `files`.
    unknown     Why more may be lost than is listed: a target that cannot be told, or too many files.

    These are no loss, but putting the work tree back as it was needs them:

    index       The mode and blob id of each index entry that is reset. A staged deletion has zeros.
    deleted     The tracked files that are deleted on disk, and which git brings back.
    cleared     The folders that git removes whole, which may hold empty ones.

    These say whose the loss is. They hold paths of files, and commits of refs.

    copied      What has a copy that outlives the call, such as one that the same command line made.
    agents      What only this session's agents made.

    `vacant` says that a folder outside the project is not there, as far as the hook can see.
    """

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        self.staged: dict[str, tuple[str, str]] = {}
        self.refs: list[LostRef] = []
        self.work_trees: dict[str, str] = {}
        self.unknown: list[str] = []
        self.index: dict[str, tuple[str, str]] = {}
        self.deleted: list[str] = []
        self.cleared: list[str] = []
        self.copied: set[str] = set()
        self.agents: set[str] = set()
        self.vacant = False

    def __bool__(self) -> bool:
        return bool(self.files or self.staged or self.refs or self.unknown)

    def add(self, other: Losses) -> None:
        self.files.update(other.files)
        self.staged.update(other.staged)
        listed = {(ref.repository, ref.name) for ref in self.refs}
        self.refs += [ref for ref in other.refs if (ref.repository, ref.name) not in listed]
        self.work_trees.update(other.work_trees)
        self.unknown += [cause for cause in other.unknown if cause not in self.unknown]
        self.index.update(other.index)
        self.deleted += other.deleted
        self.cleared += other.cleared
        self.copied |= other.copied
        self.agents |= other.agents


def unknown_losses(cause: str) -> Losses:
    losses = Losses()
    losses.unknown.append(cause)
    return losses


def destroys(effect: Effect) -> bool:
    """Whether an effect deletes, overwrites or discards anything."""
    facts = effect.facts
    if facts.get("action") == "delete":
        return not facts.get("only-empty") and facts.get("takes-only") != "committed"
    is_replaced = facts.get("overwrites", False) and "if_missing" not in facts
    return is_replaced or facts.get("discarding", "") not in ("", "nothing")
