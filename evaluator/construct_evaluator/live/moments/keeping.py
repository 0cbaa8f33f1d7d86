"""Takes a checkpoint before a call, and words what the agent and the person are told."""

from __future__ import annotations

import os

from construct_evaluator.decision.rules.adjusted import adjust_check
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.state.checkpoints.checkpoint import CALL, OVERWRITE, Checkpoint
from construct_evaluator.state.checkpoints.keeping.calls import keep_losses
from construct_evaluator.state.checkpoints.keeping.keeper import action_of, cause_of
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.state.checkpoints.upkeep import tidy_if_due
from construct_evaluator.state.notes import try_save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.losses import Losses
    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.session.history import History

_SHOWN_MISSES = 5
_CAN_UNDO = "A copy is kept: the person can take this back with `construct undo {}`."
_MAY_UNDO = "The project's uncommitted work is kept for `construct undo {}`. Any other loss cannot be undone."


class CallCheckpoint:
    """Keeps what a call would lose. If that fails, the decision gains an ask."""

    def __init__(self, history: History, losses: Losses, decision: Decision) -> None:
        self._history, self._decision = history, decision
        self._store = Store(history.world.project, history.bundle)
        self._asks = [one for one in decision.findings if "ask" in (one.verdict, one.withheld)]
        kind = CALL if self._asks or losses.refs or _discards(history) else OVERWRITE
        self._checkpoint = checkpoint = Checkpoint(
            kind, history.world.root, action_of(history), history.call_key()
        )
        self._told = ""
        try:
            with self._store.lock():
                keep_losses(self._store, checkpoint, history, losses)
                if not checkpoint.is_empty():
                    self._store.save(checkpoint)
        except OSError as error:
            checkpoint.missed = {"the checkpoint": cause_of(error)}
        if checkpoint.missed:
            decision.findings.append(_cannot_be_undone(history, checkpoint.missed))
        elif not checkpoint.is_empty():
            self._told = (_MAY_UNDO if losses.unknown else _CAN_UNDO).format(checkpoint.id)
            for ask in self._asks[:1]:
                ask.details.append(self._told)

    def settle(self) -> None:
        """Once the verdict is final."""
        is_refused = self._decision.verdict == "deny"
        if is_refused:
            self._store.drop(self._checkpoint.id)
            for ask in self._asks:
                ask.details = [line for line in ask.details if line != self._told]
        elif self._told:
            self._tell_afterwards()
        tidy_if_due(self._store, now=bool(self._checkpoint.missed))

    def _tell_afterwards(self) -> None:
        """A host shows its question only to the person. Of losses that nobody asked about, one is enough."""
        told = self._history.folder + "/told-of-undo"
        if self._asks or (not os.path.exists(told) and try_save(told, {})):
            try_save(f"{self._history.folder}/kept/{self._history.call_key()}", {"hint": self._told}, keep=20)


def _discards(history: History) -> bool:
    facts = [effect.facts for effect in history.event.effects]
    return any(one.get("action") == "delete" or one.get("program") == "git" for one in facts)


def _cannot_be_undone(history: History, missed: dict[str, str]) -> Finding:
    hide, world = history.bundle.redactor(history.event.command).text, history.world
    details = [hide(f"{what.removeprefix(world.root + '/')}: {cause}") for what, cause in missed.items()]
    if len(details) > _SHOWN_MISSES:
        details[_SHOWN_MISSES:] = [f"and {len(details) - _SHOWN_MISSES:,} more"]
    message = "This cannot be undone, since not all that it would lose could be kept."
    finding = Finding("checkpoint", "check", "ask", message, Effect("start"), details=details)
    return adjust_check(finding, history.bundle, world)
