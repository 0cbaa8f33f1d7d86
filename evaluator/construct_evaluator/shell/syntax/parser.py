"""Parses lists, pipelines, simple commands and redirections, as bash does."""

from __future__ import annotations

from construct_evaluator.shell.syntax.scanner import OPENERS, Scanner
from construct_evaluator.shell.syntax.tree import (
    DECLARERS,
    LimitError,
    Pipeline,
    Redirect,
    ShellError,
    Simple,
    bare,
    is_assignment,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.syntax.tree import Chain, Compound, Script, Word

_CLOSERS = frozenset(("}", "then", "elif", "else", "fi", "do", "done", "esac", "in", "]]"))
# Longest first, since the first that fits is taken.
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")


def parse(text: str, depth: int = 0) -> Script:
    """The tree of `text`. Raises `ShellError` if bash would refuse it, or past a limit."""
    parser = Parser(text, depth)
    script = parser.script()
    if parser.peek():
        raise parser.error()
    return script


def parse_start(text: str, depth: int) -> tuple[Script, bool]:
    """The commands before the first syntax error, and whether they are all. Raises `LimitError`."""
    script: Script = []
    try:
        parser = Parser(text, depth)
        parser.add_commands(script)
        return script, not parser.peek()
    except LimitError:
        raise
    except ShellError:
        return script, False


class Parser(Scanner):
    def script(self) -> Script:
        return self.add_commands([])

    def add_commands(self, script: Script) -> Script:
        """Commands up to whatever cannot start one, which is left for the caller to judge."""
        self.descend()
        while self.next_line() not in ("", ")", ";") and self.keyword() not in _CLOSERS:
            chain = self._chain()
            script.append(chain)
            separator = self.peek()
            if separator == "&":
                chain[0].background = True
            elif separator == "\n":
                continue
            elif separator != ";" or self.text.startswith((";;", ";&"), self.at):
                break
            self.at += 1
        self.depth -= 1
        return script

    def _chain(self) -> Chain:
        chain = [self._pipeline("")]
        while self.peek() and (joint := self.text[self.at : self.at + 2]) in ("&&", "||"):
            self.at += 2
            self.next_line()
            chain.append(self._pipeline(joint))
        return chain

    def _pipeline(self, joint: str) -> Pipeline:
        pipeline = Pipeline([], joint)
        while (prefix := self.keyword()) in ("!", "time"):
            start = self.at
            self.at += len(prefix)
            if self.peek() == "-" and prefix == "time" and not self.take("-p "):
                self.at = start  # With other options, the program of that name is meant.
                break
            pipeline.negated ^= prefix == "!"
            if self.peek() in ("", "\n", ";"):
                return pipeline
        pipeline.commands.append(self.command())
        while self.peek() == "|" and not self.text.startswith("||", self.at):
            self.at += 1
            self.take("&")
            self.next_line()
            pipeline.commands.append(self.command())
        return pipeline

    def command(self) -> Simple | Compound:
        keyword = self.keyword()
        if keyword in _CLOSERS or keyword == "!":
            raise self.error()
        if keyword not in OPENERS and not self.text.startswith("(", self.at):
            return self._simple()
        from construct_evaluator.shell.syntax.compounds import parse_compound

        command = parse_compound(self, keyword or "(")
        while self._redirect(command.redirects):
            pass
        return command

    def substitution(self, parts: Word, quoted: bool) -> bool:
        from construct_evaluator.shell.syntax.substitutions import read_substitution

        return read_substitution(self, parts, quoted)

    def _simple(self) -> Simple | Compound:
        command = Simple()
        while True:
            if self._redirect(command.redirects):
                continue
            word = self.word()
            if not word:
                break
            assigns = (not command.words or bare(command.words[0]) in DECLARERS) and is_assignment(word)
            if assigns and self.text[self.at - 1] == "=" and self.take("("):
                from construct_evaluator.shell.syntax.compounds import parse_array

                word.append(parse_array(self))
            (command.assignments if assigns and not command.words else command.words).append(word)
        if self.peek() == "(" and len(command.words) == 1 and not (command.assignments or command.redirects):
            from construct_evaluator.shell.syntax.compounds import parse_function

            return parse_function(self, bare(command.words[0]))
        if not (command.words or command.assignments or command.redirects):
            raise self.error()
        return command

    def _redirect(self, redirects: list[Redirect]) -> bool:
        character = self.peek()
        if character not in "<>&{0123456789":
            return False
        descriptor = self.keyword()
        is_named = character == "{" and descriptor[1:-1].isidentifier()  # As in `{log}>file`.
        if descriptor and not descriptor.isdigit() and not is_named:
            return False
        start = self.at + len(descriptor)
        ahead = self.text[start : start + 3]
        operator = next(filter(ahead.startswith, _REDIRECTS), "")
        if not operator or ahead[1:2] == "(" or (descriptor and operator[0] == "&"):
            return False
        self.at = start + len(operator)
        operator = self._zsh_spelling(operator)
        self.peek()
        start = self.at
        redirect = Redirect(descriptor, operator, self.required_word())
        if operator in ("<<", "<<-"):
            self.heredocs.append((redirect, self.text[start : self.at]))
        redirects.append(redirect)
        return True

    def _zsh_spelling(self, operator: str) -> str:
        """zsh also has `>>&`, and allows a `!` or `|` after an output operator, to force an overwrite."""
        if operator == ">>" and self.text.startswith("&", self.at):
            self.at += 1
            operator = "&>>"
        if operator in (">", ">>", ">&", "&>", "&>>") and self.text.startswith(("!", "|"), self.at):
            self.at += 1
        return operator
