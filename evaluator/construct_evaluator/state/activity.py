"""When calls that may write began and ended, in every session: whose work may a change have been?"""

from __future__ import annotations

import time

from construct_evaluator.events import AFTER, AGENT_STOP, STOP
from construct_evaluator.state.store import add_line, journal_text, key_of, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.state.history import History


_JOURNAL_BYTES = 256 * 1024
# A call whose end was never reported, because the host or the person refused it, is over after this.
_LONGEST_SECONDS = {"command": 600, "edit": 20}
_MAY_WRITE = {"run", "write", "call"}


def note_activity(history: History) -> None:
    """Record that a call which may write began or ended, or that an actor has no call left."""
    event = history.event
    kinds = {effect.kind for effect in event.effects} & _MAY_WRITE
    if event.moment in (STOP, AGENT_STOP):
        mark = "idle -"
    elif kinds:
        begun = "edit" if kinds == {"write"} else "command"
        mark = f"{'end' if event.moment == AFTER else begun} {history.call_key()}"
    else:
        return
    line = f"{time.time():.4f} {key_of(history.world.root)} {key_of(event.session, history.actor)} {mark} ."
    add_line(state_path(history.world.project, "calls"), line.encode(), _JOURNAL_BYTES)


def overlapped(history: History, watch: dict[str, Any]) -> bool:
    """Whether another actor, of any session, had such a call under way since the watch began."""
    tree, me = key_of(watch["tree"]), key_of(history.event.session, history.actor)
    ends: dict[str, dict[str, float]] = {}  # actor -> call -> when it ended, at the latest
    for line in journal_text(state_path(history.world.project, "calls")).decode("latin-1").split("\n"):
        if not line.endswith(" ."):
            continue
        moment, where, actor, mark, call, _ = line.split()
        # A host may report one call twice, once without the agent's name.
        if actor == me or call == watch["call"]:
            continue
        calls = ends.setdefault(actor, {})
        if mark == "idle":
            ends[actor] = {call: min(end, float(moment)) for call, end in calls.items()}
        elif mark == "end" and call in calls:
            calls[call] = float(moment)
        elif mark != "end" and where == tree:
            calls[call] = float(moment) + _LONGEST_SECONDS[mark]
    return any(end >= watch["time"] for calls in ends.values() for end in calls.values())
