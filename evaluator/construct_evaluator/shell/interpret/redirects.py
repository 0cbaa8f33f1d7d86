"""Redirections: where a command's input comes from, and which files get what it prints."""

from __future__ import annotations

from construct_evaluator.shell.interpret.command_line import Line, Stream, absolute
from construct_evaluator.shell.interpret.state import State
from construct_evaluator.shell.interpret.unknown_text import MARK, hole
from construct_evaluator.shell.syntax.parser import Parser
from construct_evaluator.shell.syntax.tree import Redirect, Word, plain

_TERMINALS = ("/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2")


class Redirection:
    """Points the line's streams as `redirects` say, until `close` gives the writes and puts them back."""

    def __init__(self, line: Line, redirects: list[Redirect], state: State) -> None:
        self.line = line
        self.state = state
        self.outer = (line.stdin, line.stdout, line.pipe)
        self.effects_before = len(line.effects)
        self.outputs: list[tuple[str, bool, list[str]]] = []
        for redirect in redirects:
            if redirect.operator.startswith("<<"):
                line.stdin, line.pipe = self._given_text(redirect), None
            else:
                for target in self._targets(redirect.target):
                    self._open(redirect, target)

    def _targets(self, word: Word) -> list[str]:
        if (text := plain(word)) is not None:
            return [text]
        from construct_evaluator.shell.interpret.expansion.words import expand_words

        return expand_words(self.line, [word], self.state)

    def _given_text(self, redirect: Redirect) -> str:
        from construct_evaluator.shell.interpret.expansion.words import expand_text

        if redirect.operator == "<<<":
            return expand_text(self.line, redirect.target, self.state) + "\n"
        self.line.spend(0, len(redirect.body))
        if redirect.is_literal:
            return redirect.body
        word: Word = []
        Parser(redirect.body, self.line.depth).interpolated(word, "")
        return expand_text(self.line, word, self.state)

    def _open(self, redirect: Redirect, target: str) -> None:
        line, operator = self.line, redirect.operator
        is_stdout = redirect.descriptor in ("", "1") and operator[0] != "<"
        if operator in (">&", "<&") and (not target.strip("-0123456789") or target[0] == target[-1] == MARK):
            if is_stdout and target != "1":
                line.stdout = Stream("nowhere" if target == "-" else "terminal")
        elif operator in ("<", "<&"):
            from construct_evaluator.shell.interpret.files.paths import read_file

            text = read_file(line, target, self.state.cwd)
            if redirect.descriptor in ("", "0"):
                line.stdin, line.pipe = text, None
        elif target != "/dev/stdout":
            printed = [hole("")]
            if is_stdout:
                printed = line.stdout = self._stream_to(target)
            if target != "/dev/null":
                self.outputs.append((target, operator.endswith(">>") or operator == "<>", printed))

    def _stream_to(self, target: str) -> Stream:
        if target in self.line.named_pipes:
            return self.line.named_pipes[target]
        if target == "/dev/null":
            return Stream("nowhere")
        if target in _TERMINALS:
            return Stream("terminal")
        return Stream("file", absolute(target, self.state.cwd))

    def close(self) -> None:
        line = self.line
        first_effects = line.effects[self.effects_before : self.effects_before + 2]
        ran = [effect.facts["program"] for effect in first_effects if effect.kind == "run"]
        if not ran and line.stdin is not self.outer[0]:
            self.outer[1].append(line.stdin or "")  # `$(<file)`
        line.stdin, line.stdout, line.pipe = self.outer
        first_write = len(line.effects)
        for target, appends, printed in self.outputs:
            from construct_evaluator.shell.interpret.files.writes import save_text

            # After a bare `exec`, everything that follows is printed there.
            text = hole("") if ran == ["exec"] else "".join(printed)
            save_text(line, target, self.state.cwd, text, appends, overwrites=not appends)
        if len(line.effects) > first_write:
            inside = line.effects[self.effects_before : first_write]
            call = next((effect.call for effect in inside if effect.kind == "run"), None)
            for effect in line.effects[first_write:]:
                effect.call = call
