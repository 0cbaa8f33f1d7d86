"""One action in a world of its own: what a test asserts about, and what a witness shows."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from construct_compiler.analysis.testing.actions import effects_of, json_or_text
from construct_compiler.analysis.testing.memory_past import MemoryPast
from construct_compiler.analysis.testing.memory_world import MemoryWorld
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.lets import Lets
from construct_compiler.source.language.resolving.policy import Policy
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import FILE_EFFECTS, Actor, Effect
from construct_evaluator.model.facts import Facts
from construct_evaluator.model.paths import file_effect, resolve
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import Decision


@dataclass(frozen=True)
class Deed:
    kind: str
    subject: str | Unknown | None = None
    text: str | None = None
    exits: int = 0
    # Facts that the written form cannot give, such as that a write is a recursive delete.
    facts: Facts = field(default_factory=Facts)

    def effects(self, world: MemoryWorld, bundle: Bundle) -> list[Effect]:
        if self.kind in FILE_EFFECTS and (self.facts or isinstance(self.subject, Unknown)):
            path = resolve("." if self.subject is None else self.subject, world.root, world)
            facts: Facts = {"content": self.text or "", **self.facts}
            return [file_effect(self.kind, path, world, **facts)]
        assert not isinstance(self.subject, Unknown)
        effects = effects_of(self.kind, self.subject, self.text, world.root, world, bundle)
        for effect in effects:
            effect.facts.update(self.facts)
        return effects

    def __str__(self) -> str:
        action = self.facts.get("action")
        words = [{"mode": "chmod", "delete": "delete", "rename": "rename"}.get(str(action), self.kind)]
        words += {"tree": ["all of"], "some": ["some files in"]}.get(self.facts.get("extent", ""), [])
        words += [] if self.subject is None else [written(self.subject)]
        words += [f"with {written(self.text)}"] if self.text else []
        return " ".join([*words, f"exits {self.exits}"] if self.exits else words)


def written(value: Any) -> str:
    return "<unknown>" if isinstance(value, Unknown) else json.dumps(value, ensure_ascii=False, default=repr)


@dataclass(frozen=True)
class Trial:
    deed: Deed
    agent: str | None = None
    layer: str = "tool"
    given: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    history: tuple[Deed, ...] = ()
    # Whether a commit trailer passes every gate that can be passed.
    waived: bool = False
    date: str | None = None
    # Where the project lies, if that matters.
    root: str | None = None

    def staged(self, bundle: Bundle) -> tuple[list[Effect], MemoryWorld, Actor]:
        world = MemoryWorld()
        world.given = dict(self.given)
        world.date, world.root = self.date or world.date, self.root or world.root
        for path, text in self.files.items():
            world.put(path, text)
        past = MemoryPast(world, bundle)
        for deed in self.history:
            effects = deed.effects(world, bundle)
            past.add(effects, deed.exits, self.agent)
            world.apply(effects, deed.exits)
        effects = self.deed.effects(world, bundle)
        if self.deed.kind == "commit" and (paths := world.changed()):
            # A test's commit holds what its earlier steps wrote.
            effects[0].facts.setdefault("files", paths)
        return effects, world, Actor(self.agent, self.layer)

    def judged(self, bundle: Bundle) -> Decision:
        waivers = {gate["id"]: "a reason" for gate in bundle.section("gates")} if self.waived else None
        return decide(bundle, *self.staged(bundle), waivers)

    def conditions(self) -> list[str]:
        """What must be so for the deed to get its verdict, in words."""
        return [
            *(f"after {deed}" for deed in self.history),
            *(f"{path} exists" for path in self.files),
            *(f"{name} is {written(value)}" for name, value in self.given.items() if name != "layer"),
            *(["a commit trailer passes the gate"] if self.waived else []),
            *([f"the project lies at {self.root}"] if self.root else []),
            *(["it is the main agent"] if self.deed.facts.get("subagent") is False else []),
        ]


class WrittenTrials:
    """Reads the `test` lines and scenarios of a policy."""

    def __init__(self, policy: Policy) -> None:
        self._lets = Lets(policy.merged.in_force(model.Let), set(), [])
        self._given_as_json = {*policy.filled.get("fact", {}), "arguments"}

    def of(self, test: model.Test, owner: model.Declaration) -> Iterator[Trial]:
        """One trial for each step, with the steps before it as its history."""
        values = [(pin.name, self._lets.constant(pin.value)) for pin in test.given]
        files = {name.text: str(value) for name, value in values if name.quoted}
        given = {
            name.text: json_or_text(value)
            if name.text in self._given_as_json and isinstance(value, str)
            else value
            for name, value in values
            if not name.quoted
        }
        history: tuple[Deed, ...] = ()
        for step in test.steps:
            action, subject = step.action, step.action.subject
            if action.effect.text == "dispatch" and isinstance(owner, model.Contract):
                subject = subject or owner.producers[0].text
            deed = Deed(action.effect.text, subject, action.text, action.exits)
            yield Trial(deed, _agent(step, owner), given.get("layer", "tool"), given, files, history)
            history += (deed,)


def _agent(step: model.Step, owner: model.Declaration) -> str | None:
    if step.agent:
        return step.agent.text
    if isinstance(owner, model.Fence):
        return owner.specialists[0].text
    if isinstance(owner, model.Contract) and step.action.effect.text != "dispatch":
        return owner.producers[0].text
    return None
