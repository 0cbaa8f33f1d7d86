"""When an actor stops: send it back while the policy is unmet. After a few times, tell the person instead."""

from __future__ import annotations

from construct_evaluator.model.verdicts import Decision
from construct_evaluator.state.notes import load, try_save
from construct_evaluator.state.session.history import History
from construct_evaluator.state.session.notices import notice, scripts_not_compared
from construct_evaluator.system.files import remove, sweep

MAX_BLOCKS = 3


def at_stop(history: History, decision: Decision) -> None:
    if history.is_fenced():
        from construct_evaluator.state.hidden_writes import strays
        from construct_evaluator.system.git import GitError

        try:
            decision.findings += strays.at_stop(history)
        except (GitError, OSError) as error:
            decision.findings.append(scripts_not_compared(history, error))
    unmet = [finding for finding in decision.findings if finding.verdict == "deny"]
    if unmet and _may_block(history):
        return
    if unmet:
        message = f"{history.event.agent or 'The agent'} has stopped with the policy still unmet."
        decision.findings.append(notice("stop-limit", message, Decision(unmet).text().split("\n")))
        for finding in unmet:
            finding.verdict, finding.withheld = "pass", "deny"
    # The actor has stopped: nothing holds it any more, and none of its calls is under way.
    reset_blocks(history)
    for name in ("strays", "watches", "edits", "commits", "triggers"):
        sweep(history.own_folder(name), 0, 0)
    history.note_activity("idle")


def _may_block(history: History) -> bool:
    """Count one more block in a row. A block that cannot be counted has no bound, so it is not made."""
    blocks: int = (load(_blocks_path(history)) or {"blocks": 0})["blocks"]
    return blocks < MAX_BLOCKS and try_save(_blocks_path(history), {"blocks": blocks + 1})


def reset_blocks(history: History) -> None:
    remove(_blocks_path(history))


def _blocks_path(history: History) -> str:
    return f"{history.folder}/blocks.{history.actor}"
