"""A command's words as the `services` table speaks of them: terms, operands, options and phrases.

Little is known of most tools' options, so the word after an option may be its value or an operand.
"""

from __future__ import annotations

from construct_evaluator.model.globs import name_matches
from construct_evaluator.shell.commands.services.cues import ANY_TOOL, SERVICE, tool_of
from construct_evaluator.shell.interpret.unknown_text import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from construct_evaluator.shell.commands.calls import Call

    Entry = dict[str, Any]

# Longer words are text, and a command's meaning is settled before this many.
_LONGEST_WORD = 2000
_MOST_WORDS = 200
_LONGEST_TERM = 19
_SWITCHED_OFF = ("false", "none", "no", "0")


def terms(word: str) -> list[str]:
    """The lower-case parts of `delete-db`, `db:drop`, `purge_queue` or `deleteTopic`."""
    spaced = []
    for before, letter, after in zip(" " + word, word[:_LONGEST_WORD], word[1:] + " "):
        if letter.isupper() and (before.islower() or (before.isupper() and after.islower())):
            spaced.append(" ")
        spaced.append(letter if letter.isalnum() else " ")
    return "".join(spaced).lower().split()


def is_plain(word: str) -> bool:
    """Whether a word could be a subcommand, as no path, address or sentence can."""
    return word.replace("-", "").replace("_", "").replace(":", "").isalnum()


def long_runs(word: str) -> list[str]:
    """The runs of letters and digits that are long enough to be a token."""
    runs = "".join(letter if letter.isalnum() else " " for letter in word).split()
    return [run for run in runs if len(run) > _LONGEST_TERM]


def fits(alternatives: str, word: str) -> bool:
    return any(name_matches(glob, word) for glob in alternatives.split("|"))


def is_secret_name(name: str, known: Entry) -> bool:
    """`known` is the table's entry for credentials."""
    parts = terms(name)
    if not parts or not set(known["not_names"]).isdisjoint(parts[-3:-1]):
        return False
    return parts[-1].endswith(tuple(known["endings"])) or "_".join(parts).endswith(tuple(known["names"]))


class Wording:
    """`doubtful` has the option before each operand that may be that option's value."""

    def __init__(self, call: Call) -> None:
        tool = tool_of(call)
        self.call = call
        self.is_listed = tool is not None
        self.tool: Entry = tool or {}
        self.shape = self.entry(ANY_TOOL)
        words = [shown(word)[:_LONGEST_WORD] for word in call.words[1:_MOST_WORDS]]
        self.options: list[tuple[str, str]] = []
        option_before = {}
        for word, following in zip(words, [*words[1:], ""]):
            if word[:1] == "-" and word.strip("-"):
                name, equals, value = word.partition("=")
                if not equals and following[:1] != "-":
                    value, option_before[following] = following, name
                if not equals or value.lower() not in _SWITCHED_OFF:
                    self.options.append((name, value))
        operands = [*call.subcommands, *call.operands][:_MOST_WORDS]
        self.operands = [shown(word)[:_LONGEST_WORD] for word in operands]
        self.doubtful = {
            at: option_before.get(word, "")
            for at, word in enumerate(self.operands)
            if at in call.maybe_values and option_before.get(word) not in self.shape["flags"]
        }
        self.end = self._end_of_command()

    def entry(self, name: str) -> Entry:
        return self.call.line.table.get(SERVICE + name) or {}

    def _end_of_command(self) -> int:
        """The place of the first harmless verb, after which all is names."""
        harmless, first = self.shape["harmless_verbs"], True
        for at, word in enumerate(self.operands):
            if at in self.doubtful and not (first and word in harmless):
                continue
            is_group = first and any(name_matches(glob, word) for glob in self.tool.get("groups", ()))
            if word.lower().partition(":")[0] in harmless and not is_group:
                return at
            first = False
        return len(self.operands)

    def best(self, phrases: Iterable[str]) -> tuple[int, int]:
        """Of the longest phrase that fits: how many words it has, and how many operands it reaches over."""
        found = [(len(phrase.split()) + 1, self._reach(phrase.split())) for phrase in phrases]
        return max((one for one in found if one[1] >= 0), default=(0, 0))

    def says(self, phrases: Iterable[str]) -> bool:
        return self.best(phrases)[0] > 0

    def _reach(self, phrase: list[str]) -> int:
        """The place after the phrase's last operand, or -1 if it does not fit."""
        if not all(self._has_option(word) for word in phrase if word[0] == "-"):
            return -1
        wanted = [word for word in phrase if word[0] != "-" and word != "^"]
        for start in range(1 if phrase[:1] == ["^"] else self.end + 1):
            if (reach := self._follow(wanted, start)) >= 0:
                return reach
        return -1

    def _follow(self, wanted: list[str], at: int) -> int:
        for word in wanted:
            while at in self.doubtful and not self._fits_operand(word, self.operands[at]):
                at += 1
            if word == "$":
                return at if at == len(self.operands) else -1
            if at == len(self.operands) or not self._fits_operand(word, self.operands[at]):
                return -1
            at += 1
        return at

    def _fits_operand(self, wanted: str, operand: str) -> bool:
        if wanted == "SECRET":
            return is_secret_name(operand, self.entry("shape/credentials"))
        return fits(wanted, operand.lower())

    def _has_option(self, wanted: str) -> bool:
        names, equals, values = wanted.partition("=")
        for name, value in self.options:
            spellings = [(name, value)]
            if name[1] != "-" and len(name) > 2:  # It may be `-fv`, or `-oyaml`.
                spellings += [
                    ("-" + letter, value) for letter in name[1:] if name[1:].isalpha() and not equals
                ]
                spellings.append((name[:2], f"{name[2:]}={value}" if "path" in name else name[2:]))
            if any(
                fits(names, one.lower()) and (not equals or fits(values, its.lower()))
                for one, its in spellings
            ):
                return True
        return False

    def names(self, start: int) -> list[str]:
        """What the command acts on: its operands from `start` on, and what its options name."""
        naming = "|".join(self.shape["naming_options"])
        operands = [word for at, word in enumerate(self.operands) if at >= start and at not in self.doubtful]
        known = [(names[-1], shown(value)) for names, _, value in self.call.options if value]
        values = [value for name, value in self.options + known if value and fits(naming, name.lower())]
        return list(dict.fromkeys(operands + values))
