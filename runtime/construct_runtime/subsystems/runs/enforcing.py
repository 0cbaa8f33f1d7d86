"""Asks the evaluator about both ends of a specialist's task, and about a step's `when` and `expect`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.confine.wrapping import confined, why_not_confined
from construct_evaluator.decision.conditions import holds
from construct_evaluator.decision.decide import decide
from construct_evaluator.decision.packets import describe, reports_unfinished
from construct_evaluator.decision.rules.contracts import read_packet
from construct_evaluator.decision.scope import Scope
from construct_evaluator.live.seat import write_seat
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import Decision
from construct_evaluator.model.world import World
from construct_evaluator.state.disk import LiveWorld
from construct_runtime.core.compiler.base import nodes_in
from construct_runtime.core.policy import Document

__all__ = ["RunFacts", "TaskWorld", "confined", "describe", "read_report", "why_not_confined", "write_seat"]


class TaskWorld(LiveWorld):
    """The project's files, for a specialist whose session was not watched.

    A model with no tools is known to have done nothing. What a host did is unknown, which only warns.
    """

    def __init__(self, root: Path, bundle: Bundle, has_tools: bool) -> None:
        super().__init__(str(root), bundle)
        self._unseen = Unknown("what the host did") if has_tools else None

    def changed(self) -> list[str] | Unknown:
        return [] if self._unseen is None else self._unseen

    def created(self) -> list[str] | Unknown:
        return self.changed()

    def ran(self, patterns: Sequence[str]) -> bool | Unknown:
        return False if self._unseen is None else self._unseen

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> bool | Unknown:
        return self.ran(patterns)

    def at_dispatch(self, role: str, text: str) -> Decision:
        return decide(self.bundle, [Effect("dispatch", {"target": role, "text": text})], self, Actor())

    def at_stop(self, role: str, text: str) -> Decision:
        return decide(self.bundle, [Effect("stop", {"subagent": True, "text": text})], self, Actor(role))


def read_report(output: str) -> tuple[Document | None, str | None]:
    """A message's packet, and why its author says that they stopped short: needs-main-input or blocked."""
    packet = read_packet(output, None)[0]
    if not reports_unfinished(packet, output):
        return packet, None
    asks = "NEEDS_MAIN_INPUT" in (packet["status"] if packet else output)
    return packet, "needs-main-input" if asks else "blocked"


class RunFacts(World):
    """A world that holds only what the run has done: each step's packet, and the files changed."""

    def __init__(self, bundle: Bundle) -> None:
        super().__init__("/run", "/")
        self.bundle = bundle
        self.state: Document = {}
        self._changed: set[str] = set()

    def changed(self) -> list[str]:
        return sorted(self._changed)

    def add_changes(self, paths: Iterable[str]) -> None:
        self._changed.update(paths)

    def holds(self, condition: list[Any] | None, output: Document | None = None) -> bool:
        scope = Scope(Effect("stop", {}), Actor(), self, self.bundle)
        scope.variables = {"state": self.state, "output": output}
        return holds(condition, scope) is True

    def objections(self, step: Document, message: str) -> list[str]:
        """What the message's packet lacks for the step to judge it. That sends it back to its author."""
        if not step["shape"] and not step["expect"]:
            return []
        packet, faults = read_packet(message, step["shape"])
        if faults or self.holds(step["expect"], packet):
            return faults
        read = (node[2] for node in nodes_in(step["expect"]) if node[:2] == ["get", ["var", "output"]])
        missing = [name for name in dict.fromkeys(read) if (packet or {}).get(name) is None]
        return [f"the packet must give `{name}`" for name in missing]
