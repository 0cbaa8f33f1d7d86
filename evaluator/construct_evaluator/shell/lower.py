"""The entry point: lowers a command line to effects, by following it as the shell would."""

from __future__ import annotations

from construct_evaluator.model.effects import Effect
from construct_evaluator.shell.commands.dispatch import run_call
from construct_evaluator.shell.commands.services.cues import cued_calls
from construct_evaluator.shell.interpret.interpreter import Interpreter
from construct_evaluator.shell.interpret.unknown_text import MARK, hole
from construct_evaluator.shell.syntax.tree import LimitError, ShellError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.truth import Unknown
    from construct_evaluator.model.world import World


def lower_command(
    text: str, cwd: str | Unknown, world: World, table: Mapping[str, Any], earlier: Sequence[str] = ()
) -> list[Effect]:
    """The effects of `text`, in order. What cannot be followed ends them with a run that is `unparsed`.

    `earlier` is the shell's previous folder and then its `pushd` stack, as `final_places` gives them.
    """
    effects = _follow(Interpreter(world, table, text, cwd if isinstance(cwd, str) else hole("pwd")), earlier)
    for call in cued_calls(effects):
        from construct_evaluator.shell.commands.services.judging import note_service

        note_service(call)
    for effect in effects:
        effect.origin = (text, cwd)
    return effects


def _follow(line: Interpreter, earlier: Sequence[str]) -> list[Effect]:
    try:
        succeeded = line.run_whole(run_call, earlier)[0] + line.take_jumps(0)[0]
        if line.uncalled:
            from construct_evaluator.shell.interpret.control_flow import run_uncalled

            run_uncalled(line)
    except (ShellError, RecursionError) as error:
        cause = str(error) if isinstance(error, ShellError) else "it is nested too deep"
        over_limit = isinstance(error, (LimitError, RecursionError))
        facts: Facts = {
            "command": line.text,
            "unparsed": cause,
            "over_limit": over_limit,
            "opaque": True,
            "decisive": False,
        }
        return [*line.effects, Effect("run", facts)]
    # A run is decisive if it succeeded on every way to status 0. -1 has every bit set.
    proven = -1 if succeeded and not line.trap_sets_status else 0
    for final in succeeded:
        proven &= final.succeeded
    for index, effect in enumerate(line.effects):
        if effect.kind == "run":
            effect.facts["decisive"] = bool(proven >> index & 1)
    return line.effects


def final_places(text: str, place: Sequence[str], world: World, table: Mapping[str, Any]) -> list[list[str]]:
    """Each place in which a shell that stays open may be left by `text`.

    A place is the shell's folder, the folder before it, and the `pushd` stack. An unknown one is empty.
    """
    line = Interpreter(world, table, text, place[0] or hole("pwd"))
    try:
        succeeded, failed = line.run_whole(run_call, place[1:])
    except (ShellError, RecursionError):
        return [[""]]
    places = [(state.cwd, state.text("OLDPWD"), *state.items("-folders")) for state in succeeded + failed]
    known_places = [["" if MARK in folder else folder for folder in one] for one in dict.fromkeys(places)]
    return known_places or [list(place)]
