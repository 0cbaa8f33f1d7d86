"""The real world: the disk, git's files, the environment, and the session's history."""

from __future__ import annotations

import os
import stat
import time

from construct_evaluator.checkouts import find_checkout, project_folders
from construct_evaluator.state.store import SnapshotError
from construct_evaluator.truth import Unknown
from construct_evaluator.world import World, below, normalise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.state.history import History
    from construct_evaluator.state.outside import OutsideFacts
    from construct_evaluator.truth import Truth

MAX_TEXT_BYTES = 32 * 1024 * 1024

# A hook inherits the host's API keys, so only variables that name a place or a user are ever read.
_KNOWN_VARIABLES = ("HOME", "TMPDIR", "USER", "LOGNAME", "VIRTUAL_ENV", "CLAUDE_PROJECT_DIR")
_NO_SESSION = Unknown("the session's history")


class DiskWorld(World):
    """The project at `root`, seen from `cwd`.

    Every linked git worktree stands for the project. `root` becomes the one that holds `cwd`, while
    `project` stays the folder whose state is used.
    """

    def __init__(self, root: str, cwd: str | None = None) -> None:
        home = os.path.realpath(os.path.expanduser("~"))
        self.project = os.path.realpath(root)
        trees = _project_folders(self.project, home, cwd)
        super().__init__(trees[0], home, _temp_folders(home))
        self.ignore_case = _ignores_case(self.project)
        # Longest first, since a worktree may lie inside another.
        self._trees = sorted(trees, key=len, reverse=True)
        if cwd:
            self.work_in(cwd)

    def work_in(self, cwd: str) -> None:
        if len(self._trees) > 1:
            here = self.real(cwd)
            self.root = next((tree for tree in self._trees if below(tree, here)), self.root)

    def today(self) -> str:
        return time.strftime("%Y-%m-%d")

    def env(self, name: str) -> str | None:
        return os.environ.get(name) if name in _KNOWN_VARIABLES or name.startswith("XDG_") else None

    def kind(self, path: str) -> str | None:
        try:
            return "folder" if stat.S_ISDIR(os.stat(path).st_mode) else "file"
        except (OSError, ValueError):
            return None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        try:
            with os.scandir(folder) as found:
                return sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in found)
        except (OSError, ValueError):
            return []

    def real(self, path: str) -> str:
        try:
            return os.path.realpath(path)
        except (OSError, ValueError):
            return normalise(path)

    def text(self, path: str) -> str | None:
        try:
            status = os.stat(path)
            # Opening a pipe or a device could wait for ever.
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_TEXT_BYTES:
                return None
            with open(path, "rb", buffering=0) as file:
                content = file.readall()
        except (OSError, ValueError):
            return None
        return None if b"\0" in content else content.decode("utf-8", "replace").removeprefix("\ufeff")

    def relative(self, path: str) -> str | None:
        for tree in self._trees:
            start = path[: len(tree)]
            found = below(start if self.ignore_case and start.lower() == tree.lower() else tree, path)
            if found:
                return found
        return None

    def ignored(self, path: str) -> bool:
        checkout = find_checkout(os.path.dirname(path))
        return checkout is not None and checkout.ignores(path)

    def branch(self, folder: str) -> str | Unknown:
        checkout = find_checkout(self.real(folder))
        branch = checkout.branch() if checkout else None
        return Unknown("the current branch") if branch is None else branch


class LiveWorld(DiskWorld):
    """The disk, plus the policy's outside facts and, once `judge` attaches it, the session's history."""

    def __init__(self, root: str, bundle: Bundle, cwd: str | None = None) -> None:
        super().__init__(root, cwd)
        self.bundle = bundle
        self.history: History | None = None
        self._outside: OutsideFacts | None = None
        self._links: Sequence[Sequence[str]] | None = None

    def links(self) -> Sequence[Sequence[str]]:
        if self._links is None:
            self._links = self.history.links() if self.history else self.find_links()
        return self._links

    def find_links(self) -> list[list[str]]:
        starts = {".": self.root, "~": self.home, "/": "/"}
        named = [starts[path[0]] + path[1:] for path in self.bundle.summary("paths")]
        return [[link, os.path.realpath(link)] for link in named if os.path.islink(link)]

    def commit(self, folder: str, revision: str) -> str | Unknown:
        checkout = find_checkout(self.real(folder))
        settled = checkout and not (self.history and self.history.may_move_refs())
        commit = checkout.commit(revision) if checkout and settled else None
        return commit or Unknown(f"the commit at {revision}")

    def changed(self) -> list[str] | Unknown:
        """Outside a session, the files that differ from HEAD."""
        if self.history:
            return self.history.changed()
        from construct_evaluator.state.snapshots import WorkTree

        try:
            return sorted(WorkTree(self.root).snapshot()["files"])
        except SnapshotError as error:
            return Unknown(f"which files changed ({error})")

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> Truth:
        return self.history.passed(patterns, since) if self.history else _NO_SESSION

    def ran(self, patterns: Sequence[str]) -> Truth:
        return self.history.ran(patterns) if self.history else _NO_SESSION

    def created(self) -> list[str] | Unknown:
        return self.history.created() if self.history else _NO_SESSION

    def was_read(self, path: str) -> Truth:
        return self.history.was_read(path) if self.history else _NO_SESSION

    def dispatched(self) -> list[str]:
        return self.history.dispatched() if self.history else []

    def outside(self, name: str) -> Any:
        if self._outside is None:
            from construct_evaluator.state.outside import OutsideFacts

            self._outside = OutsideFacts(self)
        return self._outside.value(name)


def _project_folders(project: str, home: str, cwd: str | None) -> list[str]:
    """A policy installed in the home folder guards whichever repository the agent works in."""
    if project != home or os.path.exists(home + "/construct.config.json"):
        return project_folders(project)
    start = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or cwd or home)
    checkout = find_checkout(start)
    for folder in (checkout.top if checkout else start, start):
        if not below(folder, home):
            return project_folders(folder)
    # The home folder is never the project, or deleting anything in it would be ordinary work.
    return [home + "/.construct/no-project"]


def _temp_folders(home: str) -> list[str]:
    """TMPDIR comes first, but cannot open up the home folder or the whole disk."""
    chosen = os.environ.get("TMPDIR", "")
    folders = [os.path.realpath(chosen)] if chosen.startswith("/") else []
    folders = [folder for folder in folders if not below(folder, home)]
    return list(dict.fromkeys([*folders, os.path.realpath("/tmp"), os.path.realpath("/var/tmp")]))


def _ignores_case(root: str) -> bool:
    try:
        return os.path.samefile(root + "/.CONSTRUCT", root + "/.construct")
    except OSError:
        return False
