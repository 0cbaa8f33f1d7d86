"""Judges one read or write of one real path."""

from __future__ import annotations

import os

from construct_evaluator.confine.judging import gits_work
from construct_evaluator.confine.judging.by_products import ByProducts
from construct_evaluator.confine.judging.places import GIT, GIVEN, OPENED, OUTSIDE, TEMP, TREE
from construct_evaluator.confine.judging.rules import HeldPolicy
from construct_evaluator.confine.kernel.requests import mounted_device
from construct_evaluator.decision.decide import decide
from construct_evaluator.decision.matching.paths import left_after
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.paths import location
from construct_evaluator.model.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.confine.judging.actor import Confinement

_OUTSIDE = "A confined command writes only in the project, the temp folder and tools' caches."
_ADD_A_CACHE = "If this is a tool's cache, ask the user to add it to the table `confinement`."
_MAX_REMEMBERED = 100_000


def refusal(message: str, path: str, hint: str) -> Finding:
    return Finding("confinement", "check", "deny", message, Effect("write", {"path": path}), hint)


class PathJudge:
    """`scratch` has the files that were let in as a step to an allowed one, with what the fence said."""

    def __init__(self, confinement: Confinement) -> None:
        self._world = world = confinement.world
        self._places = confinement.places
        self._actor = Actor(confinement.agent)
        self._allowed = confinement.held.allowed_writes()
        self._policies: list[Any] = [HeldPolicy(world.bundle), HeldPolicy(world.bundle, named_only=True)]
        self._git = gits_work.GitCommands(world)
        self._verdicts: dict[tuple[Any, ...], list[Finding]] = {}
        self._new_folders: set[str] = set()
        self.by_products = ByProducts(confinement.held.tools, world)
        self.scratch: dict[str, list[Finding]] = {}

    def read(self, process: int, path: str) -> list[Finding]:
        kind, relative = self._places.kind_of(path), self._world.relative(path)
        # A git hook must be able to read the policy.
        is_work = kind == TREE and relative and not below(".construct/generated", relative)
        findings = [] if kind == GIVEN else self._denials("read", path, "", False, not is_work)
        if findings and is_work and self.by_products.includes(path, False):
            findings = self._denials("read", path, "", False, True)
        # git reads a file to learn whether it has changed, and has the text of a tracked one anyway.
        if findings and is_work and gits_work.is_git(process) and self.by_products.is_tracked(path):
            return []
        return [] if findings and self._git.may(process, "read") else findings

    def new_folder(self, process: int, path: str) -> list[Finding]:
        findings = self.write(process, path, "create", True)
        if not findings and self._allowed:
            self._new_folders.add(path)
        return findings

    def new_file(self, process: int, path: str, must_be_new: bool) -> list[Finding]:
        """`sed -i` and many editors write a file under another name first, and then rename it."""
        findings = self.write(process, path, "create")
        folder, name = os.path.split(path)
        if not findings or self._places.kind_of(path) != TREE:
            return findings
        is_scratch = self.by_products.is_scratch_name(name) or (must_be_new and "." not in name)
        if is_scratch and self._may_hold_allowed_files(folder):
            if named := self._denials("write", path, "create", False, True):
                return named
            self.scratch[path] = findings
            return []
        return findings

    def _may_hold_allowed_files(self, folder: str) -> bool:
        for rest in left_after(self._allowed, folder, self._world):
            names = [name for name in rest if name != "**"]
            if len(names) == 1 and (rest[-1] != "**" or os.path.isfile(f"{folder}/{names[0]}")):
                return True
        return False

    def write(
        self, process: int, path: str, action: str, is_folder: bool = False, as_a_way: bool = False
    ) -> list[Finding]:
        """With `as_a_way`, the path is a folder whose files are judged one by one."""
        kind = self._places.kind_of(path)
        if kind == GIVEN or path in self.scratch:
            return []
        if kind == GIT and self._is_gits_own(process, path):
            return []
        if self._is_outside(process, path, kind):
            return self._outside(process, path, action, is_folder)
        is_fenced = kind in (TREE, OPENED) and not as_a_way and path not in self._new_folders
        findings = self._denials("write", path, action, is_folder, not is_fenced)
        if findings and kind == TREE:
            if self._git.may(process, "write"):
                return []
            if is_fenced and self.by_products.includes(path, is_folder):
                return self._denials("write", path, action, is_folder, True)
        return findings

    def _is_gits_own(self, process: int, path: str) -> bool:
        checkout = self._world.checkout
        inside = below(checkout.common_dir, path) if checkout else None
        return inside is not None and not gits_work.is_wiring(inside) and gits_work.is_git(process)

    def _is_outside(self, process: int, path: str, kind: str) -> bool:
        if kind == TREE and self._world.relative(path) is None:
            return not self._git.may(process, "write")  # The rest of a repository that holds the project.
        # Moving a folder that holds the project or the home would move those too.
        return kind == OUTSIDE or (kind == TEMP and location(path, self._world)["zone"] == "outside")

    def _outside(self, process: int, path: str, action: str, is_folder: bool) -> list[Finding]:
        if path.startswith(("/dev/", "/proc/")) or mounted_device(process, path) is not None:
            return []  # It is the command's own, or its mount refuses.
        return self._denials("write", path, action, is_folder, False) or [
            refusal(_OUTSIDE, path, _ADD_A_CACHE)
        ]

    def _denials(self, kind: str, path: str, action: str, is_folder: bool, named_only: bool) -> list[Finding]:
        key = kind, path, action, is_folder, named_only
        if key not in self._verdicts:
            if len(self._verdicts) > _MAX_REMEMBERED:
                self._verdicts.clear()
            facts: Any = {**location(path, self._world), "extent": "file", "folder": is_folder}
            if action:
                facts["action"] = action
            effect = Effect(kind, facts)
            findings = decide(self._policies[named_only], [effect], self._world, self._actor).findings
            self._verdicts[key] = [finding for finding in findings if finding.verdict == "deny"]
        return self._verdicts[key]
