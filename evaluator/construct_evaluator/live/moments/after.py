"""After a call: what it really wrote, and how it ended."""

from __future__ import annotations

from construct_evaluator.state.notes import load
from construct_evaluator.system.files import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.events import Event
    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.session.history import History


def after_call(history: History, decision: Decision) -> None:
    watch = load(history.watch_path())
    judge_edits(history, decision)
    if watch and history.is_fenced():
        from construct_evaluator.state.hidden_writes import strays

        decision.findings += strays.after_call(history, watch)
    record_runs(history, watch)
    # What a formatter changes is part of the call, but comes too late to be taken for a stray.
    fire_triggers(history, history.world.project, decision)
    # The call's effects may look harmless by now, so its end is noted whatever they are.
    if any(effect.kind in ("run", "write", "call") for effect in history.event.effects):
        history.note_activity("end", history.call_key())
    _tell_of_undo(history, decision)
    # What goes on in the background may write later, so its watch stays until the actor stops.
    if watch and not _goes_on(history.event):
        remove(history.watch_path())


def judge_edits(history: History, decision: Decision) -> None:
    if note := load(history.edit_path()):
        from construct_evaluator.state.hidden_writes.after_edit import judge_after

        remove(history.edit_path())
        judge_after(history, note, decision.findings)


def fire_triggers(history: History, home: str, decision: Decision) -> None:
    if history.bundle.followed():
        from construct_evaluator.live.moments.triggers.following import follow_call

        decision.findings += follow_call(history, home)


def record_runs(history: History, watch: dict[str, Any] | None) -> None:
    if indexes := history.tracked_runs():
        from construct_evaluator.state.session import command_results

        command_results.record(history, indexes, watch)


def _tell_of_undo(history: History, decision: Decision) -> None:
    path = f"{history.folder}/kept/{history.call_key()}"
    if note := load(path):
        from construct_evaluator.model.effects import Effect
        from construct_evaluator.model.findings import Finding

        remove(path)
        decision.findings.append(Finding("checkpoint", "check", "warn", note["hint"], Effect("start")))


def _goes_on(event: Event) -> bool:
    return event.running or any(effect.facts.get("background") for effect in event.effects)
