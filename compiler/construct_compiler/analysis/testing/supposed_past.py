"""The real work tree, with a session's past that a person supposes."""

from collections.abc import Iterable, Sequence

from construct_compiler.analysis.testing.actions import effects_of
from construct_compiler.analysis.testing.memory_past import MemoryPast
from construct_compiler.analysis.testing.memory_world import MemoryWorld
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.state.disk import LiveWorld

# What may have come earlier: its effect, and how it ended.
EARLIER = {
    "prompt": ("prompt", 0),
    "read": ("read", 0),
    "run": ("run", 0),
    "failed": ("run", 1),
    "fetch": ("fetch", 0),
    "call": ("call", 0),
    "dispatch": ("dispatch", 0),
}


class SupposedWorld(LiveWorld):
    def suppose(self, steps: Iterable[tuple[str, str]], bundle: Bundle, cwd: str, agent: str | None) -> None:
        """Each step is a key of `EARLIER` and its subject. None of them changes a file."""
        self._session = MemoryWorld()
        self._session.root = self.root
        past = MemoryPast(self, bundle)
        for name, subject in steps:
            kind, status = EARLIER[name]
            effects = effects_of(kind, subject, None, cwd, self, bundle)
            past.add(effects, status, agent)
            self._session.apply(effects, status)

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> bool:
        return self._session.passed(patterns, since)

    def ran(self, patterns: Sequence[str]) -> bool:
        return self._session.ran(patterns)

    def was_read(self, path: str) -> bool:
        return self._session.was_read(path)

    def dispatched(self) -> list[str]:
        return self._session.dispatched()
