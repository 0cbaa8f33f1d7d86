"""The one answer to what each effect of a call would lose, which gates and checkpoints share."""

from __future__ import annotations

import os

from construct_evaluator.decision.matching.rebuilt import Rebuilt
from construct_evaluator.model.losses import Losses, destroys, unknown_losses
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.stakes import sightings
from construct_evaluator.state.stakes.earlier import Earlier
from construct_evaluator.state.stakes.files import Files, TooMany
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.world import World
    from construct_evaluator.state.stakes.discards import Discarding
    from construct_evaluator.state.stakes.owners import Owners


class Stakes:
    """For one event. `session` is the session's folder. Without one, everything is the person's."""

    def __init__(self, world: World, rebuilt: Mapping[str, Any], project: str, session: str = "") -> None:
        self._files = Files(world, Rebuilt(rebuilt, world))
        self._project = project
        self._session = session
        self._owners: Owners | None = None
        self._found: dict[int, tuple[Effect, Losses]] = {}

    def of(self, effect: Effect) -> Losses:
        if id(effect) not in self._found:
            try:
                losses = self._lost_by(effect)
                if self._session and (losses or losses.vacant):
                    self._find_owners(losses, effect)
            except (GitError, TooMany) as error:
                losses = unknown_losses(str(error).split("\n")[0])
            self._found[id(effect)] = effect, losses
        return self._found[id(effect)][1]

    def of_call(self, effects: Sequence[Effect]) -> Losses:
        losses = Losses()
        for effect in effects:
            if destroys(effect) or id(effect) in self._found:
                losses.add(self.of(effect))
        return losses

    def unwired_by(self, effect: Effect, names: Sequence[str]) -> list[str] | Unknown:
        from construct_evaluator.state.stakes.wiring import unwired_by

        try:
            command = self._command(effect)
            return unwired_by(command, names) if command else []
        except GitError as error:
            return Unknown(str(error))

    def note_stashing(self, effect: Effect) -> None:
        """Before a `git stash`: a stash is the agents' only if all in it is, and stays whose it was."""
        from construct_evaluator.state.stakes.discards import stashed_by

        if not (command := self._command(effect)):
            return
        top = command.repository.top
        if "applies" in command.discard:
            commit = command.repository.stash(command.discard["applies"])
            if commit and not self.owners().made_stash(top, commit[1]):
                sightings.note(self._session, [(sightings.APPLIED, top, commit[0])])
            return
        try:
            losses = stashed_by(command.discard, self._files, command.repository, command.earlier)
            self._find_owners(losses, effect)
        except (GitError, TooMany):
            return
        sightings.note(self._session, [(sightings.STASHED, top, losses.agents >= losses.files.keys())])

    def owners(self) -> Owners:
        if self._owners is None:
            from construct_evaluator.state.stakes.owners import Owners

            self._owners = Owners(self._session, self._project)
        return self._owners

    def _lost_by(self, effect: Effect) -> Losses:
        facts = effect.facts
        if effect.kind == "write":
            from construct_evaluator.state.stakes.writes import lost_by_write

            return lost_by_write(effect, self._files, Earlier(effect), self._carried(effect))
        if "unpacks" in facts:
            from construct_evaluator.state.stakes.archives import lost_by_unpacking

            return lost_by_unpacking(facts["unpacks"], self._files)
        discard = facts.get("discard", {})
        if command := self._command(effect):
            return command.losses()
        if "folder" in discard and Earlier(effect).made(self._files.world.real(discard["folder"])):
            return Losses()
        return unknown_losses(discard.get("unknown", "which repository git works in"))

    def _command(self, effect: Effect) -> Discarding | None:
        """None if its repository is not there to look at."""
        from construct_evaluator.state.stakes.discards import Discarding

        discard = effect.facts.get("discard", {})
        if "folder" not in discard or "unknown" in discard or not os.path.isdir(discard["folder"]):
            return None
        repository = self._files.repository(self._files.world.real(discard["folder"]))
        return Discarding(discard, self._files, repository, Earlier(effect)) if repository else None

    def _carried(self, effect: Effect) -> list[str]:
        if effect.facts["zone"] != "temp" or not os.path.exists(self._session + sightings.CARRIED_TO_TEMP):
            return []
        return [
            max(place, effect.known_path, key=len) for place, _ in self.owners().origins(effect.known_path)
        ]

    def _find_owners(self, losses: Losses, effect: Effect) -> None:
        owners, files = self.owners(), self._files
        if losses.vacant and owners.made_place(effect.known_path):
            losses.vacant = False
        paths = losses.files.keys() | losses.staged.keys()
        losses.agents = {path for path in paths if owners.made_file(path, files.committed_blob(path))}
        if not (losses.refs or owners.applied):
            return
        from construct_evaluator.state.stakes import refs

        for top, commit in owners.applied if losses.agents else ():
            if repository := files.repository(top):
                losses.agents.difference_update(refs.files_of_stash(repository, commit))
        for ref in losses.refs:
            if (repository := files.repository(ref.repository)) and refs.is_agents(ref, repository, owners):
                losses.agents.add(ref.commit)
