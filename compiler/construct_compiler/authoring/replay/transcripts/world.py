"""The world of a past session: what its transcript shows, and a guess at the rest.

The work tree of that day is gone. Each kind of question that the transcript leaves open is answered as
`supposed` says and noted in `doubts`, so that the call can be judged again under the other answer.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from posixpath import dirname
from typing import Any

from construct_compiler.analysis.testing.memory_world import MemoryWorld
from construct_compiler.authoring.replay.transcripts.steps import Step
from construct_compiler.base.project import nearest_project
from construct_evaluator.content.searching.requests import asks_for
from construct_evaluator.decision.matching.commands import command_matches
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.losses import UNTRACKED, Losses
from construct_evaluator.model.past import Past, files_shown
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import below, normalise
from construct_evaluator.system.checkouts import is_top

# For what cannot be guessed, since it is more than a yes or a no.
NOT_RECORDED = Unknown("what the transcript does not show")
_HOME = re.compile(r"/(?:home|Users)/[^/]+|/root(?=/|$)")
_WORK_TREE = re.compile(r".*/\.claude/worktrees/[^/]+")
_TEMP = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")
_SWITCHES = ("git checkout", "git switch", "gh pr checkout")


class RecordedPast(Past):
    """Files and skills are each actor's own."""

    def __init__(self) -> None:
        super().__init__()
        self.prompt = self.actor = ""
        self.input: Any = None
        self.read: defaultdict[str, set[str]] = defaultdict(set)
        self.loaded: defaultdict[str, set[str]] = defaultdict(set)
        self.matched: set[str] = set()
        self.failures: list[Effect] = []

    def asked(self, phrase: str) -> bool:
        return bool(asks_for(self.prompt, [phrase]))

    def files_read(self) -> set[str]:
        return self.read[self.actor]

    def skills(self) -> set[str]:
        return self.loaded[self.actor]

    def gates(self) -> set[str]:
        return self.matched

    def failed(self, patterns: Sequence[str]) -> bool:
        return any(command_matches(patterns, run.facts) is True for run in self.failures)

    def arguments(self) -> Any:
        return self.input or {}


class RecordedWorld(MemoryWorld):
    """`targets` are the files that the call may be creating, or None once it is lowered."""

    def __init__(self, start: str, today: str) -> None:
        super().__init__()
        home = _HOME.match(start)
        self.root = self._top = _root_of(start)
        self.home, self.temp, self.date = home[0] if home else str(Path.home()), _TEMP, today
        self.recalled = self.session = RecordedPast()
        self.supposed: frozenset[str] = frozenset()
        self.doubts: set[str] = set()
        self.targets: set[str] | None = None
        self._branch = ""
        self._found: dict[str, str | bool] = {}
        self._folders: set[str] = set()
        self._made: set[str] = set()
        self._seen: defaultdict[str, set[str]] = defaultdict(set)
        for folder in (self.home, *self.temp, f"{self.root}/.git"):
            self._note_folder(folder)

    def enter(self, step: Step) -> None:
        work_tree = _WORK_TREE.match(step.cwd)
        self.root = work_tree[0] if work_tree else self._top
        self._branch = step.branch or self._branch
        self._note_folder(step.cwd)
        self.session.actor, self.session.input = step.agent_id, step.arguments
        for path, found in step.found.items():
            path = normalise(path if path.startswith("/") else f"{step.cwd}/{path}")
            if found is not True or not self._found.get(path):
                self._note_file(path, found)

    def let_happen(self, effects: list[Effect], status: int | None) -> None:
        runs = [one for one in effects if one.kind == "run"]
        for run in runs if status is None else ():
            run.facts["decisive"] = False
        if status:
            self.session.failures += [run for run in runs if run.facts.get("decisive")]
        if any(
            run.facts.get("program") in ("git", "gh") and command_matches(_SWITCHES, run.facts) is True
            for run in runs
        ):
            self._branch = ""
        self.session.read[self.session.actor].update(files_shown(effects))
        for effect in effects:
            if effect.kind in ("read", "write") and isinstance(effect.subject, str):
                self._seen[self.session.actor].add(effect.subject)
                if effect.kind == "write" and not status:
                    self._note_write(effect)
        self.apply(effects, status or 0)

    def _note_write(self, effect: Effect) -> None:
        facts, path = effect.facts, effect.known_path
        if facts.get("folder"):
            self._note_folder(path)
        elif facts["action"] in ("delete", "rename") and facts["extent"] != "some" and not facts.get("names"):
            inside = [one for one in self._found if below(path, one)] if path in self._folders else []
            self._found.update(dict.fromkeys([path, *inside], False))
        elif facts["action"] in ("create", "change") and facts["extent"] == "file":
            # Once a file is replaced, whatever of the person's it held is gone.
            if self._found.get(path) is False or facts.get("overwrites"):
                self._made.add(path)
            text = facts.get("content")
            self._note_file(path, text if isinstance(text, str) and text else True)

    def _note_file(self, path: str, found: str | bool) -> None:
        self._found[path] = found
        self._note_folder(dirname(path))

    def _note_folder(self, path: str) -> None:
        while path not in self._folders:
            self._folders.add(path)
            path = dirname(path)

    def _suppose(self, question: str) -> bool:
        self.doubts.add(question)
        return question in self.supposed

    def is_known(self, path: str) -> bool:
        return path in self._found or path in self._folders

    def env(self, name: str) -> str | None:
        return {"HOME": self.home, "USER": self.home.rpartition("/")[2], "TMPDIR": "/tmp"}.get(name)

    def kind(self, path: str) -> str | None:
        path = normalise(path)
        if path in self._found:
            return "file" if self._found[path] else None
        if path in self._folders:
            return "folder"
        # If every folder that a command enters were taken for a file, the command would read as another.
        is_open = not path.endswith("/.git") if self.targets is None else path in self.targets
        return "file" if is_open and self._suppose("exists") else None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        return []

    def text(self, path: str) -> str | None:
        found = self._found.get(normalise(path))
        return found if isinstance(found, str) else None

    def text_before(self, path: str) -> str | Unknown:
        return self.text(path) or (NOT_RECORDED if self.kind(path) else "")

    def trusted_text(self, path: str) -> str | Unknown | None:
        return self.text(path) or NOT_RECORDED

    def branch(self, folder: str) -> str | Unknown:
        return self._branch if self._branch and below(self.root, folder) else NOT_RECORDED

    def commit(self, folder: str, revision: str) -> str | Unknown:
        return NOT_RECORDED

    def outside(self, name: str, *arguments: Any) -> Any:
        return NOT_RECORDED

    def ignored(self, path: str) -> bool:
        return self._suppose("ignored")

    def tracked(self, path: str) -> bool:
        return self._found.get(path) is not False and self._suppose("tracked")

    def on_base_branch(self, path: str) -> bool:
        return path not in self._made and self.tracked(path)

    def edited(self, path: str) -> bool:
        return self._suppose("unsaved")

    def was_read(self, path: str) -> bool:
        return path in self._seen[self.session.actor]

    def losses(self, effect: Effect) -> Losses | None:
        path = self.root if effect.kind == "run" else effect.facts["absolute"]
        if not isinstance(path, str) or effect.facts.get("zone") == "temp":
            return None  # No work tree has a say in these.
        losses = Losses()
        if path not in self._made and self._found.get(path) is not False and self._suppose("unsaved"):
            losses.files[path] = UNTRACKED
        return losses


def _root_of(start: str) -> str:
    """A session may start in a subfolder, which shows only if its repository is on this machine."""
    folder = Path(start)
    if not folder.is_dir() or str(folder.resolve()) != start:
        return start
    project = nearest_project(folder)
    tops = (one for one in (folder, *folder.parents) if is_top(str(one)) and one != Path.home())
    return str(project.root if project else next(tops, folder))
