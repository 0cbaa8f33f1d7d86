"""Sorts a command's words into subcommands, options and operands, by its entry in the `commands` table."""

from __future__ import annotations

from construct_evaluator.shell.commands.entries import SPELLINGS, find_entry, known_options, listed_options
from construct_evaluator.shell.interpret.unknown_text import MARK, OUTPUT, VARIABLE, known, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.shell.commands.entries import Entry

UNLISTED: Entry = {"opaque": True}
# The entry that holds what most programs have in common.
ANY_PROGRAM = "*"
# These roles of an option give no effect by themselves.
OPTION_ONLY_ROLES = ("flag", "optional", "value", "pair", "cwd", "backup")
# Whatever follows an operand of these roles belongs to it, options included.
_TAKES_THE_REST = ("command", "program", "script...")
_DEEPEST_SUBCOMMAND = 3


def program_name(word: str) -> str:
    """The base name, without `.exe` or the `@version` that package runners accept."""
    name = word.rstrip("/").rpartition("/")[2].removesuffix(".exe")
    return name.partition("@")[0] or name


class Arguments:
    """`options` holds each option's spellings, role and value. `operands` leaves out the subcommands."""

    def __init__(self, table: Mapping[str, Any], words: list[str]) -> None:
        self.words = words
        self.program = program_name(words[0])
        self.subcommands: list[str] = []
        self.options: list[tuple[list[str], str, str | None]] = []
        self.operands: list[str] = []
        # The operands that may really be the value of an unlisted option, counting the subcommands.
        self.maybe_values: list[int] = []
        # What may be the value of an unlisted option: the next word, or the rest of `-xVALUE`.
        self.guessed_values: list[tuple[str, str]] = []
        # The words after an option such as python's `-m`.
        self.launched: list[str] = []
        # Where `--` stood among the operands, and where the last subcommand's own options start.
        self.dashes_at: int | None = None
        self.own_options_at = 0
        name = self.program.lower()
        names = [self.program, name, name.rstrip("0123456789."), name.partition(".")[0] + ".*"]
        self.entry, self._lineage = find_entry(table, names) or (UNLISTED, [])
        self._listed = listed_options(self.entry) if len(words) > 1 else {}
        self._like = self._lineage[-1] if self._lineage and "-" in name else ""
        self._spellings = find_entry(table, [SPELLINGS + name for name in (name, *self._lineage)])
        # The listed options with the other spellings added, and the leading words that those are for.
        self._known = self._listed
        self._known_for: list[str] | None = None
        self._at = 1
        self._table = table
        self._read()
        for variant in self.entry.get("when", ()):
            if self.has(*variant["has"]):
                self.entry = {**self.entry, **variant}

    def has(self, *wanted: str) -> bool:
        """Whether the last subcommand is given any of these, in any spelling. `-o=x` also tests the value."""
        return any(
            name in wanted or (value is not None and f"{name}={value}" in wanted)
            for spellings, _, value in self.options[self.own_options_at :]
            for name in spellings
        )

    def option_names(self) -> list[str]:
        """The first spelling of each option that is given to the last subcommand."""
        return [spellings[0] for spellings, _, _ in self.options[self.own_options_at :]]

    def operand(self, index: int) -> str:
        """Empty if there are too few."""
        return self.operands[index] if index < len(self.operands) else ""

    def knows(self, option: str) -> bool:
        return option in self._listed

    def spellings_of(self, option: str) -> list[str]:
        """Empty for an option of which nothing is known."""
        return self._known.get(option, ([], ""))[0]

    def possible_options(self) -> list[str]:
        """The operands that are wholly unknown, and so may turn out to be options."""
        unknown = (MARK + VARIABLE, MARK + OUTPUT)
        return [
            word for word in self.operands[: self.dashes_at] if word.startswith(unknown) and word[-1] == MARK
        ]

    def values(self, name: str) -> list[str]:
        own = self.options[self.own_options_at :]
        return [value for spellings, _, value in own if name in spellings and value is not None]

    def value(self, name: str, default: str = "") -> str:
        return [default, *self.values(name)][-1]

    def _read(self) -> None:
        words = self.words
        after_unlisted = False
        while self._at < len(words):
            word = words[self._at]
            self._at += 1
            if word == "--" and self.dashes_at is None:
                self.dashes_at = len(self.operands)
            elif word[:1] == "-" and word != "-" and self.dashes_at is None:
                self._learn_spellings()
                after_unlisted = self._option(word)
                continue
            elif word in self.entry.get("runs", ()) and not self.operands:
                self.launched = words[self._at - 1 :]
                return
            elif not self._subcommand(word):
                if after_unlisted:
                    self.maybe_values.append(len(self.subcommands) + len(self.operands))
                    self.guessed_values += [(name, word) for name in self.options[-1][0]]
                roles = self.entry.get("operands", ())
                if len(self.operands) < len(roles) and roles[len(self.operands)] in _TAKES_THE_REST:
                    self.operands += words[self._at - 1 :]
                    return
                self.operands.append(word)
            after_unlisted = False

    def _subcommand(self, word: str) -> bool:
        if not self.entry.get("subcommands") or len(self.operands) > len(self.maybe_values):
            return False
        found = find_entry(self._table, [f"{name} {word}" for name in self._lineage])
        if found:
            self.entry, self._lineage = found
            self._listed = listed_options(self.entry)
            self.subcommands.append(word)
            self.operands, self.maybe_values = [], []
            self.own_options_at = len(self.options)
        return bool(found)

    def _learn_spellings(self) -> None:
        """Add the spellings that hold under the subcommands so far. The entry's own roles stand."""
        if not self._spellings:
            self._known = self._listed
            return
        words = enumerate([*self.subcommands, *self.operands[:_DEEPEST_SUBCOMMAND]])
        leading = [word for at, word in words if at not in self.maybe_values][:_DEEPEST_SUBCOMMAND]
        if leading == self._known_for:
            return
        self._known = known_options(
            self._table, self._spellings, leading, self._listed, len(self.subcommands)
        )
        self._known_for = leading

    def _option(self, word: str) -> bool:
        """Read one word of options. True if the next word may be the value of an unlisted one."""
        name, equals, value = word.partition("=")
        if word[1] == "-" or (name in self._known and len(name) > 2) or not self.entry.get("clusters", True):
            return self._add(self._unabbreviated(name), value if equals else None)
        if not self._known and len(word) > 2:
            # Nothing says whether `-name` is one option or four, so it counts as both.
            self._add(name, value if equals else None)
            if equals or not name[1:].isalnum():
                self.guessed_values.append((word[:2], word[2:].removeprefix("=")))
                return not equals
        if word[2:] and word[:2] not in self._known:
            self.guessed_values.append((word[:2], word[2:].removeprefix("=")))
        unlisted = False
        for index, letter in enumerate(word[1:64], 2):
            if letter == MARK:
                break
            if self._known.get("-" + letter, ([], "flag"))[1] != "flag":
                return self._add("-" + letter, word[index:] or None)
            unlisted = self._add("-" + letter, None)
        return unlisted

    def _unabbreviated(self, name: str) -> str:
        if name in self._known or len(name) < 3 or name[1] != "-":
            return name
        candidates = [full for full in self._listed if full.startswith(name)]
        shortest = min(candidates, key=len, default=name)
        others = {self._listed[full][0][0] for full in candidates if not full.startswith(shortest + "-")}
        return shortest if len(others) == 1 else name

    def _add(self, name: str, value: str | None) -> bool:
        spellings, role = self._known.get(name, ([name], "flag"))
        if len(name) > 2 and not self.entry.get("clusters", True):
            # Where `-abc` is one option, as in Go's programs, one dash and two are the same.
            other = name[1:] if name[1] == "-" else "-" + name
            if name not in self._known and other in self._known:
                name, other = other, name
                spellings, role = self._known[name]
            spellings = spellings if other in spellings else [*spellings, other]
        following = self.words[self._at : self._at + 2]
        if role == "command":
            rest, self._at = self.words[self._at :], len(self.words)
            self.launched = rest if value is None else [value, *rest]
        elif value is None and following and self._takes_next(role, following[0]):
            value = following[0]
            self._at += 2 if role == "pair" else 1
        self.options.append((spellings, role, value))
        return value is None and name not in self._known

    def _takes_next(self, role: str, word: str) -> bool:
        if role == "backup":  # BSD sed gives the suffix as a word of its own.
            return not word or word in self._table.get("shared/backup-suffixes", {}).get("words", ())
        return role not in ("flag", "optional")

    def facts(self) -> Facts:
        """The facts of the run that rules and command patterns see."""
        options: list[Any] = []
        for spellings, _, value in self.options:
            options += spellings
            if value is not None:
                options += [f"{name}={shown(value)}" for name in spellings]
        options += [f"{name}={shown(value)}" for name, value in self.guessed_values]
        options += map(known, self.possible_options())
        program = known(self.program)
        facts: Facts = {
            "command": shown(" ".join(self.words)),
            "program": program,
            "words": [program, *map(known, self.words[1:])],
            "operands": [*self.subcommands, *map(known, self.operands + self.launched)],
            "options": options,
            "maybe_values": self.maybe_values,
        }
        if synonyms := self._synonyms(facts["operands"]):
            facts["synonyms"] = synonyms
        if (self._spellings or self.entry.get("opaque")) and (unspelt := self._unspelt()):
            facts["unspelt"] = unspelt
        return facts

    def _unspelt(self) -> list[str]:
        """The short options that stand alone, and for which no long spelling is known."""
        unknown = [
            names[0] for names, _, _ in self.options[self.own_options_at :] if names[0] not in self._known
        ]
        return [name for name in unknown if len(name) == 2 and name in self.words]

    def _synonyms(self, operands: list[Any]) -> list[list[Any]]:
        """The other ways to say the command, as `npm install` is one for `npm i`."""
        groups = self._spellings[0].get("words", ()) if self._spellings else ()
        has_other_name = self._like or (self.program[-1:].isdigit() and "." in self.program)
        if not (
            groups or has_other_name or any(word[:2] == "./" or word[-1:] == "/" for word in self.operands)
        ):
            return []
        from construct_evaluator.shell.commands.synonyms import synonyms

        return synonyms(self.program, operands, self.maybe_values, groups, self._like)
