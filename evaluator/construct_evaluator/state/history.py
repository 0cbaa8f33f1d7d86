"""What has happened in a session: recorded as calls go by, and answered when a rule asks.

Only what the policy can ask about is recorded. An ordinary call appends a line or two; git is started
for an actor's first call, around a command whose success the policy cares about, and to answer.
"""

from __future__ import annotations

import os
import time

from construct_evaluator import jsonio
from construct_evaluator.events import AFTER, AGENT_START, AGENT_STOP, START, STOP
from construct_evaluator.state.store import (
    SnapshotError,
    add_line,
    journal_text,
    key_of,
    load,
    save,
    session_path,
    state_path,
)
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.effects import Effect
    from construct_evaluator.events import Event
    from construct_evaluator.state.snapshots import WorkTree
    from construct_evaluator.truth import Truth
    from construct_evaluator.worlds.live import LiveWorld

MAIN = "main"
JOURNAL_BYTES = 512 * 1024
# A call whose end was never reported, because the host or the person refused it, is over after this.
LONGEST_SECONDS = {"command": 600, "edit": 20}

_NEED_START = ("changed", "changed-files", "created-files")
_MAY_WRITE = {"run", "write", "call"}


class History:
    """One actor's view of its session, at one event."""

    __slots__ = (
        "_changed",
        "_notes_writes",
        "_tree",
        "actor",
        "event",
        "folder",
        "host",
        "patterns",
        "uses",
        "world",
    )

    def __init__(self, event: Event, world: LiveWorld) -> None:
        self.event = event
        self.world = world
        self.host: dict[str, Any] = world.bundle.table("hosts").get(event.host, {})
        self.folder = session_path(world.project, event.session)
        self.actor = key_of(event.agent_id) if event.agent_id else MAIN
        needs = world.bundle.section("history") or {}
        self._notes_writes = any(name in needs.get("uses", ()) for name in _NEED_START)
        if "unbound" in needs and not self._is_under_contract():
            needs = needs["unbound"]
        self.uses: list[str] = needs.get("uses", [])
        self.patterns: list[str] = needs.get("passed", [])
        self._tree: WorkTree | None = None
        self._changed: list[str] | Unknown | None = None

    def tree(self) -> WorkTree:
        """The work tree as it is now. Raises SnapshotError."""
        if self._tree is None:
            from construct_evaluator.state.snapshots import WorkTree

            self._tree = WorkTree(self.world.root)
        return self._tree

    def call_key(self) -> str:
        return key_of(self.event.session, self.event.call_id or self.event.action)

    def own_folder(self, name: str) -> str:
        return f"{self.folder}/{name}.{self.actor}"

    def watch_path(self) -> str:
        """Where the snapshot from before this call is kept, if one is taken."""
        return f"{self.own_folder('watches')}/{self.call_key()}"

    def note_start(self) -> None:
        """The first event from an actor in a work tree is its start. A resumed session keeps its own."""
        needed = self.patterns or any(name in self.uses for name in _NEED_START)
        if needed and not os.path.exists(self._start_path(self.actor)):
            self._save_start(self.actor)

    def links(self) -> list[list[str]]:
        """Looked for once in a session, since that takes a look at every path that the policy names."""
        path = f"{self.folder}/links.{key_of(self.world.root, self.world.bundle.hash)}"
        kept = None if self.event.moment == START else load(path)
        if kept is None:
            kept = {"links": self.world.find_links()}
            try:
                save(path, kept)
            except OSError:
                pass  # It only saves time.
        return kept["links"]  # type: ignore[no-any-return]

    def note_call(self) -> None:
        """Record a call that is going ahead."""
        effects = self.event.effects
        lines = [line for line in map(self._file_line, effects) if line]
        if lines:
            add_line(self.folder + "/files", b"\n".join(dict.fromkeys(lines)), JOURNAL_BYTES)
        for effect in effects:
            if effect.kind == "dispatch" and isinstance(effect.subject, str):
                target = effect.subject.lower()
                add_line(self.folder + "/dispatched", jsonio.dumps(target).encode(), JOURNAL_BYTES)
                if (
                    self._notes_writes
                    and self.world.bundle.contracts(target)
                    and not self._host_names_agents()
                ):
                    self._save_start("dispatch " + target)
        self.note_activity()

    def note_activity(self) -> None:
        """Record that a call which may write began or ended, or that an actor has no call left."""
        event = self.event
        kinds = {effect.kind for effect in event.effects} & _MAY_WRITE
        if event.moment in (STOP, AGENT_STOP):
            mark = "idle -"
        elif kinds:
            begun = "edit" if kinds == {"write"} else "command"
            mark = f"{'end' if event.moment == AFTER else begun} {self.call_key()}"
        else:
            return
        line = f"{time.time():.4f} {key_of(self.world.root)} {key_of(event.session, self.actor)} {mark} ."
        add_line(state_path(self.world.project, "calls"), line.encode(), JOURNAL_BYTES // 2)

    def overlapped(self, watch: dict[str, Any]) -> bool:
        """Whether another actor, of any session, had such a call under way since the watch began."""
        tree, me = key_of(watch["tree"]), key_of(self.event.session, self.actor)
        ends: dict[str, dict[str, float]] = {}  # actor -> call -> when it ended, at the latest
        for line in journal_text(state_path(self.world.project, "calls")).decode("latin-1").split("\n"):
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
                calls[call] = float(moment) + LONGEST_SECONDS[mark]
        return any(end >= watch["time"] for calls in ends.values() for end in calls.values())

    def start(self) -> dict[str, Any] | None:
        """The time of the actor's start, and the snapshot taken then or why there is none.

        Where a host does not report a subagent's start, its dispatch or the session's start stands in.
        """
        stand_ins = ["dispatch " + self.event.agent.lower(), MAIN] if self.actor != MAIN else []
        starts = (load(self._start_path(actor)) for actor in (self.actor, *stand_ins))
        return next(filter(None, starts), None)

    def changed(self) -> list[str] | Unknown:
        if self._changed is None:
            self._changed = self._compare_with_start()
        return self._changed

    def created(self) -> list[str] | Unknown:
        changed, start = self.changed(), self.start()
        if isinstance(changed, Unknown) or not changed or not start:
            return changed
        return self.tree().absent_from(start["snapshot"], changed)

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> Truth:
        from construct_evaluator.state import runs

        return runs.passed(self, patterns, since)

    def ran(self, patterns: Sequence[str]) -> bool:
        from construct_evaluator.state import runs

        return bool(runs.matching(self, patterns))

    def was_read(self, path: str) -> bool:
        journal = journal_text(self.folder + "/files")
        return any(b"\n%s\n" % self._line(kind, path) in journal for kind in ("read", "write"))

    def dispatched(self) -> list[str]:
        lines = journal_text(self.folder + "/dispatched").decode("latin-1").split("\n")
        return [jsonio.loads(line) for line in dict.fromkeys(lines) if line[1:].endswith('"')]

    def may_move_refs(self) -> bool:
        """Whether this call commits or the like before it pushes, so that today's refs say nothing."""
        effects = self.event.effects
        pushes = [index for index, effect in enumerate(effects) if effect.kind == "push"]
        earlier = effects[: pushes[-1]] if pushes else []
        commands = [effect.facts for effect in earlier if effect.kind == "run"]
        return any(
            is_opaque(facts) or (facts.get("program") == "git" and "push" not in facts.get("operands", ()))
            for facts in commands
        )

    def _is_under_contract(self) -> bool:
        bundle = self.world.bundle
        if self.event.agent and bundle.contracts(self.event.agent):
            return True
        return not self._host_names_agents() and any(map(bundle.contracts, self.dispatched()))

    def _host_names_agents(self) -> bool:
        """A host that does not report a subagent's start does not say whose each call is either."""
        return any(event["moment"] == AGENT_START for event in self.host.get("events", {}).values())

    def _start_path(self, actor: str) -> str:
        return f"{self.folder}/start.{key_of(actor, self.world.root)}"

    def _save_start(self, actor: str) -> None:
        start: dict[str, Any] = {"time": time.time()}
        try:
            start["snapshot"] = self.tree().snapshot()
        except SnapshotError as error:
            start["cause"] = str(error)
        save(self._start_path(actor), start)
        if actor == self.actor:
            add_line(self.folder + "/files", self._line("start", ""), JOURNAL_BYTES)

    def _compare_with_start(self) -> list[str] | Unknown:
        start = self.start()
        if start is None and self.actor != MAIN and self._host_names_agents():
            return []  # Its first call would have marked its start, so it made none.
        start = start or {"cause": "the agent's start was not recorded"}
        try:
            if "cause" in start:
                raise SnapshotError(start["cause"])
            changed = self.tree().changed_since(start["snapshot"])
        except SnapshotError as error:
            return Unknown(f"which files changed ({error})")
        theirs = self._written_by_others() if self.actor != MAIN else set()
        return [path for path in changed if self._quoted(path) not in theirs]

    def _written_by_others(self) -> set[bytes]:
        """Files that only others have written since this subagent's start: work side by side with it."""
        since = journal_text(self.folder + "/files").partition(b"\n%s\n" % self._line("start", ""))[2]
        rows = [row for row in (line.split(b" ", 2) for line in since.split(b"\n")) if len(row) == 3]
        me = self.actor.encode()
        own = {kind for actor, kind, _ in rows if actor == me}
        if b"dispatch" in own:
            return set()  # What it handed on is its work too.
        # Where a host names no agent in its calls, the main agent's may be this one's.
        unsure = me if own else MAIN.encode()
        writes = [(actor in (me, unsure), path) for actor, kind, path in rows if kind == b"write"]
        return {path for mine, path in writes if not mine} - {path for mine, path in writes if mine}

    def _file_line(self, effect: Effect) -> bytes:
        facts = effect.facts
        if effect.kind == "dispatch" and self.actor != MAIN:
            return self._line("dispatch", "")
        if facts.get("extent") != "file" or facts.get("zone") != "project":
            return b""
        wanted = "was-read" in self.uses or (effect.kind == "write" and self._notes_writes)
        return self._line(effect.kind, facts["path"]) if wanted else b""

    def _line(self, kind: str, path: str) -> bytes:
        return b"%s %s %s" % (self.actor.encode(), kind.encode(), self._quoted(path))

    def _quoted(self, path: str) -> bytes:
        return jsonio.dumps(path.lower() if self.world.ignore_case else path).encode()


def is_opaque(facts: dict[str, Any]) -> bool:
    """Whether a command may write files that its words do not show."""
    return facts.get("opaque", False) is not False or "unparsed" in facts
