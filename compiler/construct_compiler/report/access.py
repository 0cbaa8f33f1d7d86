"""Who may change each file of the real tree, as the evaluator decides it."""

import json
import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from construct_compiler.compile import Compilation
from construct_evaluator.bundle import Bundle
from construct_evaluator.decide import decide
from construct_evaluator.effects import Actor, Effect
from construct_evaluator.git.repository import GitError, git
from construct_evaluator.globs import name_matches
from construct_evaluator.paths import location
from construct_evaluator.rules.conditions import Scope, holds
from construct_evaluator.rules.files import left_after
from construct_evaluator.truth import Unknown
from construct_evaluator.verdicts import Finding, strictest
from construct_evaluator.worlds.live import LiveWorld

MAX_FILES = 200_000
_ANY_TEXT = Unknown("the text of some edit")
# A verdict and the rules that gave it.
Cell = tuple[str, tuple[str, ...]]


def project_files(root: str) -> list[str]:
    """What git tracks or could track; outside a repository, everything."""
    try:
        listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return sorted(set(listed.decode(errors="replace").split("\0")) - {""})[:MAX_FILES]
    except GitError:
        return sorted(_walked(root))[:MAX_FILES]


def _walked(root: str) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in ("node_modules", "state", "__pycache__")]
        yield from (os.path.relpath(os.path.join(folder, name), root) for name in names)


class Access:
    """`agents` are the columns; None is the main agent."""

    def __init__(self, compilation: Compilation) -> None:
        bundle = compilation.loaded()
        fenced = dict.fromkeys(name for fence in bundle.section("fences") for name in fence["specialists"])
        self.world = LiveWorld(str(compilation.project.root), bundle)
        gates = [gate for gate in bundle.section("gates") if self._may_fire(gate, bundle)]
        self.bundle = compilation.loaded(gates)
        gates_name_agents = '["fact", "agent"]' in json.dumps(gates)
        self.agents = [
            None,
            *fenced,
            *(one for one in compilation.roster if gates_name_agents and one not in fenced),
        ]
        # An ordinary edit, to a file that the agent has read.
        self.world.given = {"content": _ANY_TEXT, "added": _ANY_TEXT, "was-read": True}
        self._askers = self.agents if gates_name_agents else [None]
        lines = [
            line for fence in bundle.section("fences") for line in fence["lines"] if line["effect"] == "write"
        ]
        self._globs = list(dict.fromkeys(glob for line in lines for glob in line["patterns"] or ()))
        self._fenced: dict[Any, list[list[Finding]]] = {}
        self._folder = cache(self._last_segments)

    def _may_fire(self, gate: dict[str, Any], bundle: Bundle) -> bool:
        """False if it lets an edit that adds nothing through, whoever makes it and whatever the file."""
        anything = dict.fromkeys(("path", "absolute", "name", "agent"), Unknown("any"))
        facts = {
            **anything,
            "zone": "project",
            "extent": "file",
            "action": "change",
            "content": "",
            "added": "",
        }
        scope = Scope(Effect("write", facts), Actor(), self.world, bundle)
        return any(one["effect"] == "write" for one in gate["on"]) and holds(gate["when"], scope) is not False

    def of(self, path: str) -> tuple[Cell, ...]:
        facts = {"extent": "file", "action": "change", **location(f"{self.world.root}/{path}", self.world)}
        effect = Effect("write", facts)
        gated = [self._findings(effect, agent, "gate") for agent in self._askers]
        # Fences see only globs, so files that match the same globs are fenced alike.
        folder, _, name = path.rpartition("/")
        name = name.lower() if self.world.ignore_case else name
        likeness = frozenset(
            glob for pattern, globs in self._folder(folder) if name_matches(pattern, name) for glob in globs
        )
        if likeness not in self._fenced:
            self._fenced[likeness] = [self._findings(effect, agent, "fence") for agent in self.agents]
        return tuple(
            _cell(fenced + gated[at % len(gated)]) for at, fenced in enumerate(self._fenced[likeness])
        )

    def _findings(self, effect: Effect, agent: str | None, kind: str) -> list[Finding]:
        """A gate that waits to see the text does not close the file."""
        findings = decide(self.bundle, [effect], self.world, Actor(agent)).findings
        return [one for one in findings if one.kind == kind and _ANY_TEXT.what not in "".join(one.details)]

    def _last_segments(self, folder: str) -> list[tuple[str, list[str]]]:
        """Each pattern that a name in this folder could match, and the globs that the file then matches."""
        found: dict[str, list[str]] = {}
        for glob in self._globs:
            for rest in left_after([glob], f"{self.world.root}/{folder}".rstrip("/"), self.world):
                if rest and all(segment == "**" for segment in rest[1:]):
                    found.setdefault(rest[0], []).append(glob)
        return list(found.items())


def _cell(findings: list[Finding]) -> Cell:
    if not findings:
        return "pass", ()
    verdict = strictest(one.verdict for one in findings)
    return verdict, tuple(
        dict.fromkeys(f"{one.kind} {one.rule}" for one in findings if one.verdict == verdict != "pass")
    )
