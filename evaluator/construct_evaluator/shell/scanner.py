"""Reads shell words: quoting, parameters and substitutions.

Runs of ordinary characters are skipped with `bytes.find` on a mask of the text, so time is linear
and a long string costs little.
"""

from __future__ import annotations

from construct_evaluator.shell.syntax import (
    MAX_WORDS,
    Arithmetic,
    LimitError,
    Parameter,
    ShellError,
    Substitution,
    Text,
    check_depth,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.syntax import Command, Redirect, Script, Word

SEPARATORS = " \t\n;&|<>()"
_STARTS_NAME = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def _marking(characters: str) -> bytes:
    table = bytearray(256)
    for character in characters:
        table[ord(character)] = 1
    return bytes(table)


_ENDS_BARE = _marking(SEPARATORS + "\\'\"$`")
_ENDS_QUOTED = _marking('\\"$`')
_ENDS_HEREDOC = _marking("\\$`")
_ENDS_NAME = _marking("".join(_STARTS_NAME) + "0123456789").translate(b"\1" + bytes(255))


class Scanner:
    """Words may hold commands, which a subclass reads."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.words_read = 0
        self.extended_globs = "extglob" in text
        # The heredocs whose bodies start on the next line.
        self.heredocs: list[Redirect] = []
        self._substitutions = 0
        # One byte per character, and a final mark so that every search ends.
        self._narrow = text.encode("ascii", "replace") + b"$"
        self._bare = self._narrow.translate(_ENDS_BARE)
        self._masks: dict[bytes, bytes] = {}

    def script(self) -> Script:
        raise NotImplementedError

    def command(self) -> Command:
        raise NotImplementedError

    def _mask(self, ends: bytes) -> bytes:
        if ends not in self._masks:
            self._masks[ends] = self._narrow.translate(ends)
        return self._masks[ends]

    def error(self, problem: str = "") -> ShellError:
        found = self.text[self.at : self.at + 1].strip()
        if not problem:
            problem = f"unexpected `{self.keyword() or found}`" if found else "the command is incomplete"
        line = self.text.count("\n", 0, self.at) + 1
        return ShellError(f"{problem} on line {line}")

    def descend(self) -> None:
        self.depth += 1
        check_depth(self.depth)

    def peek(self) -> str:
        """Skip blanks and a comment. The next character, or nothing at the end."""
        text = self.text
        while True:
            character = text[self.at : self.at + 1]
            if character in (" ", "\t"):
                self.at += 1
            elif character == "\\" and text.startswith("\n", self.at + 1):
                self.at += 2
            elif character == "#":
                end = text.find("\n", self.at)
                self.at = len(text) if end < 0 else end
            else:
                return character

    def next_line(self) -> str:
        """Like `peek`, but goes past line ends and the heredocs that follow them."""
        while (character := self.peek()) == "\n":
            self.at += 1
            while self.heredocs:
                from construct_evaluator.shell.heredocs import read_body

                self.at = read_body(self.heredocs.pop(0), self.text, self.at, self._substitutions > 0)
        return character

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def keyword(self) -> str:
        """The next word if it is short and has no quoting, as reserved words are. It is not consumed."""
        end = self._bare.find(1, self.at, self.at + 24)
        return self.text[self.at : end] if end > 0 and self.text[end : end + 1] in SEPARATORS else ""

    def word(self) -> Word:
        """The word at the cursor; empty if there is none."""
        self.words_read += 1
        if self.words_read > MAX_WORDS:
            raise LimitError(f"it has more than {MAX_WORDS:,} words")
        text = self.text
        parts: Word = []
        while True:
            end = self._bare.find(1, self.at)
            if end > self.at:
                parts.append(Text(text[self.at : end], False))
                self.at = end
            character = text[end : end + 1]
            if character not in SEPARATORS:
                self.special(parts, False)
            elif character in ("<", ">") and text.startswith("(", end + 1):
                self.at += 2
                parts.append(Substitution(character, self._parenthesised(), True))
            elif character != "(" or not parts or not self._glob_group(parts):
                return parts

    def required_word(self) -> Word:
        self.peek()
        word = self.word()
        if not word:
            raise self.error()
        return word

    def _parenthesised(self) -> Script:
        """The commands up to and including the next `)`."""
        outer, self.heredocs = self.heredocs, []
        self._substitutions += 1
        script = self.script()
        if not self.take(")"):
            raise self.error("" if self.peek() else "a `(` is not closed")
        self._substitutions -= 1
        self.heredocs = outer + self.heredocs
        return script

    def _glob_group(self, parts: Word) -> bool:
        """Read the `(…)` of an extended glob or of a zsh glob qualifier, as the wider glob without it."""
        last = parts[-1]
        if not isinstance(last, Text) or last.quoted:
            return False
        if self.extended_globs and last.text[-1] in "?*+@!":
            self.at += 1
            parts[-1] = Text(last.text[:-1] + "*", False)
            parts.extend(part for part in self.enclosed("(") if not isinstance(part, Text))
            return True
        end = self.text.find(")", self.at, self.at + 24)
        qualifiers = self.text[self.at + 1 : max(end, 0)]
        # `e` and `+` run code, so they stay unparsed.
        if "*" in last.text and qualifiers and not qualifiers.strip("./@^-,[]0123456789DLNOacmnohdw"):
            self.at = end + 1
            return True
        return False

    def special(self, parts: Word, quoted: bool) -> None:
        """Read the escape, quotation or expansion at the cursor."""
        character = self.text[self.at]
        self.at += 1
        if character == "$":
            self._dollar(parts, quoted)
        elif character == '"':
            self.interpolated(parts, '"')
        elif character == "'":
            end = self.text.find("'", self.at)
            if end < 0:
                raise self.error("a `'` is not closed")
            parts.append(Text(self.text[self.at : end], True))
            self.at = end + 1
        elif character == "`":
            body = self._escaped_until("`").replace("\\\\", "\1")
            for escaped in '$`"' if quoted else "$`":
                body = body.replace("\\" + escaped, escaped)
            parts.append(Substitution("$", body.replace("\1", "\\"), quoted))
        else:
            escaped = self.text[self.at : self.at + 1]
            self.at += len(escaped)
            if escaped != "\n":
                parts.append(Text(escaped or "\\", True))

    def interpolated(self, parts: Word, closer: str) -> None:
        """Read double-quoted text up to `closer`, or a heredoc's body when there is none."""
        text, ends = self.text, self._mask(_ENDS_QUOTED if closer else _ENDS_HEREDOC)
        start = len(parts)
        while True:
            end = ends.find(1, self.at)
            if end > self.at:
                parts.append(Text(text[self.at : end], True))
            character = text[end : end + 1]
            self.at = end
            if character == "$":
                self.at += 1
                self._dollar(parts, True)
            elif character == closer:
                self.at += len(closer)
                break
            elif not character:
                raise self.error('a `"` is not closed')
            elif character == "\\" and text[end + 1 : end + 2] not in "$`\\\n" + closer:
                parts.append(Text(character, True))
                self.at += 1
            else:
                self.special(parts, True)
        if len(parts) == start:
            parts.append(Text("", True))

    def _escaped_until(self, closer: str) -> str:
        from construct_evaluator.shell.escapes import is_escaped

        start = end = self.at
        while True:
            end = self.text.find(closer, end)
            if end < 0:
                raise self.error(f"a {closer} is not closed")
            if not is_escaped(self.text, end, start):
                self.at = end + 1
                return self.text[start:end]
            end += 1

    def _dollar(self, parts: Word, quoted: bool) -> None:
        character = self.text[self.at : self.at + 1]
        if character in _STARTS_NAME:
            parts.append(Parameter(self._identifier(), [], quoted))
        elif character == "(":
            self.at += 1
            sum_ = self.arithmetic()
            parts.append(
                Substitution("$", self._parenthesised(), quoted) if sum_ is None else Arithmetic(sum_)
            )
        elif character == "{":
            self.at += 1
            prefix = "#" if self.take("#") else "!" if self.take("!") else ""
            name = prefix + self._name(braced=True)
            parts.append(Parameter(name, self.enclosed("{", quoted), quoted))
        elif character == "[":
            self.at += 1
            parts.append(Arithmetic(self.enclosed("[")))
        elif character == "'" and not quoted:
            from construct_evaluator.shell.escapes import unescape

            self.at += 1
            parts.append(Text(unescape(self._escaped_until("'")), True))
        elif character != '"' or quoted:
            name = self._name(braced=False)
            parts.append(Parameter(name, [], quoted) if name else Text("$", True))

    def _name(self, braced: bool) -> str:
        first = self.text[self.at : self.at + 1]
        if first and (first in "@*#?-$!" or (first.isdecimal() and not braced)):
            self.at += 1
            return first
        return self._identifier()

    def _identifier(self) -> str:
        start = self.at
        self.at = self._mask(_ENDS_NAME).find(1, start)
        return self.text[start : self.at]

    def arithmetic(self) -> Word | None:
        """After one `(`: the expression of `((…))`, or None if these are nested subshells."""
        if not self.text.startswith("(", self.at):
            return None
        # Deciding by a count, not by trying both readings, keeps nesting from costing exponential time.
        open_ = 0
        for position in range(self.at, len(self.text)):
            character = self.text[position]
            open_ += (character == "(") - (character == ")")
            check_depth(open_)
            if not open_:
                if not self.text.startswith(")", position + 1):
                    return None
                break
        self.at += 1
        word = self.enclosed("(")
        if not self.take(")"):
            raise self.error()
        return word

    def enclosed(self, opener: str, quoted: bool = False) -> Word:
        """The parts up to the bracket that closes `opener`, which has been read."""
        self.descend()
        text, closer = self.text, _CLOSERS[opener]
        parts: Word = []
        start, open_ = self.at, 1
        while open_:
            character = text[self.at : self.at + 1]
            if not character:
                raise self.error(f"a `{opener}` is not closed")
            if character in "\\'\"$`":
                if self.at > start:
                    parts.append(Text(text[start : self.at], False))
                self.special(parts, quoted)
                start = self.at
            else:
                open_ += (character == opener and opener != "{") - (character == closer)
                self.at += 1
        if self.at - 1 > start:
            parts.append(Text(text[start : self.at - 1], False))
        self.depth -= 1
        return parts
