"""Matches the patterns of an `on` line or a fence line against an effect."""

from __future__ import annotations

from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.globs import text_matches
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from construct_evaluator.decision.scope import Scope
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.truth import Truth


def triggered(
    patterns: Sequence[str] | None, scope: Scope, doubts: bool = True
) -> Iterable[tuple[Effect, Truth]]:
    """The parts of the scope's effect that the patterns match. With no patterns, that is all of it.

    Without `doubts`, parts that may or may not match need not be looked for.
    """
    effect = scope.effect
    if patterns is None:
        return [(effect, True)]
    if effect.kind in FILE_EFFECTS:
        from construct_evaluator.decision.matching.files import touched

        return touched(patterns, effect, scope.world, doubts)
    matched = subject_matches(patterns, scope)
    return [] if matched is False else [(effect, matched)]


def subject_matches(patterns: Sequence[str], scope: Scope) -> Truth:
    """For every effect but reads and writes."""
    effect = scope.effect
    if effect.kind == "run":
        from construct_evaluator.decision.matching.commands import command_matches

        return command_matches(patterns, effect.facts)
    subject = scope.fact("branch") if effect.kind in ("commit", "push") else effect.subject
    if isinstance(subject, Unknown):
        return subject if patterns else False
    if effect.kind == "fetch":
        from construct_evaluator.model.names import url_matches

        return url_matches(patterns, subject)
    if effect.kind == "call":
        from construct_evaluator.model.names import tool_name, tool_pattern

        return text_matches(map(tool_pattern, patterns), tool_name(subject))
    if effect.kind == "dispatch":
        return text_matches((pattern.lower() for pattern in patterns), subject.lower())
    return text_matches(patterns, subject)
