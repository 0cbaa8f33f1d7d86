"""A command's setting: what its options hold, and what stands around it in the command line.

An effect from the audit log has no command line any more, so its setting is unknown.
"""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown, any_of
from construct_evaluator.shell.interpret.unknown_text import MARK, NAME, holes_in, known, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.decision.facts.protocol import FactScope
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.shell.commands.calls import Call

_NO_LINE = Unknown("the rest of the command line")


def option(scope: FactScope, *options: str, file: Sequence[str] = ()) -> str | Unknown:
    values = option_values(scope, *options, file=file)
    if isinstance(values, Unknown):
        return values
    return values[-1] if values else ""


def option_values(scope: FactScope, *options: str, file: Sequence[str] = ()) -> list[str | Unknown] | Unknown:
    from construct_evaluator.shell.commands.option_values import values_of

    if scope.effect.call is None:
        return _NO_LINE
    return [_text(value) for value in values_of(scope.effect.call, options, file)]


def stdin(scope: FactScope) -> str | Unknown:
    from construct_evaluator.shell.interpret.files.writes import with_file_text

    call = scope.effect.call
    return _NO_LINE if call is None else _text(with_file_text(call.line, call.stdin or ""))


def _text(text: str) -> str | Unknown:
    """A date or a number in it leaves a text known well enough. Any other hole may hold anything."""
    holes = [label for label in holes_in(text) if label[:1] != NAME]
    return Unknown(shown(MARK + holes[0] + MARK)) if holes else shown(text)


def stdout(scope: FactScope) -> str | Unknown:
    call = scope.effect.call
    return _NO_LINE if call is None else str(call.stdout.kind)


def redirected_to(scope: FactScope) -> str | Unknown:
    from construct_evaluator.shell.commands.flow import downstream, output_file

    call = scope.effect.call
    if call is None:
        return _NO_LINE
    last = next((each for each in (call, *downstream(call)) if each.stdout.kind == "file"), None)
    return "" if last is None else _text(output_file(last))


def piped_to(scope: FactScope, *others: str) -> Truth:
    from construct_evaluator.shell.commands.flow import downstream

    return _NO_LINE if scope.effect.call is None else _any_matches(others, downstream(scope.effect.call))


def piped_from(scope: FactScope, *others: str) -> Truth:
    from construct_evaluator.shell.commands.flow import upstream

    return _NO_LINE if scope.effect.call is None else _any_matches(others, upstream(scope.effect.call))


def wrapped_in(scope: FactScope, *others: str) -> Truth:
    from construct_evaluator.shell.commands.flow import wrappers

    return _NO_LINE if scope.effect.call is None else _any_matches(others, wrappers(scope.effect.call))


def _any_matches(patterns: Sequence[str], calls: list[Call]) -> Truth:
    from construct_evaluator.decision.matching.commands import command_matches

    return any_of(command_matches(patterns, call.run) for call in calls) if patterns else bool(calls)


def program_path(scope: FactScope) -> str | Unknown:
    call = scope.effect.call
    return _NO_LINE if call is None else known(call.words[0])
