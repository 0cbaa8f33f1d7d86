"""Reads a sed script, or Perl's `s///`, into commands."""

from __future__ import annotations

_TAKE_THE_LINE = "aicrRwWe#"


class Command:
    """An address is a number, `$`, `+N`, or `/` and an expression. `texts` are the command's arguments."""

    __slots__ = ("addresses", "letter", "negated", "texts")

    def __init__(self, addresses: list[str], negated: bool, letter: str, texts: list[str]) -> None:
        self.addresses = addresses
        self.negated = negated
        self.letter = letter
        self.texts = texts


def commands_of(script: str) -> list[Command]:
    reader = _Reader(script)
    commands = []
    while reader.span(" \t\n;") or reader.at < len(script):
        if reader.at < len(script):
            commands.append(reader.command())
    return commands


class _Reader:
    def __init__(self, script: str) -> None:
        self.script = script
        self.at = 0

    def _next(self) -> str:
        self.at += 1
        return self.script[self.at - 1 : self.at]

    def span(self, allowed: str) -> str:
        start = self.at
        while self.at < len(self.script) and self.script[self.at] in allowed:
            self.at += 1
        return self.script[start : self.at]

    def _until(self, closer: str) -> str:
        """The text up to a `closer` that no backslash escapes."""
        start = self.at
        while (character := self._next()) not in (closer, ""):
            self.at += character == "\\"
        return self.script[start : self.at - 1]

    def _address(self) -> str:
        if self.script.startswith("/", self.at):
            return self._next() + self._until("/")
        return self.span("0123456789$+~")

    def command(self) -> Command:
        addresses = [self._address()]
        if self.span(","):
            addresses.append(self._address())
        negated = "!" in self.span(" !")
        letter, texts = self._next(), []
        if letter in ("s", "y"):
            closer = self._next()
            texts = [self._until(closer), self._until(closer), self.span("gpiIemMx0123456789")]
            if self.span("w"):
                texts.append(self._until("\n").strip())
        elif letter in _TAKE_THE_LINE:
            texts = [self._until("\n").lstrip(" ")]
        elif letter in "btT:":
            self.span(" ")
            self.span("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
        return Command(list(filter(None, addresses)), negated, letter, texts)
