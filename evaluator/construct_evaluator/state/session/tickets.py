"""Tells a host's shell whose command it has been given, which only the hook before it knows.

The hook leaves a ticket and the shell takes it. The two have only the command's text in common, so tickets
for one text are never out for two actors at once. The file exists only while a ticket waits.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.state.notes import load, save
from construct_evaluator.system.files import Lock, age, key_of, read_bytes, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # actor    one run of an agent        agent   its name
    # call     the call's key
    # free     it runs unconfined         opened  paths outside the project that a person approved
    Ticket = dict[str, Any]

# What a shell says of itself: it can confine, or it is in the host's own sandbox and cannot.
CONFINING, IN_SANDBOX = b"c", b"s"
_KEPT = 200
_NO_INPUT = " < /dev/null"
_WITHOUT_QUOTES = str.maketrans("", "", "'\"\\")
_MAIN_AGENT = {"agent": "", "free": False, "opened": []}


class Tickets:
    """`folder` is the session's."""

    def __init__(self, folder: str) -> None:
        self.path = f"{folder}/tickets"

    def issue(self, command: str, terms: Ticket) -> bool:
        """False while another actor's ticket for the same command waits. Raises OSError."""
        text = _plain(command)
        ticket = {**terms, "key": key_of(text), "length": len(text), "time": time.time()}
        with self._lock():
            waiting = self._waiting()
            alike = [one for one in waiting if one["key"] == ticket["key"]]
            if any(one["actor"] != ticket["actor"] for one in alike):
                return False
            if alike:
                ticket["call"] = ""  # Either call may take either ticket.
            for one in alike:
                one.update(ticket)  # What was asked about earlier and never ran was not approved.
            self._keep([*waiting, ticket][-_KEPT:])
        return True

    def take(self, script: str, shell: bytes) -> Ticket | None:
        """The terms for the command in a script of the host's. None if no agent's call is under way."""
        try:
            with self._lock() as lock:
                os.pwrite(lock, shell, 0)
                waiting = self._waiting()
                terms, used = _terms_for(script, waiting)
                self._keep([one for one in waiting if one is not used])
                return terms
        except OSError:
            # In the host's own sandbox the state may be read-only. The ticket goes when its call ends.
            return _terms_for(script, self._waiting())[0]

    def last_shell(self) -> bytes:
        """What the last shell to come for a ticket said of itself. Empty if none has come."""
        return read_bytes(f"{self.path}.lock")

    def end_call(self, call: str) -> None:
        """Its ticket is still there if its command was rewritten, or could not write the state."""
        self._drop(lambda one: one["call"] == call)

    def withdraw(self, actor: str | None = None, older_than: float = 0) -> None:
        """For calls that never ran, as when the host or the person refused them."""
        now = time.time()
        self._drop(lambda one: actor in (None, one["actor"]) and age(one["time"], now) >= older_than)

    def _drop(self, is_void: Callable[[Ticket], bool]) -> None:
        if any(map(is_void, self._waiting())):
            with self._lock():
                self._keep([one for one in self._waiting() if not is_void(one)])

    def _lock(self) -> Lock:
        return Lock(f"{self.path}.lock")

    def _waiting(self) -> list[Ticket]:
        return list((load(self.path) or {}).get("waiting", ()))

    def _keep(self, waiting: list[Ticket]) -> None:
        if waiting:
            save(self.path, {"waiting": waiting})
        else:
            remove(self.path)


def _terms_for(script: str, waiting: list[Ticket]) -> tuple[Ticket | None, Ticket | None]:
    """The terms, and the ticket that they use up."""
    # The host's script ends in `eval COMMAND && pwd ...`.
    text = _plain(script.rpartition(" && pwd ")[0])
    for one in sorted(waiting, key=lambda one: -one["length"]):
        start = len(text) - one["length"]
        if start > 0 and text.endswith("eval ", 0, start) and key_of(text[start:]) == one["key"]:
            return one, one
    if not waiting:
        return None, None
    # Another hook has rewritten a command, or the host is running one of its own. So no ticket is used up,
    # and nothing that a person approved carries over.
    if len({one["actor"] for one in waiting}) == 1:
        return {**_MAIN_AGENT, "agent": waiting[-1]["agent"]}, None
    return {**_MAIN_AGENT, "unknown": True}, None


def _plain(command: str) -> str:
    """The same however the host quotes it."""
    text = command.translate(_WITHOUT_QUOTES).rstrip()
    while text.endswith(_NO_INPUT):
        text = text.removesuffix(_NO_INPUT).rstrip()
    return text
