"""Before a call whose writes must be compared once it has run."""

from __future__ import annotations

from construct_evaluator.model.effects import Effect, is_opaque
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.verdicts import Decision
from construct_evaluator.state.session.history import History


def watch_call(history: History, decision: Decision) -> None:
    """Take a snapshot if a fence cannot see all that the call writes, or a rule asks whether it passed."""
    held = history.is_fenced() and _call_may_hide_writes(history)
    if not (held or history.tracked_runs()):
        return
    from construct_evaluator.state.session import watches
    from construct_evaluator.state.session.notices import scripts_not_compared
    from construct_evaluator.system.git import GitError

    try:
        watches.begin(history)
    except GitError as error:
        if held:
            decision.findings.append(scripts_not_compared(history, error))
    except OSError:
        if held:
            from construct_evaluator.decision.rules.adjusted import adjust_check

            message = "What this command writes could not be held to the fence."
            finding = Finding("hidden-writes", "check", "deny", message, Effect("start"))
            decision.findings.append(adjust_check(finding, history.bundle, history.world))
        raise


def _call_may_hide_writes(history: History) -> bool:
    """A final fence reads the command by its own tier's table, so that reading counts too."""
    effects = list(history.event.effects)
    if history.bundle.table("final"):
        from construct_evaluator.decision.rules.final import earlier_readings

        for earlier, read in earlier_readings(history.bundle, history.event.effects, history.world):
            if earlier.fences(history.event.agent):
                effects += read
    return any(map(_may_hide_writes, effects))


def _may_hide_writes(effect: Effect) -> bool:
    if effect.kind == "write":
        return not isinstance(effect.subject, str) or effect.facts["extent"] != "file"
    return effect.kind == "call" or (effect.kind == "run" and is_opaque(effect.facts))
