"""Before a call: keep what it would lose, seek approval, watch it, and record that it goes ahead."""

from __future__ import annotations

import os

from construct_evaluator.model.verdicts import Decision
from construct_evaluator.state.session.history import History
from construct_evaluator.state.session.world import SessionWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.live.moments.keeping import CallCheckpoint


def before_call(history: History, decision: Decision) -> None:
    if any(finding.kind == "fence" for finding in decision.findings):
        from construct_evaluator.state.hidden_writes.strays import without_undoing

        decision.findings = without_undoing(history, decision.findings)
    checkpoint = _keep(history, decision) if decision.verdict != "deny" else None
    if decision.verdict == "ask":
        from construct_evaluator.state.approvals import seek_approval

        seek_approval(history, decision)
    if checkpoint:
        checkpoint.settle()
    if decision.verdict == "deny":
        return
    if history.is_fenced() or history.tracked_runs():
        from construct_evaluator.live.moments.watching import watch_call

        watch_call(history, decision)
    if decision.verdict != "deny" and history.confines_shell():
        from construct_evaluator.live.moments.confining import issue_ticket

        issue_ticket(history, decision)
    if decision.verdict != "deny":
        note_call(history, decision)
        history.note_begin()


def _keep(history: History, decision: Decision) -> CallCheckpoint | None:
    """A call that loses nothing loads no code for checkpoints."""
    if isinstance(history.world, SessionWorld) and (losses := history.world.at_stake()):
        from construct_evaluator.live.moments.keeping import CallCheckpoint

        return CallCheckpoint(history, losses, decision)
    written = (effect.known_path for effect in history.event.effects if effect.facts.get("replaces") is True)
    if replaced := list(filter(os.path.isfile, written)):
        from construct_evaluator.state.checkpoints.keeping.edits import keep_replaced

        keep_replaced(history, replaced)
    return None


def note_call(history: History, decision: Decision) -> None:
    """Record a call that is going ahead."""
    if edits := history.unforeseen_edits():
        from construct_evaluator.state.hidden_writes.before_edit import note_before

        note_before(history, edits, decision.findings)
    if "write" in history.bundle.followed():
        from construct_evaluator.live.moments.triggers.written import note_files

        note_files(history, decision.findings)
    history.note_call()
    for target in history.event.dispatched():
        if history.tracks_changes and history.bundle.contracts(target) and not history.host_names_agents():
            from construct_evaluator.state.session.changes import save_dispatch

            save_dispatch(history, target)
