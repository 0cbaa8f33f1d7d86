"""The world of a live session, which answers a rule's questions about the past from its history."""

from __future__ import annotations

from construct_evaluator.model.effects import is_opaque
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.disk import LiveWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.losses import Losses
    from construct_evaluator.model.past import Past
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.state.session.history import History
    from construct_evaluator.state.stakes.stakes import Stakes


class SessionWorld(LiveWorld):
    """Reading an event takes a world, so `history` is set later, but before any rule is asked."""

    history: History
    _changed: list[str] | Unknown | None = None
    _stakes: Stakes | None = None

    def enter_session(self, history: History) -> None:
        self.history, self._changed, self._links = history, None, None
        self._stakes = self._looked_at = None

    def commit(self, folder: str, revision: str) -> str | Unknown:
        if _may_move_refs(self.history.event.effects):
            return Unknown(f"the commit at {revision}")
        return super().commit(folder, revision)

    def at_stake(self) -> Losses | None:
        """All that the call would lose, whoever's it is. None, at no cost, if it destroys nothing."""
        from construct_evaluator.model.losses import destroys

        effects = self.history.event.effects
        return self.stakes().of_call(effects) if self._stakes or any(map(destroys, effects)) else None

    def stakes(self, session: str = "") -> Stakes:
        self._stakes = self._stakes or super().stakes(self.history.folder)
        return self._stakes

    def changed(self) -> list[str] | Unknown:
        from construct_evaluator.state.session.changes import changed

        if self._changed is None:
            self._changed = changed(self.history)
        return self._changed

    def created(self) -> list[str] | Unknown:
        from construct_evaluator.state.session.changes import created

        changed = self.changed()
        return changed if isinstance(changed, Unknown) else created(self.history, changed)

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> Truth:
        from construct_evaluator.state.session.command_results import passed

        return passed(self.history, patterns, since)

    def ran(self, patterns: Sequence[str]) -> Truth:
        from construct_evaluator.state.session.command_results import matching

        return bool(matching(self.history, patterns))

    def was_read(self, path: str) -> Truth:
        return self.history.was_read(path)

    def past(self) -> Past:
        from construct_evaluator.state.session.past import SessionPast

        if not (isinstance(self.recalled, SessionPast) and self.recalled.history is self.history):
            self.recalled = SessionPast(self.history)
        return self.recalled

    def dispatched(self) -> list[str]:
        return self.history.dispatched()


def _may_move_refs(effects: list[Effect]) -> bool:
    """Whether the call may commit or switch branch before it pushes, which outdates the refs on disk."""
    pushes = [index for index, effect in enumerate(effects) if effect.kind == "push"]
    earlier = effects[: pushes[-1]] if pushes else []
    commands = [effect.facts for effect in earlier if effect.kind == "run"]
    return any(
        is_opaque(facts) or (facts.get("program") == "git" and "push" not in facts.get("operands", ()))
        for facts in commands
    )
