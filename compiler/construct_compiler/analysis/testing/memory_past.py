"""A session's past that is made of given effects, for tests and explanations."""

from collections.abc import Sequence

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.content.searching.requests import asks_for
from construct_evaluator.decision.decide import decide
from construct_evaluator.decision.matching.commands import command_matches
from construct_evaluator.hosts.reading.prompts import skills_named
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.past import Past, files_shown, gates_in
from construct_evaluator.model.world import World


class MemoryPast(Past):
    """Becomes the past of `world`, and starts empty."""

    def __init__(self, world: World, bundle: Bundle) -> None:
        super().__init__()
        world.recalled = self
        self._world, self._bundle = world, bundle
        self._done: list[Effect] = []
        self._failures: list[Effect] = []
        self._gates: set[str] = set()

    def add(self, effects: list[Effect], status: int = 0, agent: str | None = None) -> None:
        """Take in one call that went ahead, before its effects have changed the world."""
        if "earlier" in (self._bundle.section("history") or {}).get("order", ()):
            self._gates.update(gates_in(decide(self._bundle, effects, self._world, Actor(agent)).findings))
        self._done += effects
        if status:
            self._failures += [one for one in effects if one.kind == "run" and one.facts.get("decisive")]

    def _prompts(self) -> list[str]:
        return [str(effect.facts["text"]) for effect in self._done if effect.kind == "prompt"]

    def asked(self, phrase: str) -> bool:
        return any(asks_for(text, [phrase]) for text in self._prompts()[-1:])

    def files_read(self) -> list[str]:
        return files_shown(self._done)

    def skills(self) -> list[str]:
        return [name for text in self._prompts() for name in skills_named(text, {})]

    def gates(self) -> set[str]:
        return self._gates

    def failed(self, patterns: Sequence[str]) -> bool:
        return any(command_matches(patterns, run.facts) is True for run in self._failures)
