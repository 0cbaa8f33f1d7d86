"""The other ways to say a command, so that a pattern holds for each of them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from construct_evaluator.model.facts import Text


def synonyms(
    program: str, operands: list[Text], maybe_values: list[int], groups: Sequence[str], like: str
) -> list[list[Any]]:
    """Each in the form that `effects.readings` gives.

    `groups` are the `words` of the program's spellings, and `like` names the entry that its own is like.
    """
    typed = [program, operands, maybe_values]
    found = [typed]
    plain = [_plain_path(word) if isinstance(word, str) else word for word in operands]
    found.append([program, plain, maybe_values])
    name, dot, version = program.partition(".")
    if dot and version.isdigit():  # `python3.12` is a `python3`.
        found.append([name, plain, maybe_values])
    # `docker-compose up` is a `docker compose up`. A rule may forbid the old name alone, so not the reverse.
    base, *subcommands = like.split() or [program]
    if subcommands and program == "-".join([base, *subcommands]):
        found.append([base, [*subcommands, *plain], [at + len(subcommands) for at in maybe_values]])
    # The first operands may be the values of options, so the subcommand may come after them.
    start = 0
    while True:
        for count, words in _other_subcommands(plain[start:], groups):
            moved = [at - start - count + len(words) for at in maybe_values if at >= start + count]
            found.append([program, [*words, *plain[start + count :]], moved])
        if start not in maybe_values:
            break
        start += 1
    return [one for at, one in enumerate(found) if one not in found[:at]][1:]


def _plain_path(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or word


def _other_subcommands(operands: list[Text], groups: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """How many leading operands may be replaced, and by what.

    A group is `install | i | add`. One that ends in `|`, as `run |` does, may be left out in front of any
    word that starts no group.
    """
    choices = [[choice.split() for choice in group.split("|")] for group in groups]
    own = [choice[0] for group in choices for choice in group if choice]
    for group in choices:
        for typed in group:
            following = operands[len(typed) : len(typed) + 1]
            is_script = bool(following) and following[0] not in own
            if operands[: len(typed)] == typed and (typed or is_script):
                yield from ((len(typed), other) for other in group if other != typed and (other or is_script))
