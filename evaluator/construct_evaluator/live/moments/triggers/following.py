"""After a real tool call, does what the triggers that it set off say."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` costs more than the rest of the hook.
import time

from construct_evaluator.decision.rules.firing import firings_of, gathered
from construct_evaluator.model.firings import MAX_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.firings import Firing
    from construct_evaluator.state.session.history import History

# Kept back from the hook's own deadline, to write the log and the answer.
_SECONDS_TO_ANSWER = 2


def follow_call(history: History, home: str) -> list[Finding]:
    """`home` is the folder whose policy holds."""
    hook_has = _signal.getitimer(_signal.ITIMER_REAL)[0] or float("inf")
    deadline = time.monotonic() + min(MAX_SECONDS, hook_has - _SECONDS_TO_ANSWER)
    findings: list[Finding] = []
    firings = gathered(_fired(history, findings), history.bundle)
    if not firings:
        return findings
    from construct_evaluator.live.moments.triggers.saying import is_new, said_by

    for firing in firings:
        trigger = firing.trigger
        if trigger.get("observe"):
            findings.append(said_by(history, firing, "It would have fired.", "pass"))
            findings[-1].withheld = "warn"
            continue
        # Each agent has a context of its own, so each is told.
        if firing.text and is_new(history, history.actor, trigger["id"], firing.text):
            findings.append(
                said_by(history, firing, firing.text, hint="" if "run" in trigger else firing.hint)
            )
        if firing.refusal:
            findings.append(said_by(history, firing, f"It was not run: {firing.refusal}."))
    if to_run := [one for one in firings if one.words and not one.trigger.get("observe")]:
        from construct_evaluator.live.moments.triggers.programs import Programs

        findings += Programs(history, home, deadline).run_all(to_run)
    return findings


def _fired(history: History, findings: list[Finding]) -> list[Firing]:
    event, bundle = history.event, history.bundle
    # A command has run whatever its status. Any other action that failed did not happen.
    done = [one for one in event.effects if one.kind == "run" or (one.kind != "write" and not event.status)]
    firings = firings_of(bundle, done, history.world, event.agent)
    if "write" in bundle.followed():
        from construct_evaluator.live.moments.triggers.written import files_written

        for write, world in files_written(history, findings):
            firings += firings_of(bundle, [write], world, event.agent)
    return firings
