"""Tells what only this session's agents made. In doubt, a thing is the person's.

A file is the agents' if each state of it was written during one of their calls, back to a time when it was
absent or as committed. Those states are known from the sightings before edits, and from each prompt.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.model.world import below
from construct_evaluator.state.notes import journal_text, load, try_save
from construct_evaluator.state.stakes.sightings import ABSENT, APPLIED, CARRIED, FOUND, JOURNAL, STASHED
from construct_evaluator.state.stakes.windows import Windows
from construct_evaluator.system import jsonio
from construct_evaluator.system.checkouts import is_top
from construct_evaluator.system.files import key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_ALWAYS = float("inf")


class Owners:
    """`folder` is the session's.

    The note of a work tree's last prompt has its `time`, and for each path that was uncommitted or ignored
    then, in `known`: when it was last known to be the person's or not, and which. `former` lists the paths
    that were ever the person's. A key stands for each path, since a name may hold a secret.
    """

    def __init__(self, folder: str, project: str) -> None:
        self._folder = folder
        self._windows = Windows(folder, project)
        self._prompts: dict[str, Any] = {}
        self._rows: dict[str, list[list[Any]]] = {}
        self.applied: list[tuple[str, str]] = []
        for line in journal_text(folder + JOURNAL).decode("latin-1").split("\n"):
            if line.endswith("]") and (row := _parsed(line)):
                self._rows.setdefault(row[2], []).append(row)
                if row[1] == APPLIED:
                    self.applied.append((row[2], row[3]))

    def made_file(self, path: str, committed: str = "") -> bool:
        """`committed` is the blob id that the file has at HEAD."""
        try:
            status = os.lstat(path)
        except OSError:
            return False
        is_fresh = self._windows.wrote(path, status.st_mtime)
        is_written = self._windows.wrote(path, status.st_ctime) or (is_fresh and bool(self.origins(path)))
        return is_written and self._was_agents(path, _ALWAYS, committed, is_fresh)

    def _was_agents(self, path: str, before: float, committed: str, is_fresh: bool) -> bool:
        """A file that is not `fresh` has an older mtime, as after a move, `cp -p` or unpacking."""
        known_at, is_persons = self._at_prompt(path)
        for moment, kind, seen, *details in self._sightings(path):
            if moment >= before or (moment < known_at and is_persons):
                continue
            if moment < known_at:
                break
            if kind == ABSENT:
                return True
            if kind == CARRIED:
                return self._was_agents(details[0] + path[len(seen) :], moment + 1e-6, "", is_fresh)
            if kind == FOUND:
                changed, modified, blob = details
                if blob and blob == committed:
                    return True
                if not self._windows.wrote(path, changed, moment):
                    return changed < known_at and not is_persons
                is_fresh = self._windows.wrote(path, modified)
        return is_fresh and not is_persons

    def _sightings(self, path: str) -> list[list[Any]]:
        """Those of a file and the folders above it, newest first."""
        names = [name for place in _upwards(path) for name in (place, key_of(place))]
        rows = [row for name in names for row in self._rows.get(name, ()) if row[1] != STASHED]
        return sorted(rows, key=lambda row: (row[0], row[1] == CARRIED), reverse=True)

    def origins(self, path: str) -> list[tuple[str, str]]:
        """Each place at, under or above a path to which something was carried, and from where."""
        return [
            (row[2], row[3])
            for place, rows in self._rows.items()
            if below(place, path) or below(path, place)
            for row in rows
            if row[1] == CARRIED
        ]

    def made_place(self, path: str) -> bool:
        return any(row[1] == ABSENT for row in self._sightings(path))

    def made_commit(self, top: str, seconds: Iterable[int], files: Iterable[str]) -> bool:
        """`seconds` are its dates. A commit of the person's uncommitted work is theirs."""
        former = {
            key for place in _upwards(top + "/.") for key in (self._prompt_of(place) or {}).get("former", ())
        }
        return all(map(self._windows.in_second, seconds)) and former.isdisjoint(map(key_of, files))

    def made_stash(self, top: str, second: int) -> bool:
        marks = [
            row[3]
            for start, end in self._windows.in_second(second)
            for row in self._rows.get(top, ())
            if row[1] == STASHED and start - 1 <= row[0] <= end
        ]
        return bool(marks) and all(marks)

    def note_prompt(self, top: str, paths: Iterable[str]) -> None:
        """At a start and at each prompt. `paths` are all that is uncommitted or ignored under `top`."""
        earlier, known = self._prompt_of(top), {}
        now = time.time()
        for name in paths:
            path = f"{top}/{name}"
            try:
                is_written = self._windows.wrote(path, os.lstat(path).st_ctime)
            except OSError:
                continue
            if is_written:
                known[key_of(path)] = self._at_prompt(path)
            else:
                # Nothing is known of the time of a file in a folder that is listed whole.
                known[key_of(path)] = (0.0 if os.path.isdir(path) else now), True
        former = {*(earlier or {}).get("former", ()), *(key for key in known if known[key][0] == now)}
        try_save(self._prompt_path(top), {"time": now, "known": known, "former": sorted(former)})

    def _at_prompt(self, path: str) -> tuple[float, bool]:
        """The last time at which it is known whether the file held work of the person's, and if it did."""
        places = list(_upwards(path))
        for depth, top in enumerate(places):
            if depth and (prompt := self._prompt_of(top)):
                for place in places[:depth]:
                    if entry := prompt["known"].get(key_of(place)):
                        return entry[0], entry[1]
                return prompt["time"], False
            if depth and is_top(top):
                break
        return 0.0, True

    def _prompt_of(self, top: str) -> Any:
        if top not in self._prompts:
            self._prompts[top] = load(self._prompt_path(top))
        return self._prompts[top]

    def _prompt_path(self, top: str) -> str:
        return f"{self._folder}/prompt.{key_of(top)}"


def _upwards(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


def _parsed(line: str) -> Any:
    try:
        return jsonio.loads(line.encode("latin-1").decode())
    except ValueError:
        return None  # A full disk tore the line.
