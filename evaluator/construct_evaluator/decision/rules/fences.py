"""Fences: what one specialist may do. One that is adjusted has a `verdict`, for all that it objects to."""

from __future__ import annotations

from construct_evaluator.decision.matching.folders import within
from construct_evaluator.decision.rules.gates import prohibited
from construct_evaluator.decision.rules.triggers import subject_matches
from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import verdict_for
from construct_evaluator.system.plurals import first_few

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from construct_evaluator.decision.scope import Scope
    from construct_evaluator.model.truth import Truth

_MAX_PATTERNS_SHOWN = 12
_HINT = "Stay inside the fence, or report what else is needed so that the main agent can hand it on."


def check_fence(fence: dict[str, Any], scope: Scope) -> Iterator[Finding]:
    kind, agent = scope.effect.kind, scope.actor.agent
    fence = {"hint": _HINT, **fence}
    lines = [line for line in fence["lines"] if line["effect"] == kind]
    for line in lines:
        if line["verdict"] != "allow":
            verdict = fence.get("verdict", line["verdict"])
            needs = {"deny": "may not", "ask": "needs approval to", "warn": "should not"}[verdict]
            message = f"{agent} {needs} {kind} {_listed(line['patterns'])}."
            worded = {**line, "verdict": verdict, "message": message}
            yield from prohibited(fence, "fence", worded, line["patterns"], scope)

    allowing = [line for line in lines if line["verdict"] == "allow"]
    # Dispatch is closed unless opened, or the work could be handed to someone with no fence.
    if not allowing and kind != "dispatch":
        return
    # An `ask` or `warn` line opens what it names, on its own terms.
    inside = _inside([line["patterns"] for line in lines if line["verdict"] != "deny"], scope)
    if inside is not True:
        allowed = [pattern for line in allowing for pattern in line["patterns"] or ()]
        yield Finding(
            fence["id"],
            "fence",
            verdict_for(fence, fence.get("verdict", "deny"), True, kind, scope.actor.layer),
            f"{agent} may {kind} only {_listed(allowed)}."
            if allowed
            else f"{agent} may not {kind} anything.",
            scope.effect,
            fence["hint"],
            (allowing[0] if allowing else fence)["source"],
            details=[f"cannot tell beforehand: {inside.what}"] if isinstance(inside, Unknown) else [],
            final=fence.get("final", False),
        )


def _inside(pattern_lists: list[list[str] | None], scope: Scope) -> Truth:
    facts = scope.effect.facts
    if None in pattern_lists:
        return True
    patterns = [pattern for listed in pattern_lists for pattern in listed or ()]
    if scope.effect.kind in FILE_EFFECTS:
        inside = facts["zone"] == "temp" or within(patterns, scope.effect, scope.world)
        return inside is True or _clears_a_build(scope) or inside
    # What a wrapper runs is an effect of its own, and `cd` and its like run nothing.
    if facts.get("wrapper") or facts.get("inert"):
        return True
    return subject_matches(patterns, scope)


def _clears_a_build(scope: Scope) -> bool:
    """Whether it deletes what git ignores and a tool makes again, as anyone who runs tests may have to."""
    facts, world = scope.effect.facts, scope.world
    if facts.get("action") != "delete" or facts["zone"] != "project" or "unplaced" in facts:
        return False
    from construct_evaluator.decision.matching.rebuilt import NEVER, Rebuilt, steps_of

    rebuilt, path = Rebuilt(scope.bundle.table("rebuilt"), world), scope.effect.known_path
    relative = world.relative(path) or "."
    top, steps = path.removesuffix(relative), steps_of(relative, world.kind(path) != "file")
    conditions = list(map(rebuilt.condition, steps))
    return NEVER not in conditions and any(
        condition and world.ignored(top + "".join(steps[:end])) for end, condition in enumerate(conditions, 1)
    )


def _listed(patterns: list[str] | None) -> str:
    return "anything" if patterns is None else first_few(patterns, _MAX_PATTERNS_SHOWN, "`")
