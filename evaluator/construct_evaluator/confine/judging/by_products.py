"""What tools write in the project as they work, which no fence needs to list. The table is `confinement`."""

from __future__ import annotations

import os
from bisect import bisect_left

from construct_evaluator.model.globs import text_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from construct_evaluator.state.disk import DiskWorld


class ByProducts:
    def __init__(self, tools: Mapping[str, Any], world: DiskWorld) -> None:
        self._tools = tools
        self._world = world
        self._tracked: dict[str, list[str]] = {}
        self._ignored: dict[str, bool] = {}
        self._names = {
            field: [name for tool in tools.values() for name in tool.get(field, ())]
            for field in ("leaves", "outputs", "scratch")
        }

    def is_scratch_name(self, name: str) -> bool:
        return text_matches(self._names["scratch"], name)

    def includes(self, path: str, is_folder: bool) -> bool:
        """For a real path in a work tree."""
        top = self._world.top_of(path) or self._world.root
        relative = path[len(top) + 1 :]
        names = relative.split("/")
        for depth, name in enumerate(names, 1):
            start = "/".join(names[:depth])
            if self._is_left_by_a_tool(top, start) and not self._is_tracked(top, start):
                return True
            if text_matches(self._names["outputs"], name) and not self._is_tracked(top, relative):
                whole = f"{top}/{start}/" if depth < len(names) or is_folder else path
                if self._is_ignored(whole) or self._is_ignored(path):
                    return True
        return False

    def is_tracked(self, path: str) -> bool:
        top = self._world.top_of(path) or self._world.root
        return self._is_tracked(top, path[len(top) + 1 :])

    def _is_left_by_a_tool(self, top: str, relative: str) -> bool:
        folder, name = os.path.split(f"{top}/{relative}")
        if not text_matches(self._names["leaves"], name):
            return False
        leaving = (tool for tool in self._tools.values() if text_matches(tool.get("leaves", ()), name))
        return any("beside" not in tool or os.path.exists(f"{folder}/{tool['beside']}") for tool in leaving)

    def _is_tracked(self, top: str, relative: str) -> bool:
        """Whether git tracks the file, or one in the folder. If git cannot say, it may."""
        if top not in self._tracked:
            listed = self._world.listed_by_git(top, ["ls-files", "-z"]) if self._world.checkout else ()
            if listed is None:
                return True
            self._tracked[top] = sorted(f"{path}/" for path in listed)
        tracked = self._tracked[top]
        at = bisect_left(tracked, f"{relative}/")
        return at < len(tracked) and tracked[at].startswith(f"{relative}/")

    def _is_ignored(self, path: str) -> bool:
        if path not in self._ignored:
            self._ignored[path] = self._world.ignored(path)
        return self._ignored[path]
