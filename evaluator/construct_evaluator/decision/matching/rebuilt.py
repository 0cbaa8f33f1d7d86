"""Tells what a tool makes again, by the `rebuilt` table."""

from __future__ import annotations

from construct_evaluator.model.globs import expand_braces, text_matches
from construct_evaluator.model.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.world import World

NEVER, ALWAYS, IF_UNTRACKED, IF_IGNORED = CONDITIONS = ("never", "always", "untracked", "ignored")


class Rebuilt:
    def __init__(self, table: Mapping[str, Any], world: World) -> None:
        self._world = world
        self._names: dict[str, list[str]] = {condition: [] for condition in CONDITIONS}
        self._places: list[tuple[str, str]] = []
        self.marks: list[str] = []
        for key, entry in table.items():
            if entry.get("marks"):
                self.marks += expand_braces(key)
            elif key.startswith(("~/", "/")):
                places = (world.home + one[1:] if one[0] == "~" else one for one in expand_braces(key))
                self._places += [(place.rstrip("/"), entry["when"]) for place in places]
            else:
                self._names[entry["when"]].append(key)

    def condition(self, name: str) -> str:
        """When a file of this name is rebuilt, or a folder if it ends in a slash. Empty if unlisted."""
        return next((when for when, globs in self._names.items() if text_matches(globs, name)), "")

    def is_always(self, path: str, is_folder: bool) -> bool:
        """Whether the path alone shows that it is rebuilt, with no need to ask git."""
        # The project itself may lie in a cache.
        inside = self._world.relative(path)
        found = set() if inside else {when for place, when in self._places if below(place, path)}
        found.update(map(self.condition, steps_of(inside or path, is_folder)))
        return ALWAYS in found and NEVER not in found

    def may_be(self, file: str) -> bool:
        """Whether the table lists a file or a folder above it, whatever git says of them."""
        found = set(map(self.condition, steps_of(file, False)))
        return found != {""} and NEVER not in found

    def is_all_of(self, effect: Effect) -> bool:
        """Whether all that a write may reach is rebuilt, by its path or by the names that it picks."""
        facts = effect.facts
        path, name = facts.get("absolute"), facts.get("name")
        if isinstance(path, str) and self.is_always(path, facts["extent"] != "file"):
            return True
        # Under an unknown folder, as in `"$package/dist"`, the name is all there is to go by.
        if not isinstance(path, str) and isinstance(name, str):
            return not {ALWAYS, IF_UNTRACKED}.isdisjoint(map(self.condition, (name, name + "/")))
        picked = [(self.condition(one), self.condition(one + "/")) for one in facts.get("names", ())]
        return bool(picked) and all(ALWAYS in conditions for conditions in picked)


def steps_of(path: str, is_folder: bool) -> list[str]:
    """The names along a path, each folder's with a slash."""
    *folders, last = path.strip("/").split("/")
    return [*(name + "/" for name in folders), last + "/" if is_folder else last]
