"""What git itself may write, though nothing else may."""

from __future__ import annotations

import os

from construct_evaluator.confine.kernel.requests import program_of
from construct_evaluator.model.globs import matches, text_matches
from construct_evaluator.system.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.disk import LiveWorld

# In git's folder: what decides which programs git runs.
_WIRING = ("hooks", "construct", "construct-kept", "config", "config.worktree", "worktrees/*/config.worktree")
# Pushing, tracking a branch and setting up a submodule write these. None of them names a program.
_HARMLESS_SETTINGS = (
    "branch.*",
    "remote.*.{url,pushurl,fetch,tagopt,prune,promisor,partialclonefilter}",
    "submodule.*.{url,active}",
    "user.{name,email}",
    "lfs.{repositoryformatversion,*.access,*.locksverify}",
)
# These bring the work tree to another commit. Refusing one of its files would leave it between the two.
_MOVING = "git {checkout,switch,merge,pull,rebase,cherry-pick,revert,bisect,stash,submodule,worktree}"


def is_git(process: int) -> bool:
    name = os.path.basename(program_of(process))
    return name == "git" or name.startswith("git-")


def is_wiring(in_git_folder: str) -> bool:
    return matches(_WIRING, in_git_folder)


def changes_only_harmless_settings(new: str, old: str) -> bool:
    from construct_evaluator.system.git import GitError, fields

    try:
        after, before = (fields("/", "config", "--file", file, "--list") for file in (new, old))
    except GitError:
        return False
    # The last of two settings wins, so their order counts too.
    return _others(after) == _others(before)


def _others(settings: list[str]) -> list[str]:
    return [one for one in settings if not text_matches(_HARMLESS_SETTINGS, one.partition("\n")[0])]


class GitCommands:
    """The git commands that are at work, each read once."""

    def __init__(self, world: LiveWorld) -> None:
        self._world = world
        self._free: dict[tuple[bytes, str], tuple[str, ...]] = {}

    def may(self, process: int, effect: str) -> bool:
        """Whether a process is git, in a command that may "read" or "write" any file of the work tree."""
        if not is_git(process):
            return False
        while is_git(parent := _parent_of(process)):
            process = parent
        key = read_bytes(f"/proc/{process}/cmdline"), os.readlink(f"/proc/{process}/cwd")
        if key not in self._free:
            self._free[key] = self._freedoms(os.fsdecode(key[0]).split("\0")[1:-1], key[1])
        return effect in self._free[key]

    def _freedoms(self, words: list[str], folder: str) -> tuple[str, ...]:
        from shlex import join

        from construct_evaluator.decision.matching.commands import command_matches
        from construct_evaluator.shell.lower import lower_command

        world = self._world
        effects = lower_command(join(["git", *words]), folder, world, world.bundle.table("commands"))
        runs = [effect.facts for effect in effects if effect.kind == "run"]
        if len(runs) != 1 or "unparsed" in runs[0]:
            return ()
        if command_matches(["git status"], runs[0]) is True:
            return ("read",)
        # With a path, as in `git checkout -- FILE`, the command is an edit like any other.
        names_files = any(effect.kind == "write" for effect in effects)
        moves = command_matches([_MOVING], runs[0]) is True
        return ("read", "write") if moves and not names_files else ()


def _parent_of(process: int) -> int:
    return int(read_bytes(f"/proc/{process}/stat").rpartition(b")")[2].split()[1])
