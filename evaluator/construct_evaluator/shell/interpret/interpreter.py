"""Follows scripts, lists, pipelines and simple commands. What a program does is left to the caller.

Every branch is followed, even one that cannot be reached. Each command is met once for each state
that the shell may be in, so `cd build; rm -r *` is also judged for a `cd` that fails.
"""

from __future__ import annotations

from construct_evaluator.shell.interpret.command_line import Line, Stream, assumed_temp
from construct_evaluator.shell.interpret.state import Outcome, State, Variables, merged, one_for_each_folder
from construct_evaluator.shell.interpret.unknown_text import MARK, hole
from construct_evaluator.shell.syntax.parser import parse
from construct_evaluator.shell.syntax.tree import ShellError, Simple, check_depth, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from construct_evaluator.shell.syntax.tree import Chain, Compound, Pipeline, Script

    # Gives the effects of one simple command. Its arguments are those of `Line.run_call`.
    Programs = Callable[[Line, list[str], State, bool], Outcome]

# Past this much work, branches no longer keep their variables apart, or a long script would be refused.
_STEPS_IN_DETAIL = 500


class Interpreter(Line):
    def run_whole(self, programs: Programs, earlier: Sequence[str]) -> Outcome:
        """`earlier` is the folder that the shell was in before, and then its `pushd` stack."""
        self._programs = programs
        if MARK in self.text:
            raise ShellError("it holds a NUL character")
        world = self.world
        temp = world.env("TMPDIR") or assumed_temp(world)
        variables: Variables = {"HOME": world.home, "TMPDIR": temp}
        if user := world.env("USER"):
            variables["USER"] = user
        exported = frozenset(variables)
        if earlier:
            previous, *stack = (folder or hole("pwd") for folder in earlier)
            variables |= {"OLDPWD": previous, "-folders": tuple(stack)}
        return self.run_text(self.text, State(self.start, variables, exported))

    def run_text(self, text: str, state: State) -> Outcome:
        self.spend(0, len(text))
        return self.run_script(parse(text, self.depth), [state])

    def run_script(self, script: Script, states: list[State]) -> Outcome:
        self.depth += 1
        check_depth(self.depth)
        outcome: Outcome = (states, [])
        for chain in script:
            reached = merged(outcome[0] + outcome[1])
            if len(reached) > 1 and self.steps > _STEPS_IN_DETAIL:
                reached = one_for_each_folder(reached)
            if not reached:
                self._run_aside(chain, states)
            elif chain[0].background:
                was_in_background, self.in_background = self.in_background, True
                self.forks += 1
                self._run_aside(chain, reached)
                self.forks -= 1
                self.in_background = was_in_background
                outcome = (reached, [])
            else:
                states = reached
                outcome = self._run_chain(chain, states)
        self.depth -= 1
        return outcome

    def run_apart(self, script: Script | str, state: State) -> Outcome:
        start = len(self.jumps)
        ended = self.run_text(script, state) if isinstance(script, str) else self.run_script(script, [state])
        return self._status_only(start, ended, state)

    def run_call(self, words: list[str], state: State, listed: bool = True) -> Outcome:
        return self._programs(self, words, state, listed)

    def _status_only(self, start: int, outcome: Outcome, state: State) -> Outcome:
        """What a parent in `state` learns from a child process, whose jumps begin at index `start`."""
        exited = self.take_jumps(start)
        succeeded, failed = state.after((outcome[0] + exited[0], outcome[1] + exited[1]))
        return succeeded, failed if outcome[1] or exited[1] else []

    def _run_aside(self, chain: Chain, states: list[State]) -> None:
        """Follow commands whose outcome reaches nothing: those in the background, and those never reached."""
        start = len(self.jumps)
        self._run_chain(chain, states)
        del self.jumps[start:]

    def _run_chain(self, chain: Chain, states: list[State]) -> Outcome:
        succeeded: list[State] = states
        failed: list[State] = []
        outcome: Outcome
        for pipeline in chain:
            if pipeline.joint == "||":
                self.stdout.append(hole(""))  # Which side prints is not known.
                entering, outcome = failed, (succeeded, [])
            else:
                entering, outcome = succeeded, ([], failed)
            start = len(self.jumps)
            tested = self.in_condition
            self.in_condition |= pipeline is not chain[-1] or pipeline.negated
            for state in entering or states:
                good, bad = self._run_pipeline(pipeline, state)
                if bad and not self.in_condition and state.variables.get("-errexit"):
                    self.jumps.append(("exit", ([], bad)))
                    bad = []
                if entering:
                    outcome = (outcome[0] + good, outcome[1] + bad)
                else:
                    del self.jumps[start:]
            self.in_condition = tested
            succeeded, failed = merged(outcome[0]), merged(outcome[1])
        return succeeded, failed

    def _run_pipeline(self, pipeline: Pipeline, state: State) -> Outcome:
        commands = pipeline.commands
        state = state.assign(self.stepped_counters) if self.stepped_counters else state
        self.pipeline_start = len(self.effects)
        if len(commands) == 1:
            outcome = self._run_command(commands[0], state)
        else:
            outcome = self._run_piped(commands, state)
        return (outcome[1], outcome[0]) if pipeline.negated else outcome

    def _run_piped(self, commands: list[Simple | Compound], state: State) -> Outcome:
        stdin, stdout, pipe = self.stdin, self.stdout, self.pipe
        self.forks += 1
        # The commands run side by side, so none of them has seen another end.
        proven, ended = state.succeeded, state.certain
        for command in commands:
            self.stdout = stdout if command is commands[-1] else Stream("pipe")
            start = len(self.jumps)
            succeeded, failed = self._status_only(start, self._run_command(command, state), state)
            ended |= (failed or succeeded or [state])[0].certain
            if succeeded and (command is commands[-1] or state.variables.get("-pipefail")):
                proven |= succeeded[0].succeeded
            self.stdin = stdin if command is commands[-1] else "".join(self.stdout)
            self.pipe = pipe if command is commands[-1] else self.stdout
        self.forks -= 1
        return [state.having(proven, ended)], [state.sure_of(ended)]

    def _run_command(self, command: Simple | Compound, state: State) -> Outcome:
        self.spend()
        first = len(self.effects)
        self.substituted = []
        words = self._words(command, state) if isinstance(command, Simple) else []
        if len(self.effects) > first and words[1:] and self._loads_variables(words):
            for effect in self.effects[first:]:
                if effect.kind == "read":
                    effect.facts["loaded"] = True
        if command.redirects:
            from construct_evaluator.shell.interpret.redirects import Redirection

            redirection = Redirection(self, command.redirects, state)
            outcome = self._run_expanded(command, words, state)
            redirection.close()
        else:
            outcome = self._run_expanded(command, words, state)
        if self.tested_paths:
            from construct_evaluator.shell.interpret.file_tests import mark_guarded

            mark_guarded(self, self.effects[first:], state)
        return outcome

    def _loads_variables(self, words: list[str]) -> bool:
        """`export $(cat FILE)` shows nothing of the file, and nor does `env $(cat FILE) COMMAND`."""
        if words[0] in self.shared_words("variable-wrappers"):
            return MARK not in words[-1]
        return words[0] in self.shared_words("variable-loaders")

    def _words(self, command: Simple, state: State) -> list[str]:
        words = [text for text in map(plain, command.words) if text is not None]
        if len(words) < len(command.words):
            from construct_evaluator.shell.interpret.expansion.words import expand_words

            return expand_words(self, command.words, state)
        self.spend(0, words=len(words))
        return words

    def _run_expanded(self, command: Simple | Compound, words: list[str], state: State) -> Outcome:
        if not isinstance(command, Simple):
            from construct_evaluator.shell.interpret.control_flow import run_compound

            return run_compound(self, command, state)
        inner, effects_before = state, len(self.effects)
        if command.assignments:
            from construct_evaluator.shell.interpret.expansion.words import do_assignments

            in_words = len(self.substituted)
            inner = do_assignments(self, command.assignments, state, exports=bool(words))
            for stream in self.substituted[in_words:]:
                stream.kind = "variable"
            del self.substituted[in_words:]
        if not words:
            # An assignment can fail only through a command that it substitutes.
            return [inner], [inner] if len(self.effects) > effects_before else []
        if words[0] in self.functions:
            from construct_evaluator.shell.interpret.control_flow import run_function

            return run_function(self, words, inner)
        outcome = self.run_call(words, inner)
        self.set_in_passing["_"] = words[-1]
        if command.assignments:
            from construct_evaluator.shell.interpret.expansion.words import undo_assignments

            return undo_assignments(outcome[0], inner, state), undo_assignments(outcome[1], inner, state)
        return outcome
