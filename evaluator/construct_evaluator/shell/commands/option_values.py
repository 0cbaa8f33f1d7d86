"""The values that a command gives to an option, wherever their text comes from."""

from __future__ import annotations

from construct_evaluator.shell.interpret.files.writes import text_at, with_file_text
from construct_evaluator.shell.interpret.unknown_text import hole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.shell.commands.calls import Call

_INPUT = ("-", "/dev/stdin")


def values_of(call: Call, names: Sequence[str], file_names: Sequence[str]) -> list[str]:
    """The values of `names`, and the texts of the files that `file_names` give, in order, with any holes.

    A wrapper that has no such option itself passes the question on to the command that it runs.
    """
    values = []
    guessed = list(call.guessed_values)
    for spellings, role, value in call.options:
        is_file = any(name in file_names for name in spellings)
        if not is_file and not any(name in names for name in spellings):
            continue
        if value is None:
            guess = next((pair for pair in guessed if pair[0] in spellings), None)
            if guess is None:
                continue
            guessed.remove(guess)
            value = guess[1]
        if is_file:
            value = _text_of(call, value.removeprefix("@") if role == "upload" else value)
        values.append(with_file_text(call.line, value))
    if values:
        return values
    if call.inner and not any(map(call.spellings_of, (*names, *file_names))):
        return values_of(call.inner, names, file_names)
    return call.possible_options()[:1]


def _text_of(call: Call, path: str) -> str:
    if path in _INPUT:
        text = call.stdin
    elif path.startswith("/dev/fd/"):
        text = call.line.texts.get(path)
    else:
        text = None if call.elsewhere else text_at(call.line, call.absolute(path), call.index)
    return hole("cat") if text is None else text
