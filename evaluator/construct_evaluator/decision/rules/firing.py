"""Which triggers an effect sets off, and with what words. Nothing is run here."""

from __future__ import annotations

from construct_evaluator.bundle.dates import as_of
from construct_evaluator.decision.conditions import evaluate, holds
from construct_evaluator.decision.rules.triggers import triggered
from construct_evaluator.decision.scope import Scope
from construct_evaluator.model.effects import FILE_EFFECTS, Actor
from construct_evaluator.model.firings import EVERY_PATH, Firing
from construct_evaluator.model.marks import MAX_ARGUMENT, OPTION_STARTS, as_operand
from construct_evaluator.model.texts import joined
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.world import World

# With these a command line stays below every system's limit.
_MAX_PATHS = 500
# Functions that give a path if their first argument is one.
_KEEP_A_PATH = ("parent", "nearest", "replace", "basename", "stem")


def firings_of(bundle: Bundle, effects: Iterable[Effect], world: World, agent: str | None) -> list[Firing]:
    """A trigger fires only where its condition is surely true."""
    actor = Actor(bundle.specialist_id(agent) if agent else None)
    today = world.today()
    triggers = list(filter(None, (as_of(one, today) for one in bundle.section("triggers") or ())))
    return [
        _fired(trigger, part)
        for effect in effects
        for trigger in triggers
        for part in _parts(trigger, Scope(effect, actor, world, bundle))
    ]


def gathered(firings: Iterable[Firing], bundle: Bundle) -> list[Firing]:
    """In the order in which the triggers are written, and with no command or text twice."""
    batches: dict[Any, list[Firing]] = {}
    for one in firings:
        batch = batches.setdefault((one.trigger["source"], *one.words, one.refusal, one.text), [])
        if not batch or (None in one.words and len(batch[-1].paths) >= _MAX_PATHS):
            batch.append(one)
        else:
            batch[-1].paths += [path for path in one.paths if path not in batch[-1].paths]
    places = {one["source"]: at for at, one in enumerate(bundle.section("triggers") or ())}
    kept = (one for batch in batches.values() for one in batch)
    return sorted(kept, key=lambda one: places[one.trigger["source"]])


def _parts(trigger: dict[str, Any], scope: Scope) -> Iterator[Scope]:
    effect = scope.effect
    if effect.kind == "write" and not _leaves_a_file(effect) and not trigger.get("removals"):
        return
    for line in trigger["on"]:
        is_elsewhere = effect.kind in FILE_EFFECTS and effect.facts["zone"] != "project"
        if line["effect"] != effect.kind or (is_elsewhere and line["patterns"] is None):
            continue
        for part, matched in triggered(line["patterns"], scope, doubts=False):
            if matched is True and holds(trigger["when"], scope.of(part)) is True:
                yield scope.of(part)


def _leaves_a_file(effect: Effect) -> bool:
    return effect.facts.get("action") in ("create", "change") and not effect.facts.get("folder")


def _fired(trigger: dict[str, Any], scope: Scope) -> Firing:
    firing = Firing(trigger, scope.effect)
    if templates := trigger.get("filled"):
        from construct_evaluator.decision.rules.wording import worded

        firing.text = worded(templates["tell"], scope) if "tell" in templates else ""
        firing.hint = worded(templates["hint"], scope) if "hint" in templates else firing.hint
    try:
        firing.words = [word for node in trigger.get("run", ()) for word in _words(node, scope)]
        if None in firing.words:
            firing.paths = [_argument(["fact", "path"], scope.fact("path"))]
    except ValueError as error:
        firing.words, firing.refusal = [], str(error)
    return firing


def _words(node: list[Any], scope: Scope) -> list[str | None]:
    """A list gives one argument for each item. Raises ValueError with the cause."""
    if node[0] in (EVERY_PATH, "const"):
        return [None if node[0] == EVERY_PATH else node[1]]
    value = evaluate(node, scope)
    return [_argument(node, one) for one in (value if isinstance(value, (list, tuple)) else [value])]


def _argument(node: list[Any], value: Any) -> str:
    text = joined([value])
    if isinstance(text, Unknown):
        raise ValueError(f"an argument is not known: {text.what}")
    if len(text) > MAX_ARGUMENT:
        raise ValueError(f"an argument is longer than {MAX_ARGUMENT} characters")
    first = node[1] if node[0] == "join" else node
    if first[0] == "const" or not text.startswith(OPTION_STARTS):
        return text
    if not _is_a_path(first):
        raise ValueError("an argument would pass for an option")
    return as_operand(text)


def _is_a_path(node: list[Any]) -> bool:
    if node[0] == "call":
        return node[1] in _KEEP_A_PATH and _is_a_path(node[2][0])
    return node[0] == "fact" and node[1] in ("path", "name", "changed-files", "created-files")
