"""Tells the agent what was refused and by which rule, and keeps that in the audit log."""

from __future__ import annotations

import os

from construct_evaluator.model.events import BEFORE, Event
from construct_evaluator.model.findings import message_for
from construct_evaluator.model.verdicts import Decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.confine.judging.actor import Confinement
    from construct_evaluator.model.findings import Finding

_MAX_TOLD = 10


def say(text: str) -> None:
    try:
        os.write(2, f"construct exec: {text}\n".encode(errors="replace"))
    except OSError:
        pass  # Nobody is listening any more.


class Refusals:
    def __init__(self, confinement: Confinement) -> None:
        self._confinement = confinement
        self._told: dict[str, list[Finding]] = {}
        self._untold: set[str] = set()

    def tell(self, findings: list[Finding]) -> None:
        action = findings[0].action
        if action in self._told:
            return
        if len(self._told) >= _MAX_TOLD:
            self._untold.add(action)
            return
        known = {(one.rule, one.message) for told in self._told.values() for one in told}
        self._told[action] = findings
        if all((one.rule, one.message) in known for one in findings):
            say(f"`{findings[0].rule}` also denies: {action}")
        else:
            say(message_for(findings))

    def set_aside(self, scratch: dict[str, list[Finding]]) -> None:
        """Files that were let in as a step to an allowed one, and stayed, go to the temp folder."""
        left = [path for path in scratch if os.path.lexists(path)]
        if not left:
            return
        from shutil import move
        from tempfile import mkdtemp

        folder = mkdtemp(prefix="construct-strays-")
        for path in left:
            kept = f"{folder}/{self._confinement.world.relative(path)}"
            os.makedirs(os.path.dirname(kept), exist_ok=True)
            move(path, kept)
            self.tell(scratch.pop(path))
        say(f"what the command left outside the fence was moved to {folder}")

    def finish(self) -> None:
        if self._untold:
            say(f"{len(self._untold)} more were denied")
        if findings := [finding for told in self._told.values() for finding in told]:
            from construct_evaluator.state.audit.entries import entry
            from construct_evaluator.state.audit.log import AuditLog

            world = self._confinement.world
            effects = [told[0].effect for told in self._told.values()]
            event = Event("exec", BEFORE, self._confinement.session, world.root, effects)
            event.agent = self._confinement.agent or ""
            try:
                AuditLog(world.project).append(entry(event, world, Decision(findings)))
            except OSError as error:
                say(f"the audit log cannot be written: {error}")
        self._told, self._untold = {}, set()
