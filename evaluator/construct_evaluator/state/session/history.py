"""What has happened in a session, recorded as calls go by.

Only what the policy can ask about is recorded. An ordinary call appends a line or two; git is started
for an actor's first call, around a command whose success the policy cares about, and to answer.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.model.effects import is_opaque
from construct_evaluator.model.events import AGENT_START
from construct_evaluator.model.world import below
from construct_evaluator.state.folder.location import session_path, state_path
from construct_evaluator.state.notes import add_line, journal_text, load
from construct_evaluator.system import jsonio
from construct_evaluator.system.files import key_of, open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.events import Event
    from construct_evaluator.state.disk import LiveWorld
    from construct_evaluator.state.work_tree.snapshots import WorkTree


MAIN = "main"
_JOURNAL_BYTES = 512 * 1024
_ACTIVITY_BYTES = 256 * 1024
_MAX_REACH = 40
_NEED_START = {"changed", "changed-files", "created-files"}


class History:
    """One actor's view of its session, at one event.

    tracked_commands  Patterns of the commands whose end a rule may ask about.
    tracks_changes    Whether any actor's rules ask what changed.
    needs_start       Whether this actor's rules compare with its start.
    remembered        The facts about order that rules use, each with the phrases or gates that they name.
    """

    def __init__(self, event: Event, world: LiveWorld, bundle: Bundle) -> None:
        self.event = event
        self.world = world
        self.bundle = bundle
        self.host: dict[str, Any] = bundle.table("hosts").get(event.host, {})
        self.folder = session_path(world.project, event.session)
        self.actor = key_of(event.agent_id) if event.agent_id else MAIN
        self._tree: WorkTree | None = None
        self._starts: dict[str, dict[str, Any] | None] = {}
        needs = bundle.section("history") or {}
        self.tracks_changes = not _NEED_START.isdisjoint(needs.get("uses", ()))
        self.remembered: dict[str, list[str]] = needs.get("order", {})
        if "unbound" in needs and not self._is_under_contract():
            needs = needs["unbound"]
        self.tracked_commands: list[str] = needs.get("passed", [])
        self.needs_start = bool(self.tracked_commands or _NEED_START.intersection(needs.get("uses", ())))
        self._tracks_reads = "was-read" in needs.get("uses", ())

    def tree(self) -> WorkTree:
        """The work tree as it is now. Raises GitError."""
        if self._tree is None:
            from construct_evaluator.state.work_tree.snapshots import WorkTree

            self._tree = WorkTree(self.world.root, (self.start() or {}).get("snapshot"))
        return self._tree

    def confines_shell(self) -> bool:
        """In a run, the whole host is confined already."""
        if "shell_start" not in self.host or self.bundle.sealed:
            return False
        return "shell" in (self.bundle.section("confinement") or ())

    def call_key(self) -> str:
        return key_of(self.event.session, self.event.call_id or self.event.action)

    def actor_key(self) -> str:
        return key_of(self.event.session, self.actor)

    def next_order(self) -> int:
        """Counts up across processes. It orders the session's events, even if the clock is set back."""
        counter = open_file(self.folder + "/order", os.O_WRONLY | os.O_APPEND)
        try:
            os.write(counter, b".")
            return os.lseek(counter, 0, os.SEEK_CUR)
        finally:
            os.close(counter)

    def own_folder(self, name: str) -> str:
        """A folder of the session that belongs to this actor alone."""
        return f"{self.folder}/{name}.{self.actor}"

    def watch_path(self) -> str:
        """Where the snapshot from before this call is kept, if one is taken."""
        return f"{self.own_folder('watches')}/{self.call_key()}"

    def edit_path(self) -> str:
        """Where the note from before an edit that could not be foreseen is kept."""
        return f"{self.own_folder('edits')}/{key_of(self.call_key(), self.world.root)}"

    def entered_folder(self) -> str:
        """Holds a note for each other project that the session has worked in."""
        return self.folder + "/entered"

    def awaiting_folder(self) -> str:
        """Holds a note for each approval that the person's next prompt may give."""
        return self.folder + "/awaiting"

    def start_path(self, actor: str) -> str:
        return f"{self.folder}/start.{key_of(actor, self.world.root)}"

    def start(self) -> dict[str, Any] | None:
        """The `order` of the actor's start, and the snapshot taken then or why there is none.

        Where a host does not report a subagent's start, its dispatch or the session's start stands in.
        """
        stand_ins = [dispatch_of(self.event.agent), MAIN] if self.actor != MAIN else []
        for actor in (self.actor, *stand_ins):
            self._starts[actor] = self._starts.get(actor) or load(self.start_path(actor))
            if self._starts[actor]:
                return self._starts[actor]
        return None

    def host_names_agents(self) -> bool:
        """A host that does not report a subagent's start does not say whose each call is either."""
        return any(event["moment"] == AGENT_START for event in self.host.get("events", {}).values())

    def is_fenced(self) -> bool:
        """Whether a fence limits what this actor writes."""
        agent = self.event.agent
        fences = self.bundle.fences(agent) if agent else []
        return any(line["effect"] == "write" for fence in fences for line in fence["lines"])

    def tracked_runs(self) -> list[int]:
        """The indexes of the effects that run a command whose success the policy can ask about."""
        commands = [(index, e.facts) for index, e in enumerate(self.event.effects) if e.kind == "run"]
        if not self.tracked_commands or not commands:
            return []
        from construct_evaluator.decision.matching.commands import command_matches

        named = [pattern for pattern in self.tracked_commands if pattern != "*"]
        return [
            index
            for index, facts in commands
            if isinstance(facts.get("program"), str)
            and (command_matches(named, facts) is True or ("*" in self.tracked_commands and is_opaque(facts)))
        ]

    def unforeseen_edits(self) -> list[Effect]:
        return [effect for effect in self.event.effects if _is_unforeseen_edit(effect, self.world.root)]

    def skips_git_hook(self) -> bool:
        """Whether the call commits or pushes on a host that switches git hooks off in its shell."""
        skips: bool = self.host.get("skips_git_hooks", False)
        return skips and any(effect.kind in ("commit", "push") for effect in self.event.effects)

    def note_start(self) -> None:
        add_line(self.folder + "/files", self.journal_line("start"), _JOURNAL_BYTES)

    def note_call(self) -> None:
        """Record what a call that is going ahead reads, writes and dispatches."""
        lines = dict.fromkeys(line for effect in self.event.effects for line in self._file_lines(effect))
        if lines:
            add_line(self.folder + "/files", b"\n".join(lines), _JOURNAL_BYTES)
        for target in self.event.dispatched():
            name = self.bundle.redactor().text(target).lower()
            add_line(self.folder + "/dispatched", jsonio.dumps(name).encode(), _JOURNAL_BYTES)

    def note_begin(self) -> None:
        """Record a call's reach: what it writes, and its work tree if it may write what it does not name."""
        tree = self.world.root
        if reach := {_written_by(effect, tree) for effect in self.event.effects} - {""}:
            keys = map(key_of, reach if len(reach) <= _MAX_REACH else [tree])
            # The last key names the session, so that its own calls can be told from those of others.
            self.note_activity("begin", self.call_key(), ",".join([*keys, os.path.basename(self.folder)]))
            if any(one.kind == "write" or "discard" in one.facts for one in self.event.effects):
                from construct_evaluator.state.stakes.sightings import note_call

                note_call(self.folder, self.event.effects, lambda: self.world.stakes(self.folder))

    def note_activity(self, mark: str, call: str = "-", reach: str = "-") -> None:
        """Add to the journal that all sessions share, from which `watches.py` tells which calls overlap.

        `mark` is "begin", "watch" or "end" for a call that may write, and "idle" when the actor stops.
        """
        line = f"{time.time():.4f} {self.actor_key()} {mark} {call} {reach} ;"
        add_line(state_path(self.world.project, "calls"), line.encode(), _ACTIVITY_BYTES)

    def was_read(self, path: str) -> bool:
        return b"\n%s\n" % self.journal_line("read", path) in journal_text(self.folder + "/files")

    def dispatched(self) -> list[str]:
        lines = journal_text(self.folder + "/dispatched").decode("latin-1").split("\n")
        return [jsonio.loads(line) for line in dict.fromkeys(lines) if line[1:].endswith('"')]

    def file_key(self, path: str) -> str:
        """Stands for a file in what is kept, since a name may be of any length and may hold a secret."""
        return key_of(path.lower() if self.world.ignore_case else path)

    def _is_under_contract(self) -> bool:
        if self.event.agent and self.bundle.contracts(self.event.agent):
            return True
        return not self.host_names_agents() and any(map(self.bundle.contracts, self.dispatched()))

    def _file_lines(self, effect: Effect) -> list[bytes]:
        facts = effect.facts
        if effect.kind == "dispatch" and self.actor != MAIN:
            return [self.journal_line("dispatch")]
        if facts.get("extent") != "file" or facts.get("zone") != "project":
            return []
        # An actor knows a file that it wrote as well as one that it read.
        lines = [self.journal_line("read", effect.subject)] if self._tracks_reads else []
        if effect.kind == "write" and self.tracks_changes:
            # By its absolute path, since another work tree has a file of the same name.
            lines.append(self.journal_line("write", effect.known_path))
        return lines

    def journal_line(self, kind: str, path: str = "") -> bytes:
        return f"{self.actor} {kind} {self.file_key(path)}".encode()


def _written_by(effect: Effect, tree: str) -> str:
    if effect.kind == "write":
        path = effect.facts["absolute"]
        return path if isinstance(path, str) else tree
    return tree if effect.kind == "call" or (effect.kind == "run" and is_opaque(effect.facts)) else ""


def _is_unforeseen_edit(effect: Effect, root: str) -> bool:
    """Whether the gates could not be shown which files an effect writes, or what it writes in them."""
    facts = effect.facts
    if effect.kind == "run":
        return "edits_unknown" in facts
    if effect.kind != "write" or facts.get("action") in ("delete", "rename", "mode") or facts.get("folder"):
        return False
    if not isinstance(facts["absolute"], str):
        return True
    if facts["extent"] != "file":
        return facts["zone"] == "project" or below(facts["absolute"], root) is not None
    return facts["zone"] == "project" and not isinstance(facts.get("content"), str)


def dispatch_of(specialist: str) -> str:
    """The name under which the snapshot from a specialist's dispatch is kept, in place of an actor's."""
    return "dispatch " + specialist.lower()
