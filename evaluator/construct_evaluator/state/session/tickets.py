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
    from typing import Any

    # actor    one run of an agent        agent   its name
    # free     it runs unconfined         opened  paths outside the project that a person approved
    Ticket = dict[str, Any]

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
            for one in alike:
                one.update(ticket)  # What was asked about earlier and never ran was not approved.
            self._keep([*waiting, ticket][-_KEPT:])
        return True

    def take(self, script: str) -> Ticket | None:
        """The terms for the command in a script of the host's. None if no agent's call is under way."""
        try:
            with self._lock() as lock:
                os.pwrite(lock, b".", 0)
                waiting = self._waiting()
                terms, used = _terms_for(script, waiting)
                self._keep([one for one in waiting if one is not used])
                return terms
        except OSError:
            # In the host's own sandbox the state may be read-only. The ticket goes when its actor stops.
            return _terms_for(script, self._waiting())[0]

    def was_ever_taken(self) -> bool:
        return bool(read_bytes(f"{self.path}.lock"))

    def withdraw(self, actor: str | None = None, older_than: float = 0) -> None:
        """For calls that never ran, as when the host or the person refused them."""
        if not self._waiting():
            return
        with self._lock():
            now = time.time()
            self._keep(
                [
                    one
                    for one in self._waiting()
                    if actor not in (None, one["actor"]) or age(one["time"], now) < older_than
                ]
            )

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
    # Another hook has rewritten the command. Nobody approved that, and it may be anyone's who is waiting.
    if len({one["actor"] for one in waiting}) == 1:
        return {**_MAIN_AGENT, "agent": waiting[-1]["agent"]}, waiting[-1]
    return {**_MAIN_AGENT, "unknown": True}, None


def _plain(command: str) -> str:
    """The same however the host quotes it."""
    text = command.translate(_WITHOUT_QUOTES).rstrip()
    while text.endswith(_NO_INPUT):
        text = text.removesuffix(_NO_INPUT).rstrip()
    return text
