"""When a session's calls ran. Whatever changed at another time, the person changed."""

from __future__ import annotations

import os
from bisect import bisect_left
from itertools import chain, islice

from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.notes import journal_text
from construct_evaluator.system.files import key_of

# A file's times come from a clock that lags by a tick. No hook starts faster than this.
_TICK_SECONDS = 0.01
_LAG_SECONDS = 0.005


class Windows:
    """The calls that have ended, from the journal that `History.note_activity` keeps.

    A call that never ended may have been declined, so it has no window.
    """

    def __init__(self, folder: str, project: str) -> None:
        session = os.path.basename(folder)
        self._by_reach: dict[str, list[tuple[float, float]]] = {}
        begun: dict[str, tuple[float, list[str]]] = {}
        for row in map(str.split, journal_text(state_path(project, "calls")).decode("latin-1").split("\n")):
            if row[5:] != [";"]:
                continue
            moment, _, mark, call, reach, _ = row
            if mark == "begin" and reach.endswith(session):
                begun[call] = float(moment), reach.split(",")
            elif mark == "end" and call in begun:
                start, keys = begun.pop(call)
                for key in keys:
                    window = start - _TICK_SECONDS, float(moment) - _LAG_SECONDS
                    self._by_reach.setdefault(key, []).append(window)
        self._all = self._by_reach.get(session, [])
        self._first = min((start for start, _ in self._all), default=float("inf"))
        self._of_project = sorted(self._by_reach.get(key_of(project), []), key=lambda window: window[1])
        self._ends = [end for _, end in self._of_project]
        self._reaching: dict[str, list[tuple[float, float]]] = {"": []}

    def wrote(self, path: str, moment: float, ended_by: float = float("inf")) -> bool:
        """Whether a call that could write this file was running then. A script can write anywhere."""
        if moment < self._first:
            return False
        later = islice(self._of_project, bisect_left(self._ends, moment), None)
        windows = chain(self._windows_of(path), later)
        return any(start <= moment <= end < ended_by for start, end in windows)

    def in_second(self, second: int) -> list[tuple[float, float]]:
        """The calls that ran in a second, which is as exact as git's dates are."""
        return [(start, end) for start, end in self._all if start < second + 1 and second <= end]

    def _windows_of(self, path: str) -> list[tuple[float, float]]:
        if path not in self._reaching:
            above = self._windows_of(path.rpartition("/")[0])
            self._reaching[path] = above + self._by_reach.get(key_of(path), [])
        return self._reaching[path]
