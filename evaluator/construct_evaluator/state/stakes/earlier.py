"""What the earlier commands of a line do to the stakes: they copy, move, stash and commit."""

from __future__ import annotations

import os

from construct_evaluator.model.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.facts import Facts


class Earlier:
    """The effects before one, in its command line. The disk does not show them yet."""

    def __init__(self, effect: Effect) -> None:
        self._call = effect.call
        self.line: list[Effect] = self._call.line.effects if self._call else [effect]
        at = next((at for at, other in enumerate(self.line) if other is effect), 0)
        self.effects = self.line[:at]
        self._writes = [one for one in self.effects if one.kind == "write" and _is_plain(one)]

    def git_runs(self) -> list[Facts]:
        runs = (one.facts for one in self.effects if one.kind == "run" and one.facts.get("program") == "git")
        return [facts for facts in runs if facts.get("operands")]

    def made(self, path: str) -> bool:
        return any(
            one.facts.get("action") == "create" and below(one.known_path, path) for one in self._writes
        )

    def sources(self, path: str) -> list[str]:
        """The paths on disk whose files the line has brought to this one, or into it."""
        places = [path]
        for one in reversed(self._writes):
            for place in list(places) if _is_copy(one) else ():
                if below(place, one.known_path):
                    places.append(one.facts["copy-of"])
                elif below(one.known_path, place):
                    places.append(one.facts["copy-of"] + place[len(one.known_path) :])
        return list(dict.fromkeys(places[1:]))

    def places_of(self, file: str) -> set[str]:
        """Where the text of a file on disk surely lies by now."""
        places = {file}
        for one in self._writes:
            path = one.known_path
            if one.facts.get("action") == "delete" or "overwrites" in one.facts:
                places = {place for place in places if not below(path, place)}
            if _is_copy(one) and "if_missing" not in one.facts:
                source = one.facts["copy-of"]
                copies = {path + place[len(source) :] for place in places if below(source, place)}
                places |= copies if self._has_succeeded(one) else set()
            elif one.facts.get("action") == "rename" and self._has_succeeded(one):
                places = {place for place in places if not below(path, place)}
        return places

    def _has_succeeded(self, effect: Effect) -> bool:
        """A command is taken to succeed if the line depends on that, or if its target's folder is there."""
        if effect.call is None or self._call.state.succeeded >> effect.call.index & 1:
            return True
        copies = (one for one in self._writes if one.call is effect.call and _is_copy(one))
        folders = {one.known_path.rpartition("/")[0] or "/" for one in copies}
        return all(os.path.isdir(folder) or self.made(folder) for folder in folders)


def _is_plain(effect: Effect) -> bool:
    facts = effect.facts
    return isinstance(facts["absolute"], str) and facts["extent"] != "some" and not facts.get("names")


def _is_copy(effect: Effect) -> bool:
    return "copy-of" in effect.facts and effect.facts.get("action") != "delete"
