"""Judges a recorded session's steps as its hooks would have. Nothing is run, and nothing is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from construct_compiler.authoring.replay.transcripts.steps import Step
from construct_compiler.authoring.replay.transcripts.world import NOT_RECORDED, RecordedWorld
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.content.changed_lines import lines_only_in
from construct_evaluator.decision.decide import decide
from construct_evaluator.hosts.payloads import Payload, listed, pick, pick_text
from construct_evaluator.hosts.reading.events import read_event
from construct_evaluator.hosts.reading.prompts import persons_words, skills_named
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.events import BEFORE, PROMPT, Event
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.past import gates_in

# These facts clear a file by its text, and are false for one that cannot be read.
_NEED_THE_TEXT = {"keyless", "keeps-hooks"}


@dataclass
class Judgment:
    """`sure` speak whatever the work tree held, and `open` speak only if it was one way."""

    event: Event
    sure: list[Finding]
    open: list[Finding]


class SessionJudge:
    def __init__(self, bundle: Bundle, host: str, start: str) -> None:
        self._bundle, self._host = bundle, host
        self._world = RecordedWorld(start, date.today().isoformat())

    def judge(self, step: Step, agent: str) -> Judgment | None:
        """Also lets the step happen. None if it has no effect, and PayloadError if its input is malformed."""
        world = self._world
        world.enter(step)
        event = self._event(step, agent, frozenset(), set())
        if event is None:
            return None
        outcomes = list(self._outcomes(step, event))
        spoken = [{_key(one) for one in findings if not _is_guess(one, world)} for findings in outcomes]
        sure = set.intersection(*spoken)
        findings = {_key(one): one for found in reversed(outcomes) for one in reversed(found)}.values()
        judgment = Judgment(
            event,
            [one for one in findings if _key(one) in sure],
            [one for one in findings if _key(one) not in sure],
        )
        self._remember(step, judgment)
        return judgment

    def _outcomes(self, step: Step, event: Event) -> Iterator[list[Finding]]:
        """What the rules say under each set of answers to the questions that they turn out to ask."""
        world = self._world
        paths = (one.facts["absolute"] for one in event.effects if _may_replace(one))
        targets = {path for path in paths if isinstance(path, str) and not world.is_known(path)}
        world.doubts |= {"exists"} if targets else set()
        cases: list[frozenset[str]] = [frozenset()]
        for case in cases:
            again = self._event(step, event.agent, case, targets) if case else None
            world.targets = None
            yield decide(self._bundle, (again or event).effects, world, Actor(event.agent or None)).findings
            cases += [case | {doubt} for doubt in sorted(world.doubts) if case | {doubt} not in cases]

    def _event(self, step: Step, agent: str, supposed: frozenset[str], targets: set[str]) -> Event | None:
        world = self._world
        world.supposed, world.doubts, world.targets = supposed, set(), targets
        data = {
            "cwd": step.cwd,
            "agent_type": agent,
            "agent_id": step.agent_id,
            "tool_name": step.tool,
            "tool_input": step.arguments,
            "prompt": step.text,
            "last_assistant_message": step.text,
        }
        event = read_event(Payload(data, self._host, step.moment, self._bundle), world)
        if event and not event.command:
            for effect in event.effects:
                if effect.kind == "write" and "added" in effect.facts and "content" not in effect.facts:
                    _complete_edit(effect, step)
        return event

    def _remember(self, step: Step, judgment: Judgment) -> None:
        past, host = self._world.session, self._bundle.table("hosts")[self._host]
        if step.moment == PROMPT and (typed := persons_words(step.text, host)):
            past.prompt = typed
            past.loaded[""].update(skills_named(typed, host))
        elif step.moment == BEFORE and step.went_ahead:
            past.matched.update(gates_in(judgment.sure))
            past.loaded[step.agent_id].update(filter(None, [judgment.event.skill]))
            self._world.let_happen(judgment.event.effects, step.status)


def _complete_edit(effect: Effect, step: Step) -> None:
    """A hook would have read the file. Without its text, the edit still shows what it takes out."""
    effect.facts["content"] = NOT_RECORDED
    edits = listed(pick(step.arguments, "edits") or step.arguments)
    old, new = ("\n".join(pick_text(one, key) for one in edits) for key in ("old_string", "new_string"))
    if old:
        effect.facts["removed"] = lines_only_in(old, new)


def _may_replace(effect: Effect) -> bool:
    facts = effect.facts
    return facts.get("action") == "create" and not facts.get("folder") and facts["zone"] != "temp"


def _is_guess(finding: Finding, world: RecordedWorld) -> bool:
    path = finding.effect.facts.get("absolute")
    if isinstance(path, str) and world.text(path) is None and finding.facts.keys() & _NEED_THE_TEXT:
        return finding.effect.facts.get("action", "change") in ("create", "change")
    return any(NOT_RECORDED.what in line for line in finding.details)


def _key(finding: Finding) -> tuple[str, str, str]:
    return finding.kind, finding.rule, finding.withheld or finding.verdict
