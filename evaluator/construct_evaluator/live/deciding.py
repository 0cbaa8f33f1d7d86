"""Puts an event to one project's policy. The session's own project and the others are asked alike."""

from __future__ import annotations

import os

from construct_evaluator.model.effects import Actor
from construct_evaluator.model.verdicts import Decision
from construct_evaluator.state.session.history import History

# An unknown path may match thousands of gates, and nobody reads that many objections.
GATES_HEARD = 20


def note_start(history: History, actor: str) -> None:
    """Record the work tree at an actor's first event, for rules that ask what has changed since."""
    if not history.needs_start or os.path.exists(history.start_path(actor)):
        return
    from construct_evaluator.state.session.changes import save_start

    try:
        save_start(history, actor)
    except OSError:
        pass  # `changed` is then unknown, and the audit log's notice names the cause.


def decide_for(history: History, whole: History) -> Decision:
    """`whole` is the session's own history. Another project's has only the effects that concern it."""
    from construct_evaluator.decision.decide import decide, redact_findings

    event, bundle, world = history.event, history.bundle, history.world
    decision = decide(bundle, event.effects, world, Actor(event.agent or None), enough=GATES_HEARD)
    if (history.tracked_commands or history.remembered) and decision.verdict != "deny":
        for effect, used in zip(event.effects, decision.facts):
            if effect.kind in ("commit", "push"):
                from construct_evaluator.state.session.handover import hand_over

                hand_over(world.root, effect, used)
    if whole.skips_git_hook():
        from construct_evaluator.live.git_hook_stand_in import judge_commit

        decision.findings += judge_commit(whole.event.effects, world)
    if decision.findings and event.command:
        # The whole line shows secrets that its parts do not.
        redact_findings(decision.findings, bundle.redactor(event.command))
    return decision
