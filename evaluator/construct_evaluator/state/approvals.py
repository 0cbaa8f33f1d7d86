"""Asks that a host could not put to a person, and the person's answers.

An approval is one file, which moves from `pending` to `granted` and is removed by the call that uses
it. Only one process can remove a file, so an approval works once however many calls race for it.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.model.effects import Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.notes import load, save
from construct_evaluator.system.files import age, key_of, names_in, remove, sweep
from construct_evaluator.system.layout import LAUNCHER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.events import Event
    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.session.history import History

PENDING_SECONDS = 24 * 3600
GRANTED_SECONDS = 3600
KEPT = 100
ID_LENGTH = 12


def seek_approval(history: History, decision: Decision) -> None:
    """Use a person's approval if there is one. Else, where the host cannot ask, deny and request one."""
    event, world = history.event, history.world
    asks = [finding for finding in decision.findings if finding.verdict == "ask"]
    identity = approval_id(event, asks)
    if spend(world.project, identity):
        for finding in asks:
            finding.verdict, finding.withheld, finding.waiver = "pass", "ask", f"approval {identity}"
    elif not event.can_ask:
        hint = (
            f"Stop and ask the person to reply with only `approve {identity}`, "
            f"or to run {approve_command(identity)} in their own terminal. "
            "Then repeat exactly this action."
        )
        message = "This needs a person's approval, and this host cannot ask for it."
        decision.findings.append(Finding("approval", "check", "deny", message, Effect("start"), hint))
        request(world.project, identity, describe(event, asks, history.bundle))
        save(f"{history.awaiting_folder()}/{identity}", {"id": identity}, KEPT)


def approval_id(event: Event, asks: Sequence[Finding]) -> str:
    """The same for the same agent trying the same thing, on the same files, against the same rules."""
    targets = sorted({f"{ask.rule} {ask.effect.facts.get('absolute', ask.effect.subject)!r}" for ask in asks})
    return key_of(event.agent.lower(), event.cwd, event.action, *targets)[:ID_LENGTH]


def describe(event: Event, asks: Sequence[Finding], bundle: Bundle) -> dict[str, Any]:
    """What the person reads before approving: the effects asked about first, with secrets hidden."""
    from construct_evaluator.state.audit.entries import Cleaner

    effects = [*(ask.effect for ask in asks), *event.effects]
    lines = [f"{e.kind} {e.subject.what if isinstance(e.subject, Unknown) else e.subject}" for e in effects]
    cleaner = Cleaner(event, bundle)
    return {
        "host": event.host,
        "agent": event.agent,
        "cwd": cleaner.copy(os.path.realpath(event.cwd), hide=True),
        "action": cleaner.copy("\n".join(dict.fromkeys(lines)), hide=True),
        "rules": {ask.rule: ask.message for ask in asks},
    }


def request(root: str, identity: str, description: dict[str, Any]) -> None:
    save(_path(root, "pending", identity), {**description, "id": identity, "time": time.time()})
    sweep(_path(root, "pending"), PENDING_SECONDS, KEPT)


def pending(root: str) -> list[dict[str, Any]]:
    """What waits for a person, in any work tree, oldest first: a description with `id` and `time`."""
    found = [_fresh(root, "pending", name, PENDING_SECONDS) for name in names_in(_path(root, "pending"))]
    return sorted(filter(None, found), key=lambda approval: approval["time"])


def grant(root: str, approval: dict[str, Any]) -> None:
    save(_path(root, "granted", approval["id"]), {**approval, "time": time.time()})
    remove(_path(root, "pending", approval["id"]))
    sweep(_path(root, "granted"), GRANTED_SECONDS, KEPT)


def spend(root: str, identity: str) -> bool:
    granted = _fresh(root, "granted", identity, GRANTED_SECONDS)
    return granted is not None and remove(_path(root, "granted", identity))


def approve_command(identity: str) -> str:
    """What a person types, in a fresh clone too, where Construct itself may not be installed."""
    command = f"`construct approve {identity}`"
    if any(os.access(folder + "/construct", os.X_OK) for folder in os.get_exec_path()):
        return command
    return f"{command}, or without Construct installed `sh {LAUNCHER} approve {identity}`"


def _fresh(root: str, status: str, identity: str, seconds: float) -> dict[str, Any] | None:
    approval: dict[str, Any] | None = load(_path(root, status, identity))
    return approval if approval and age(approval["time"], time.time()) < seconds else None


def _path(root: str, *names: str) -> str:
    return state_path(root, "approvals", *names)
