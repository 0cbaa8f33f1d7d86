"""Expands `${…}`: defaults, array items, and the removal and replacement of patterns."""

from __future__ import annotations

from construct_evaluator.globs import is_literal, name_matches
from construct_evaluator.shell.holes import MARK, NAME, VARIABLE, hole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.line import Line, State, Value

_LONGEST_TRIMMED = 400


def expand_parameter(line: Line, name: str, operation: str, state: State) -> Value:
    unknown = hole(name, VARIABLE)
    if name[1:] and name[0] in "#!":
        return hole("", NAME) if name[0] == "#" else unknown
    subscript = name if name in ("@", "*") else ""
    if operation.startswith("["):
        subscript, _, operation = operation[1:].partition("]")
    if not subscript:
        value = state.value(name)
        test = operation.removeprefix(":")
        if name not in state.variables and value == unknown and test[:1] in ("-", "=") and test[1:]:
            return _defaulted(line, name, operation, state)
        return _operate(value, operation, unknown, state)
    array = "@" if name == "*" else name
    if array not in state.variables:
        return unknown
    items = state.items(array)
    if subscript in ("@", "*"):
        items = tuple(_operate(item, operation, unknown, state) for item in items)
        return items if subscript == "@" else " ".join(items)
    if not subscript.isdecimal() or any(MARK in item for item in items):
        return unknown
    return _operate("".join(items[int(subscript[:9]) :][:1]), operation, unknown, state)


def _defaulted(line: Line, name: str, operation: str, state: State) -> str:
    """A variable that the line has not set is taken to have its default, which is what its author expects."""
    value = _operate(line.world.env(name) or "", operation, "", state)
    line.guessed = True
    if operation.removeprefix(":")[0] == "=":
        line.implicit[name] = value
    return value


def _operate(value: str, operation: str, unknown: str, state: State) -> str:
    test = operation.removeprefix(":")
    if not operation or test[:1] == "?":
        return value
    if test[:1] in ("-", "="):
        default = test[1:]
        return value or (state.text("HOME") + default[1:] if default[:1] == "~" else default)
    if MARK in value:
        # Cutting the end off a path leaves it under the same folder.
        folder = value.partition(MARK)[0].rpartition("/")[0]
        return f"{folder}/{unknown}" if folder and operation[0] == "%" else unknown
    if MARK in operation or len(value) + len(operation) > _LONGEST_TRIMMED:
        return unknown
    if test[:1] == "+":
        return test[1:] if value else ""
    if operation[0] in "%#":
        return _trimmed(value, operation)
    if operation[0] == "/":
        everywhere = operation.startswith("//")
        old, _, new = operation[1 + everywhere :].partition("/")
        if old and is_literal(old) and old[0] not in "#%":
            return value.replace(old, new, -1 if everywhere else 1)
    bounds = operation.split(":")[1:]
    if operation[0] == ":" and len(bounds) < 3 and all(map(str.isdecimal, bounds)):
        rest = value[int(bounds[0]) :]
        return rest[: int(bounds[1])] if bounds[1:] else rest
    cased = {",,": value.lower(), "^^": value.upper(), "^": value[:1].upper() + value[1:]}
    return cased.get(operation, unknown)


def _trimmed(value: str, operation: str) -> str:
    longest = operation[:2] in ("%%", "##")
    pattern = operation[1 + longest :]
    lengths = range(len(value) + 1)
    for length in reversed(lengths) if longest else lengths:
        cut = len(value) - length
        removed, kept = (
            (value[cut:], value[:cut]) if operation[0] == "%" else (value[:length], value[length:])
        )
        if name_matches(pattern, removed):
            return kept
    return value
