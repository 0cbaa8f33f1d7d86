"""What the earlier commands of an effect's own command line will have done by the time that it happens."""

from __future__ import annotations

from construct_evaluator.decision.matching.commands import command_matches, is_real_run
from construct_evaluator.model.truth import Unknown, any_of
from construct_evaluator.shell.commands.flow import wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.model.world import World
    from construct_evaluator.shell.commands.calls import Call


def ran_before(call: Call, patterns: Sequence[str]) -> bool:
    """Whether every way to the call leads through the end of a matching command."""
    return any(call.state.certain & call.line.certainty(other) for other in _matching(call, patterns))


def passed_before(call: Call, patterns: Sequence[str], since: Sequence[str] | None, world: World) -> Truth:
    """The call runs only if a matching command succeeds, or one passed earlier in the session.

    Either way, the line must not name a write to a file of `since` in between.
    """
    proven = (other for other in _matching(call, patterns) if call.state.succeeded >> other.index & 1)
    last = next((other for other in proven if not other.elsewhere and is_real_run(other.run, world)), None)
    passed = True if last else world.passed(patterns, since)
    if passed is False or not since:
        return passed
    outdated = any_of(_may_change(write, since, world) for write in _writes_between(last, call))
    return outdated if isinstance(outdated, Unknown) else not outdated and passed


def _matching(call: Call, patterns: Sequence[str]) -> Iterator[Call]:
    """The earlier commands that match, latest first."""
    line, key = call.line, tuple(patterns)
    if key not in line.matching_calls:
        runs = (effect for effect in reversed(line.effects) if effect.kind == "run" and effect.call)
        line.matching_calls[key] = [run.call for run in runs if command_matches(patterns, run.facts) is True]
    return (other for other in line.matching_calls[key] if other.index < call.index)


def _writes_between(first: Call | None, last: Call) -> Iterator[Effect]:
    """What `first` itself writes is part of what passed, and so is the log that its output goes to."""
    own = [first, *wrappers(first)] if first else []
    for effect in last.line.effects[first.index if first else 0 : last.index]:
        if effect.kind == "write" and not (
            effect.call in own or (effect.call and first in wrappers(effect.call))
        ):
            yield effect


def _may_change(write: Effect, globs: Sequence[str], world: World) -> Truth:
    from construct_evaluator.decision.matching.files import touched

    return any_of(truth for _, truth in touched(globs, write, world))
