"""A watch is a snapshot from just before a call. It tells what changed during the call, and whose other
calls may have done it.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.notes import journal_text, save
from construct_evaluator.state.session.gits_work import mark, own_changes
from construct_evaluator.state.work_tree.snapshots import WorkTree
from construct_evaluator.system.files import age, key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from construct_evaluator.state.session.history import History


KEPT = 100
# A call whose end was never reported, because the host or the person refused it, is over after this.
_LONGEST_SECONDS = 600
_FIELDS = 6


def begin(history: History) -> None:
    """Raises GitError or OSError."""
    history.note_activity("watch", history.call_key())
    snapshot = history.tree().snapshot()
    watch = {
        "order": history.next_order(),
        "call": history.call_key(),
        "tree": history.world.root,
        "snapshot": snapshot,
        **(mark(history, snapshot) if history.is_fenced() else {}),
        # These were judged beforehand, and a person may have said yes to them.
        "foreseen": [
            history.file_key(effect.known_path)
            for effect in history.event.effects
            if effect.kind == "write"
            and effect.facts["zone"] == "project"
            and effect.facts["extent"] == "file"
        ],
    }
    save(history.watch_path(), watch, keep=KEPT)


def changes(history: History, watch: dict[str, Any]) -> list[str]:
    """The files that differ from when the watch began. Raises GitError."""
    if not os.path.isdir(watch["tree"]):
        return []  # The work tree was removed, and the changes with it.
    tree = history.tree() if watch["tree"] == history.world.root else WorkTree(watch["tree"])
    return tree.changed_since(watch["snapshot"])


def edits(history: History, watch: dict[str, Any]) -> list[str]:
    """As `changes`, without what a checkout, a merge or a rebase brought."""
    return own_changes(history, watch["tree"], watch, changes(history, watch))


class Overlap:
    """Another actor's call that was under way during a watch.

    `ended` is the only proof that it ran: a call that the person declined looks like one that still runs.
    """

    def __init__(self, call: str, reach: list[str]) -> None:
        self.call = call
        self.reach = reach
        self.ended = False

    def may_write(self, file: str) -> bool:
        while file and key_of(file) not in self.reach:
            file = file.rpartition("/")[0]
        return bool(file)


def overlaps(history: History, watch: dict[str, Any]) -> list[Overlap]:
    """The calls of other actors, in any session, that may have written since the watch began.

    The order of the activity journal decides. Its times only say when to give up on a call that never ended.
    """
    me, watching = history.actor_key(), False
    under_way: dict[tuple[str, str], tuple[float, Overlap]] = {}  # actor, call -> its start
    ended: list[Overlap] = []
    for moment, actor, kind, call, reach in activity(history.world.project):
        if kind == "watch" and (actor, call) == (me, watch["call"]):
            ended, watching = [], True
        # A host may report one call twice, once without the agent's name.
        elif actor == me or call == watch["call"]:
            continue
        elif kind == "begin":
            under_way[actor, call] = float(moment), Overlap(call, reach.split(","))
        elif kind == "idle":
            under_way = {key: value for key, value in under_way.items() if key[0] != actor}
        elif kind == "end" and (actor, call) in under_way:
            ended.append(under_way.pop((actor, call))[1])
            ended[-1].ended = True
    now = time.time()
    unended = [other for start, other in under_way.values() if age(start, now) <= _LONGEST_SECONDS]
    return ended + unended if watching else unended


def ended_calls(history: History) -> set[str]:
    """The calls whose last report was their end."""
    last_kinds = {call: kind for _, _, kind, call, _ in activity(history.world.project)}
    return {call for call, kind in last_kinds.items() if kind == "end"}


def activity(project: str) -> Iterator[list[str]]:
    """The time, actor, mark, call and reach of each line that `History.note_activity` wrote."""
    text = journal_text(state_path(project, "calls")).decode("ascii")
    # The last field is a semicolon, which a torn line lacks.
    return (row[:-1] for row in map(str.split, text.split("\n")) if len(row) == _FIELDS and row[-1] == ";")
