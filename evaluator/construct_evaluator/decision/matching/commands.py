"""Matches a command pattern such as `git push --force` against a parsed command."""

from __future__ import annotations

from construct_evaluator.model.effects import readings
from construct_evaluator.model.globs import text_matches
from construct_evaluator.model.truth import Unknown, all_of, any_of, negate
from construct_evaluator.model.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.model.world import World

# With one of these, a program exits 0 without doing its work.
_ONLY_TELLS = ("--help", "--version", "--collect-only", "--co", "--dry-run", "--no-run", "--listTests")


def is_real_run(facts: Facts, world: World) -> bool:
    """Whether the command does its work, and in this project, so that its success can count as a pass."""
    folder = facts.get("cwd")
    elsewhere = isinstance(folder, str) and not below(world.root, world.real(folder))
    return not elsewhere and not any(option in _ONLY_TELLS for option in facts.get("options", ()))


def command_matches(patterns: Iterable[str], facts: Facts) -> Truth:
    """A pattern names the program, then its leading operands in order, and options in any order.

    A last word `$` means that no other operand may follow, and `!-k` that the option is absent.
    """
    ways = readings(facts)
    return any_of(_matches(pattern.split(), facts, *way) for pattern in patterns for way in ways)


def _matches(
    words: list[str],
    facts: Facts,
    program: str | Unknown,
    operands: Sequence[str | Unknown],
    maybe_values: Sequence[int],
) -> Truth:
    if not isinstance(program, Unknown) and not text_matches([words[0].rpartition("/")[2]], program):
        return False
    wanted, options = _sorted_words(words[1:], facts)
    if wanted[-1:] == ["$"]:
        wanted.pop()
        if len(operands) - len(maybe_values) > len(wanted):
            return False
    # A pattern for any program says nothing of what one program's short options mean.
    guesses = words[0] != "*"
    return all_of(
        [
            program if isinstance(program, Unknown) else True,
            _leads(wanted, operands, maybe_values),
            *(_as_wanted(option, facts, guesses) for option in options),
        ]
    )


def _as_wanted(option: str, facts: Facts, guesses: bool) -> Truth:
    found = has_option(option.removeprefix("!"), facts, guesses)
    return negate(found) if option[0] == "!" else found


def _sorted_words(words: list[str], facts: Facts) -> tuple[list[str], list[str]]:
    """A pattern's operands and options. In `-n prod`, `prod` is no operand if the command's `-n` holds it."""
    operands, options = [], []
    for before, word in zip(["", *words], words):
        if word.startswith(("-", "!-")):
            options.append(word)
        elif word != "$" and before.startswith("-") and _holds(before, word, facts):
            options.pop()
        else:
            operands.append(word)
    return operands, options


def _holds(option: str, value: str, facts: Facts) -> bool:
    pattern = [f"{option}={value}"]
    return any(isinstance(given, str) and text_matches(pattern, given) for given in facts.get("options", ()))


def has_option(option: str, facts: Facts, guesses: bool = True) -> Truth:
    """Whether the command has an option. A pattern's `-rf` also stands for `-r` with `-f`.

    With `guesses`, it is unknown if a short option that the table does not know may be this long one.
    """
    options = facts.get("options", ())
    known = [given for given in options if isinstance(given, str)]
    if any(text_matches([option], given) for given in known):
        return True
    if option[1:].isalpha() and all(f"-{letter}" in known for letter in option[1:]):
        return True
    name, equals, value = option.partition("=")
    short = name[1:3]
    may_be_short = (
        name.startswith("--") and not name.startswith("--no-") and short in facts.get("unspelt", ())
    )
    if guesses and may_be_short and (not equals or _holds(short, value, facts)):
        return Unknown(f"whether `{short}` is `{name}`, which the `commands` table does not say")
    return next((given for given in options if isinstance(given, Unknown)), False)


def _leads(wanted: list[str], operands: Sequence[str | Unknown], skippable: Sequence[int]) -> Truth:
    """Whether `wanted` are the first operands, leaving out any that may be an option's value."""
    reached: list[Truth] = [True, *[False] * len(wanted)]
    for index, operand in enumerate(operands):
        if reached[-1] is True or all(state is False for state in reached[:-1]):
            break
        before = reached
        reached = before[:] if index in skippable else [*[False] * len(wanted), before[-1]]
        for count, word in enumerate(wanted):
            equal = operand if isinstance(operand, Unknown) else text_matches([word], operand)
            reached[count + 1] = any_of([reached[count + 1], all_of([before[count], equal])])
    return reached[-1]
