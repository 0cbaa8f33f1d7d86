"""Lowers a command line to effects, by following it as the shell would and running nothing.

Every branch is followed, even one that cannot be reached. Each command is met once for each state
that the shell may be in, so `cd build; rm -r *` is also judged for a `cd` that fails.
"""

from __future__ import annotations

from construct_evaluator.effects import Effect
from construct_evaluator.shell import calls, expansion
from construct_evaluator.shell.holes import MARK, hole
from construct_evaluator.shell.line import Line, State, assumed_temp, merged
from construct_evaluator.shell.parser import parse
from construct_evaluator.shell.syntax import LimitError, ShellError, Simple, check_depth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from construct_evaluator.shell.line import Outcome, Value
    from construct_evaluator.shell.syntax import Chain, Command, Pipeline, Script
    from construct_evaluator.truth import Unknown
    from construct_evaluator.world import World


def lower_command(text: str, cwd: str | Unknown, world: World, table: Mapping[str, Any]) -> list[Effect]:
    """The effects of `text`, in order. What cannot be followed ends them with a run that is `unparsed`."""
    line = Line(world, table, text, cwd if isinstance(cwd, str) else hole("pwd"))
    variables: dict[str, Value] = {"HOME": world.home, "TMPDIR": world.env("TMPDIR") or assumed_temp(world)}
    if user := world.env("USER"):
        variables["USER"] = user
    state = State(line.start, variables, frozenset(variables), 0)
    try:
        if MARK in text:
            raise ShellError("it holds a NUL character")
        succeeded = run_text(line, text, state)[0] + line.caught(0)[0]
        if line.uncalled:
            from construct_evaluator.shell.flow import run_uncalled

            run_uncalled(line)
    except (ShellError, RecursionError) as error:
        cause = str(error) if isinstance(error, ShellError) else "it is nested too deep"
        over_limit = isinstance(error, (LimitError, RecursionError))
        facts = {
            "command": text,
            "unparsed": cause,
            "over_limit": over_limit,
            "opaque": True,
            "decisive": False,
        }
        return [*line.effects, Effect("run", facts)]
    proven = -1 if succeeded and not line.trap_sets_status else 0
    for final in succeeded:
        proven &= final.succeeded
    for index, effect in enumerate(line.effects):
        if effect.kind == "run":
            effect.facts["decisive"] = bool(proven >> index & 1)
    return line.effects


def run_text(line: Line, text: str, state: State) -> Outcome:
    line.spend(0, len(text))
    return run_script(line, parse(text, line.depth), [state])


def run_script(line: Line, script: Script, states: list[State]) -> Outcome:
    line.depth += 1
    check_depth(line.depth)
    outcome: Outcome = (states, [])
    for chain in script:
        reached = merged(outcome[0] + outcome[1])
        if not reached:
            _run_aside(line, chain, states)
        elif chain[0].background:
            was_in_background, line.in_background = line.in_background, True
            line.forks += 1
            _run_aside(line, chain, reached)
            line.forks -= 1
            line.in_background = was_in_background
            outcome = (reached, [])
        else:
            states = reached
            outcome = _run_chain(line, chain, states)
    line.depth -= 1
    return outcome


def run_apart(line: Line, script: Script | str, state: State) -> Outcome:
    """Run in another process: only the exit status comes back."""
    start = len(line.jumps)
    succeeded, failed = (
        run_text(line, script, state) if isinstance(script, str) else run_script(line, script, [state])
    )
    return _status_only(line, start, (succeeded, failed), state)


def _status_only(line: Line, start: int, outcome: Outcome, state: State) -> Outcome:
    exited = line.caught(start)
    succeeded = merged([state.having(each.succeeded) for each in outcome[0] + exited[0]])
    return succeeded, [state] if outcome[1] or exited[1] else []


def _run_aside(line: Line, chain: Chain, states: list[State]) -> None:
    """Follow commands whose outcome reaches nothing: those in the background, and those never reached."""
    start = len(line.jumps)
    _run_chain(line, chain, states)
    del line.jumps[start:]


def _run_chain(line: Line, chain: Chain, states: list[State]) -> Outcome:
    succeeded: list[State] = states
    failed: list[State] = []
    for pipeline in chain:
        if pipeline.joint == "||":
            line.stdout.append(hole(""))  # Which side prints is not known.
            entering, outcome = failed, (succeeded, failed[:0])
        else:
            entering, outcome = succeeded, (succeeded[:0], failed)
        start = len(line.jumps)
        tested = line.in_condition
        line.in_condition |= pipeline is not chain[-1] or pipeline.negated
        for state in entering or states:
            good, bad = _run_pipeline(line, pipeline, state)
            if bad and not line.in_condition and state.variables.get("-errexit"):
                line.jumps.append(("exit", ([], bad)))
                bad = []
            if entering:
                outcome = (outcome[0] + good, outcome[1] + bad)
            else:
                del line.jumps[start:]
        line.in_condition = tested
        succeeded, failed = merged(outcome[0]), merged(outcome[1])
    return succeeded, failed


def _run_pipeline(line: Line, pipeline: Pipeline, state: State) -> Outcome:
    commands = pipeline.commands
    outcome = (
        _run_command(line, commands[0], state) if len(commands) == 1 else _run_piped(line, commands, state)
    )
    return (outcome[1], outcome[0]) if pipeline.negated else outcome


def _run_piped(line: Line, commands: list[Command], state: State) -> Outcome:
    stdin, stdout = line.stdin, line.stdout
    line.forks += 1
    passed = state
    for command in commands:
        line.stdout = stdout if command is commands[-1] else []
        entering = passed if state.variables.get("-pipefail") else state
        start = len(line.jumps)
        succeeded, _ = _status_only(line, start, _run_command(line, command, entering), entering)
        passed = succeeded[0] if succeeded else entering
        line.stdin = stdin if command is commands[-1] else "".join(line.stdout)
    line.forks -= 1
    return [passed], [state]


def _run_command(line: Line, command: Command, state: State) -> Outcome:
    line.spend()
    first = len(line.effects)
    words = expansion.expand_words(line, command.words, state) if isinstance(command, Simple) else []
    if len(line.effects) > first and words[1:] and _loads_variables(words):
        for effect in line.effects[first:]:
            if effect.kind == "read":
                effect.facts["loaded"] = True
    if not command.redirects:
        return _run_expanded(line, command, words, state)
    from construct_evaluator.shell.redirects import Redirection

    redirection = Redirection(line, command.redirects, state)
    outcome = _run_expanded(line, command, words, state)
    redirection.close()
    return outcome


def _loads_variables(words: list[str]) -> bool:
    """`export $(cat FILE)` shows nothing of the file, and nor does `env $(cat FILE) COMMAND`."""
    return words[0] in ("export", "eval") or (words[0] == "env" and MARK not in words[-1])


def _run_expanded(line: Line, command: Command, words: list[str], state: State) -> Outcome:
    if not isinstance(command, Simple):
        from construct_evaluator.shell.flow import run_compound

        return run_compound(line, command, state)
    inner = state
    effects_before = len(line.effects)
    exports = bool(words or state.variables.get("-allexport"))
    for word in command.assignments:
        inner = inner.assign(expansion.expand_assignment(line, word, inner), exports)
        line.spend(0, 20 * len(inner.variables))
    if not words:
        substitutes = len(line.effects) > effects_before
        return [inner], [inner] * substitutes
    if words[0] in line.functions:
        from construct_evaluator.shell.flow import run_function

        return run_function(line, words, inner)
    outcome = calls.run_call(line, words, inner)
    if inner is state:
        return outcome
    # Assignments in front of a command last only for that command.
    passing = [name for name, value in inner.variables.items() if state.variables.get(name) is not value]
    succeeded, failed = ([_without(each, passing, state) for each in states] for states in outcome)
    return succeeded, failed


def _without(state: State, names: list[str], before: State) -> State:
    variables = {name: value for name, value in state.variables.items() if name not in names}
    variables.update((name, before.variables[name]) for name in names if name in before.variables)
    return State(state.cwd, variables, before.exported, state.succeeded)
