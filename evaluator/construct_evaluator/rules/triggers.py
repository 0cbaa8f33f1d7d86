"""Matches the patterns of an `on` line or a fence line against an effect."""

from __future__ import annotations

from construct_evaluator.effects import FILE_EFFECTS
from construct_evaluator.globs import text_matches
from construct_evaluator.rules.commands import command_matches
from construct_evaluator.rules.files import touched
from construct_evaluator.rules.names import split_url, tool_name, tool_pattern
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from construct_evaluator.effects import Effect
    from construct_evaluator.rules.conditions import Scope
    from construct_evaluator.truth import Truth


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
        return touched(patterns, effect, scope.world, doubts)
    matched = subject_matches(patterns, scope)
    return [] if matched is False else [(effect, matched)]


def subject_matches(patterns: Sequence[str], scope: Scope) -> Truth:
    """For every effect but reads and writes."""
    effect = scope.effect
    if effect.kind == "run":
        return command_matches(patterns, effect.facts)
    subject = scope.fact("branch") if effect.kind in ("commit", "push") else effect.subject
    if isinstance(subject, Unknown):
        return subject if patterns else False
    if effect.kind == "fetch":
        return _url_matches(patterns, subject)
    if effect.kind == "call":
        return text_matches(map(tool_pattern, patterns), tool_name(subject))
    if effect.kind == "dispatch":
        return text_matches((pattern.lower() for pattern in patterns), subject.lower())
    return text_matches(patterns, subject)


def _url_matches(patterns: Sequence[str], url: str) -> bool:
    """Host and path are matched apart, so that `*.example.com` never matches another host's path."""
    scheme, host, path = split_url(url)
    return any(
        text_matches([wanted_scheme or "*"], scheme or wanted_scheme)
        and text_matches([wanted_host], host)
        and text_matches([wanted_path or "*"], path or "/")
        for wanted_scheme, wanted_host, wanted_path in map(split_url, patterns)
    )
