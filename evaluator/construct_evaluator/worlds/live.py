"""The world of a live session: the disk, outside facts and history."""

from __future__ import annotations

import os

from construct_evaluator.checkouts import find_checkout
from construct_evaluator.state.store import SnapshotError
from construct_evaluator.truth import Unknown
from construct_evaluator.worlds.disk import DiskWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.state.history import History
    from construct_evaluator.state.outside import OutsideFacts
    from construct_evaluator.truth import Truth

_NO_SESSION = Unknown("the session's history")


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
