"""Runs the programs of one call's triggers, confined as the agent that made the call."""

from __future__ import annotations

import os
import time

from construct_evaluator.confine.wrapping import confined, why_not_confined
from construct_evaluator.live.moments.triggers.saying import (
    command_line,
    excerpt,
    is_new,
    notice_once,
    said_by,
)
from construct_evaluator.state.session.history import History
from construct_evaluator.system.environment import colourless
from construct_evaluator.system.files import key_of
from construct_evaluator.system.plurals import counted
from construct_evaluator.system.processes import ProcessError, TimedOut, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.firings import Firing
    from construct_evaluator.system.processes import Finished

_MAX_OUTPUT = 16 * 1024 * 1024
_MAX_FAILURES_SHOWN = 3
_CANNOT_CONFINE = 125


class _NotRun(Exception):
    """This machine cannot run the program at all. The text says why."""


class Programs:
    """`home` is the folder whose policy holds, and `deadline` a time of the monotonic clock."""

    def __init__(self, history: History, home: str, deadline: float) -> None:
        self._history, self._home, self._deadline = history, home, deadline
        self._why_unconfined = ""
        self._failures = 0
        self._findings: list[Finding] = []

    def run_all(self, firings: list[Firing]) -> list[Finding]:
        # In the journal of calls they are an actor of their own, so that what they write is nobody's stray.
        journal = History(self._history.event, self._history.world, self._history.bundle)
        journal.actor = "triggers"
        call = key_of(journal.call_key(), "triggers")
        journal.note_activity("begin", call, key_of(journal.world.root))
        try:
            for at, firing in enumerate(firings):
                if time.monotonic() >= self._deadline:
                    self._say_left(firings[at:])
                    break
                self._run(firing)
        finally:
            journal.note_activity("end", call)
        return self._findings

    def _run(self, firing: Firing) -> None:
        history, line = self._history, command_line(firing.argv)
        seconds = min(firing.trigger.get("timeout", float("inf")), self._deadline - time.monotonic())
        try:
            finished = self._finish(firing.argv, seconds)
        except _NotRun as cause:
            message = f"The trigger `{firing.trigger['id']}` cannot run: {cause}."
            self._findings += notice_once(history, message)
            verdict = "warn" if is_new(history, history.actor, message) else "pass"
            self._findings.append(said_by(history, firing, f"It cannot run: {cause}.", verdict))
        except TimedOut:
            self._fail(firing, f"`{line}` was ended after {seconds:.3g} s.", b"")
        except ProcessError:
            self._fail(firing, f"`{line}` could not start, or printed over {_MAX_OUTPUT >> 20} MB.", b"")
        else:
            if finished.status:
                printed = b"\n".join(one.strip(b"\n") for one in (finished.output, finished.errors))
                self._fail(firing, f"`{line}` exited with {finished.status}.", printed)
            else:
                self._findings.append(said_by(history, firing, f"`{line}` passed.", "pass"))

    def _finish(self, argv: list[str], seconds: float) -> Finished:
        history, root, environment = self._history, self._history.world.root, colourless()
        if not _is_installed(argv[0], root):
            raise _NotRun(f"there is no program `{command_line(argv[:1])}`")
        if not self._why_unconfined:
            agent, sealed = history.event.agent, history.bundle.sealed
            # A host's own agents are unknown to the policy, and held as the main agent is.
            fenced = agent if agent and history.bundle.fences(agent) else None
            home = root if sealed else self._home
            command = confined(argv, home, fenced, sealed=sealed)
            finished = run(command, root, timeout=seconds, env=environment, limit=_MAX_OUTPUT)
            # The program can exit so too, and must not get itself run again unconfined.
            self._why_unconfined = (
                why_not_confined(home, sealed) if finished.status == _CANNOT_CONFINE else ""
            )
            if not self._why_unconfined:
                return finished
        cause = self._why_unconfined.rpartition("cannot be confined: ")[2].rstrip(".")
        if (history.bundle.section("confinement") or {}).get("required"):
            raise _NotRun(f"the project requires confinement, and {cause}")
        self._findings += notice_once(history, f"Triggers run unconfined on this machine: {cause}.")
        seconds = min(seconds, self._deadline - time.monotonic())
        return run(argv, root, timeout=seconds, env=environment, limit=_MAX_OUTPUT)

    def _fail(self, firing: Firing, message: str, printed: bytes) -> None:
        self._failures += 1
        if self._failures > _MAX_FAILURES_SHOWN:
            finding = said_by(self._history, firing, "It failed for these too.", hint=firing.hint)
        else:
            hint = "\n  ".join(filter(None, (excerpt(self._history, printed), firing.hint)))
            finding = said_by(self._history, firing, message, hint=hint)
        self._findings.append(finding)

    def _say_left(self, firings: list[Firing]) -> None:
        by_trigger: dict[str, list[Firing]] = {}
        for firing in firings:
            by_trigger.setdefault(firing.trigger["source"], []).append(firing)
        for left in by_trigger.values():
            message = f"Time ran out with {counted(len(left), 'command')} left."
            hint = f"Run what is left yourself, from `{command_line(left[0].argv)}` on."
            hidden = self._history.bundle.redactor(self._history.event.command).text(hint)
            self._findings.append(said_by(self._history, left[0], message, hint=hidden))


def _is_installed(program: str, root: str) -> bool:
    from construct_evaluator.confine.judging.places import find_program

    return bool(find_program(os.path.join(root, program) if "/" in program else program))
