"""Works out what a simple edit in place leaves in a file. It loads `re`, so only some files get it."""

from __future__ import annotations

import re

from construct_evaluator.shell.sed import Command, commands_of

# Python's matcher backtracks where sed's does not, so only what is sure to be quick is tried.
_MOST_REPEATS = 4
_LONGEST_LINE = 400
_MOST_WORK = 200_000
_CLASSES = {"space": r"\s", "blank": r" \t", "digit": "0-9", "alpha": "A-Za-z", "alnum": "A-Za-z0-9"}
_ESCAPES = {"n": "\n", "t": "\t"}


class _NotSimple(Exception):
    pass


def edited(text: str, dialect: str, script: str, quiet: bool = False) -> str | None:
    """None where the script is not simple. `dialect` is that of its expressions: basic, extended or perl.

    `quiet` is sed's `-n`.
    """
    commands = commands_of(script)
    lines = text.removesuffix("\n").split("\n") if text else []
    if len(commands) * len(lines) > _MOST_WORK:
        return None
    editor = _Editor(commands, dialect, len(lines), quiet)
    try:
        result = [new for number, line in enumerate(lines, 1) for new in editor.edit(line, number)]
    except (_NotSimple, re.error, IndexError, OverflowError):
        return None
    return "\n".join(result) + "\n" * (bool(result) and text.endswith("\n"))


class _Editor:
    def __init__(self, commands: list[Command], dialect: str, length: int, quiet: bool) -> None:
        self.commands = commands
        self.dialect = dialect
        self.length = length
        self.quiet = quiet
        self.open_ranges: set[Command] = set()
        self.patterns: dict[tuple[str, bool], re.Pattern[str]] = {}

    def edit(self, line: str, number: int) -> list[str]:
        before: list[str] = []
        after: list[str] = []
        skipping = 0
        for command in self.commands:
            letter = command.letter
            if letter not in ("s" if self.dialect == "perl" else "sdaicp{}"):
                raise _NotSimple
            if skipping or letter == "}" or self._selects(command, line, number) == command.negated:
                skipping = max(skipping + (letter == "{") - (letter == "}"), 0)
            elif letter == "s":
                expression, replacement, flags = command.texts[:3]
                line, count = self._substituted(line, expression, replacement, flags.replace("p", ""))
                before += [line] * (count > 0 and "p" in flags)
            elif letter == "p":
                before.append(line)
            elif letter in "ai" or (letter == "c" and command not in self.open_ranges):
                added = command.texts[0].removeprefix("\\").removeprefix("\n")
                (after if letter == "a" else before).append(re.sub(r"(?s)\\(.)", _unescaped, added))
                if letter == "c":
                    return before + after
            elif letter != "{":
                return before + after
        return before + [line] * (not self.quiet) + after

    def _selects(self, command: Command, line: str, number: int) -> bool:
        if not command.addresses:
            return True
        first, last = command.addresses[0], command.addresses[-1]
        if command in self.open_ranges:
            if self._is_at(last, line, number):
                self.open_ranges.remove(command)
            return True
        starts = self._is_at(first, line, number)
        if starts and command.addresses[1:] and not (last.isdecimal() and int(last[:9]) <= number):
            self.open_ranges.add(command)
        return starts

    def _is_at(self, address: str, line: str, number: int) -> bool:
        if address[0] == "/":
            return self._pattern(address[1:], line).search(line) is not None
        if address == "0" or not (address == "$" or address.isdecimal()):
            raise _NotSimple
        return number == (self.length if address == "$" else int(address[:9]))

    def _pattern(self, expression: str, line: str, ignore_case: bool = False) -> re.Pattern[str]:
        key = (expression, ignore_case)
        if key not in self.patterns:
            source = re.sub(
                r"(?s)\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]?|[(){}+?|]", self._translated, expression
            )
            repeats = len(re.findall(r"[*+{?]", source))
            if not source or repeats > _MOST_REPEATS or re.search(r"\)[*+{]", source):
                raise _NotSimple
            self.patterns[key] = re.compile(source, re.IGNORECASE * ignore_case)
        if len(line) > _LONGEST_LINE and not set(expression).isdisjoint("*+{"):
            # The plain text that a match must start with is mostly not there.
            start = re.split(r".[*?{]|[\\.\[(^$+]", self.patterns[key].pattern)[0]
            if ignore_case or "|" in expression or start in line:
                raise _NotSimple
        return self.patterns[key]

    def _translated(self, match: re.Match[str]) -> str:
        token = match[0]
        if token[0] == "[":
            inside = re.sub(r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], r"\p"), token[1:])
            return "[" + re.sub(r"[\[&~|]|(?<=-)-", r"\\\g<0>", inside)
        if token in (r"\<", r"\>") and self.dialect != "perl":
            return r"\b"
        if self.dialect == "basic" and token[-1] in "(){}+?|":
            return token[1:] or "\\" + token
        return token

    def _substituted(self, line: str, expression: str, replacement: str, flags: str) -> tuple[str, int]:
        perl = self.dialect == "perl"
        if flags.strip("giI") or re.search(r"\\[ULEul]" + r"|[$@][a-zA-Z_{]" * perl, replacement):
            raise _NotSimple

        def replace(found: re.Match[str]) -> str:
            def piece(part: re.Match[str]) -> str:
                if part[0] in ("&", "$&"):
                    return found[0]
                return (found[int(part[0][1])] or "") if part[0][1] in "0123456789" else _unescaped(part)

            return re.sub(r"(?s)\\(.)|" + (r"\$[0-9&]" if perl else "&"), piece, replacement)

        result, count = self._pattern(expression, line, "i" in flags.lower()).subn(
            replace, line, count="g" not in flags
        )
        if len(result) > _MOST_WORK:
            raise _NotSimple
        return result, count


def _unescaped(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[1], match[1])
