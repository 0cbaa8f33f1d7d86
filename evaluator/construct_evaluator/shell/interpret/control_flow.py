"""Follows conditionals, loops and functions."""

from __future__ import annotations

from construct_evaluator.shell.interpret.command_line import MAX_STEPS, Line
from construct_evaluator.shell.interpret.expansion.words import expand_text, expand_words
from construct_evaluator.shell.interpret.state import Outcome, State, merged
from construct_evaluator.shell.interpret.unknown_text import MARK, NAME, VARIABLE, hole
from construct_evaluator.shell.syntax.tree import Compound, Script, bare

_MOST_ROUNDS = 200
# Past this much work, a loop over numbers is followed once, or nested ones would be refused.
_STEPS_FOR_COUNTING = 1000


def run_compound(line: Line, command: Compound, state: State) -> Outcome:
    kind, bodies = command.kind, command.bodies
    if kind == "group":
        return line.run_script(bodies[0], [state])
    if kind == "subshell":
        return line.run_apart(bodies[0], state)
    if kind == "function":
        line.functions[command.name] = bodies[0]
        line.uncalled[command.name] = state
        return [state], []
    if kind in ("while", "until"):
        line.stdout.append(hole(""))
        return _while(line, command, state)
    # Recursion under a condition can end, so it is no fork bomb. No count of forks exceeds `MAX_STEPS`.
    calling, line.active_calls = line.active_calls, dict.fromkeys(line.active_calls, MAX_STEPS)
    outcome = _for(line, command, state) if kind in ("for", "count") else _conditional(line, command, state)
    line.active_calls = calling
    return outcome


def _conditional(line: Line, command: Compound, state: State) -> Outcome:
    kind, bodies = command.kind, command.bodies
    texts = [expand_text(line, word, state) for word in command.words]
    if kind == "arithmetic":
        from construct_evaluator.shell.interpret.expansion.arithmetic import state_after

        state = state_after(texts[0], state)
        return [state], [state]
    if kind == "test":
        from construct_evaluator.shell.interpret.file_tests import tested

        return tested(line, texts, state)
    line.stdout.append(hole(""))  # Which branch prints is not known.
    if kind == "if":
        return _if(line, bodies, state)
    has_default = bare(command.words[-1]) == "*" and len(command.words[-1]) == 1
    unmatched: Outcome = ([] if has_default else [state], [])
    return _any_outcome([unmatched, *(line.run_script(body, [state]) for body in bodies)])


def _any_outcome(outcomes: list[Outcome]) -> Outcome:
    succeeded = [state for outcome in outcomes for state in outcome[0]]
    return merged(succeeded), merged([state for outcome in outcomes for state in outcome[1]])


def _condition(line: Line, script: Script, states: list[State]) -> Outcome:
    tested, line.in_condition = line.in_condition, True
    outcome = line.run_script(script, states)
    line.in_condition = tested
    return outcome


def _if(line: Line, bodies: list[Script], state: State) -> Outcome:
    outcomes = []
    undecided = [state]
    for condition, branch in zip(bodies[::2], bodies[1::2]):
        true, undecided = _condition(line, condition, undecided or [state])
        outcomes.append(line.run_script(branch, true or [state]))
    outcomes.append(line.run_script(bodies[-1], undecided or [state]) if len(bodies) % 2 else (undecided, []))
    return _any_outcome(outcomes)


def _round(line: Line, body: Script, states: list[State]) -> Outcome:
    start = len(line.jumps)
    return _any_outcome([line.run_script(body, states), line.take_jumps(start, "continue")])


def _for(line: Line, command: Compound, state: State) -> Outcome:
    if command.kind == "count":
        from construct_evaluator.shell.interpret.expansion.arithmetic import loop_values

        items = loop_values(expand_text(line, command.words[0], state), command.name, state)
    else:
        items = expand_words(line, command.words, state)
    is_long = len(items) > _MOST_ROUNDS
    if (is_long or line.steps > _STEPS_FOR_COUNTING) and all(map(str.isdecimal, items)):
        items = [hole(command.name, NAME)]
    elif is_long:
        items = [_one_word_for(items, command.name)]
    start = len(line.jumps)
    outcome: Outcome = ([state], [])
    for item in items or [hole(command.name, VARIABLE)]:
        reached = [each.assign({command.name: item}) for each in merged(outcome[0] + outcome[1]) or [state]]
        outcome = _round(line, command.bodies[0], merged(reached))
    outcomes = [outcome, line.take_jumps(start, "break")]
    if not items or any(MARK in item for item in items):  # It may run no time, or many.
        line.stdout.append(hole(""))
        outcomes.append(([state], []))
    return _any_outcome(outcomes)


def _one_word_for(items: list[str], name: str) -> str:
    """One word for them all: the folder that they share, and a hole."""
    shared, last = min(items).split("/")[:-1], max(items).split("/")[:-1]
    while shared != last[: len(shared)]:
        shared.pop()
    return "/".join([*shared, hole(name, VARIABLE)])


def _while(line: Line, command: Compound, state: State) -> Outcome:
    """One round for each line of input. A round that changes the state is repeated with that unknown."""
    condition, body = command.bodies
    start = len(line.jumps)
    stdin = line.stdin
    lines = (stdin or "").splitlines()
    if len(lines) > _MOST_ROUNDS:
        lines = [_one_word_for(lines, "REPLY")]
    ends: list[State] = []
    inputs: list[str | None] = [*lines] or [None]
    for text in inputs:
        line.stdin = text
        true, false = _condition(line, condition, [state])
        entering = (false if command.kind == "until" else true) or [state]
        after = [each for states in _round(line, body, entering) for each in states]
        changed = merged([_for_later_rounds(entering[0], each) for each in after])
        if any(each.cwd != entering[0].cwd or each.variables != entering[0].variables for each in changed):
            after += [each for states in _round(line, body, changed) for each in states]
        ends = merged(ends + after)
    line.stdin = stdin
    ends = [
        each.having(state.succeeded, state.certain)
        for each in (state, *ends, *line.take_jumps(start, "break")[0])
    ]
    return merged(ends), merged(ends)


def _for_later_rounds(before: State, after: State) -> State:
    """Make what a round changed unknown, so that `out/$i` is not always taken for `out/1`."""
    changed = {
        name: hole(name, NAME if after.text(name).isdecimal() else VARIABLE)
        for name, value in before.variables.items()
        if name[:1] != "-" and after.variables.get(name) != value and MARK not in after.text(name)
    }
    kept = {name: value for name, value in after.variables.items() if name in before.variables}
    return before.at(after.cwd).assign({**kept, **changed})


def run_function(line: Line, words: list[str], state: State) -> Outcome:
    name = words[0]
    if name in line.active_calls:
        first = len(line.effects)
        outcome = line.run_call(words, state, listed=False)
        line.effects[first].facts["multiplies"] = line.forks > line.active_calls[name]
        return outcome
    line.uncalled.pop(name, None)
    line.active_calls[name] = line.forks
    start = len(line.jumps)
    outcome = line.run_script(line.functions[name], [state.assign({"@": tuple(words[1:]), "-locals": ()})])
    del line.active_calls[name]
    succeeded, failed = _any_outcome([outcome, line.take_jumps(start, "return")])
    return [_returned(each, state) for each in succeeded], [_returned(each, state) for each in failed]


def _returned(inner: State, outer: State) -> State:
    names = ("@", *inner.items("-locals"))
    restored = {name: outer.variables.get(name, hole(name, VARIABLE)) for name in names}
    return inner.assign({**restored, "-locals": outer.items("-locals")})


def run_uncalled(line: Line) -> None:
    """A function outlives the line in a shell that stays open, so one that is never called is judged too."""
    while line.uncalled:
        name, state = line.uncalled.popitem()
        run_function(line, [name, *(hole(str(number), VARIABLE) for number in range(1, 4))], state)
