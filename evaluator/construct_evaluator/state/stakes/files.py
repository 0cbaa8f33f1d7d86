"""The files under a path that neither git nor a tool could bring back."""

from __future__ import annotations

import os

from construct_evaluator.decision.matching.rebuilt import (
    ALWAYS,
    IF_IGNORED,
    IF_UNTRACKED,
    NEVER,
    Rebuilt,
    steps_of,
)
from construct_evaluator.model.losses import CHANGED, IGNORED, UNVERSIONED, Losses
from construct_evaluator.model.world import below
from construct_evaluator.state.stakes.repository import Repository
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import is_real_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from construct_evaluator.model.world import World
    from construct_evaluator.state.stakes.repository import Entry

    Choice = Callable[[str], bool]

# For a whole call. What lies beyond is unknown.
MOST_ENTRIES = 50_000


class TooMany(Exception):
    pass


class Files:
    """Raises GitError or TooMany."""

    def __init__(self, world: World, rebuilt: Rebuilt) -> None:
        self.world = world
        self.rebuilt = rebuilt
        self._repositories: dict[str, Repository] = {}
        self._budget = MOST_ENTRIES

    def repository(self, folder: str) -> Repository | None:
        checkout = find_checkout(folder)
        if checkout is None:
            return None
        return self._repositories.setdefault(checkout.top, Repository(checkout))

    def committed_blob(self, path: str) -> str:
        """Of a file that has been looked at."""
        entries = (one.entries[path] for one in self._repositories.values() if path in one.entries)
        return next((entry.committed for entry in entries), "")

    def under(self, path: str, chosen: Choice | None = None, soon: Iterable[str] = ()) -> Losses:
        """`chosen` picks among the files. `soon` are the call's other targets, to ask git about at once."""
        losses = Losses()
        if not os.path.lexists(path) or self.rebuilt.is_always(path, os.path.isdir(path)):
            return losses
        repository = self.repository(os.path.dirname(path))
        if repository is None or (is_real_folder(path) and os.path.lexists(path + "/.git")):
            self._walk(losses, path, UNVERSIONED, chosen)
        elif not below(repository.top + "/.git", path):  # Other gates keep git's own files.
            self._add_entries(losses, repository, path, chosen, soon)
        return losses

    def _add_entries(
        self,
        losses: Losses,
        repository: Repository,
        path: str,
        chosen: Choice | None,
        soon: Iterable[str] = (),
    ) -> None:
        for listed, entry in repository.at(path, soon).items():
            start = path if len(path) > len(listed) else listed
            if not self._is_rebuilt(repository, start, listed, entry):
                self._walk(losses, start, entry.kind, chosen)

    def _is_rebuilt(self, repository: Repository, path: str, listed: str, entry: Entry) -> bool:
        """Whether a name on the way to what git does not track shows that a tool made it."""
        if entry.kind == CHANGED:
            return False
        steps = steps_of(path[len(repository.top) :], is_real_folder(path))
        conditions = list(map(self.rebuilt.condition, steps))
        if NEVER in conditions:
            return False
        place = repository.top
        for step, condition in zip(steps, conditions):
            place += "/" + step.rstrip("/")
            is_inside = len(place) >= len(listed)
            if _holds(condition, entry.kind if is_inside else "") or self._is_marked(place):
                return True
            # `build/*` ignores a folder's files and not the folder.
            if not is_inside and _holds(condition, entry.kind) and not repository.tracks(place):
                return True
        return False

    def _is_marked(self, folder: str) -> bool:
        return any(os.access(f"{folder}/{mark}", os.F_OK) for mark in self.rebuilt.marks)

    def _walk(self, losses: Losses, start: str, kind: str, chosen: Choice | None) -> None:
        # In a project outside git, `build` is still what it is in any other.
        rebuilt_as = IGNORED if kind == UNVERSIONED and self.world.relative(start) else kind
        if rebuilt_as != kind and self._is_in_rebuilt_folder(start):
            return
        pending = [(start, is_real_folder(start))]
        for path, holds_files in pending:
            if not holds_files:
                if (chosen is None or chosen(path)) and (os.path.isfile(path) or os.path.islink(path)):
                    losses.files[path] = kind
                continue
            entries = self.world.entries(path)
            self._budget -= len(entries)
            if self._budget < 0:
                raise TooMany(f"what {start} holds, which is over {MOST_ENTRIES:,} files")
            names = {name for name, _ in entries}
            if ".git" in names and (inner := self.repository(path)) and inner.top == path:
                self._add_repository(losses, inner, chosen)
            elif names.isdisjoint(self.rebuilt.marks):
                pending += [
                    (f"{path}/{name}", is_inner)
                    for name, is_inner in entries
                    if not _holds(self.rebuilt.condition(name + "/" if is_inner else name), rebuilt_as)
                ]

    def _is_in_rebuilt_folder(self, path: str) -> bool:
        steps = steps_of(self.world.relative(path) or "", is_real_folder(path))
        return any(_holds(self.rebuilt.condition(step), IGNORED) for step in steps)

    def _add_repository(self, losses: Losses, repository: Repository, chosen: Choice | None) -> None:
        """A whole clone. Its history counts only if no remote has it."""
        self._add_entries(losses, repository, repository.top, chosen)
        git_folder = repository.top + "/.git"
        goes = is_real_folder(git_folder) and (chosen is None or chosen(git_folder + "/HEAD"))
        if goes and repository.lines(
            "rev-list", "-1", "--exclude=refs/tags/*", "--all", "--not", "--remotes"
        ):
            self._walk(losses, git_folder, UNVERSIONED, chosen)


def _holds(condition: str, kind: str) -> bool:
    """Whether a file of this kind meets a condition of the `rebuilt` table."""
    if condition == IF_UNTRACKED:
        return kind not in ("", UNVERSIONED)
    return condition == ALWAYS or (condition == IF_IGNORED and kind == IGNORED)
