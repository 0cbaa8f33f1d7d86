"""Finds keys in data by patterns such as `dependencies.*`, and tells which differ between two versions.

Dots divide a pattern into names. `*` matches within one name, and `**` any number of names. A list's items
are named by their position, from 0. A name that holds a dot may be quoted, but matches without quotes too.
"""

from __future__ import annotations

from construct_evaluator.model.globs import expand_braces, name_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    # What is left of a pattern: each name, and whether it is to be taken letter for letter.
    Pattern = tuple[tuple[str, bool], ...]

# Stands for a key that is not there, which is not the same as one whose value is null.
ABSENT = object()
_ANY_DEPTH = ("**", False)


class Key(str):
    """A key that differs. It keeps both values, since an item's position in a list may have moved."""

    old: Any
    new: Any


def changed_keys(old: list[Any], new: list[Any], patterns: Iterable[str]) -> list[Key]:
    """The keys that match and whose values differ between two versions of a file's documents."""
    left = {parsed(one) for pattern in patterns for one in expand_braces(pattern)}
    return [key for _, before, after in _paired(old, new) for key in _differences(before, after, left, ())]


def values_at(documents: list[Any], pattern: str) -> list[Any]:
    return [key.new for key in changed_keys([], documents, [pattern])]


def same(one: Any, other: Any) -> bool:
    """The order of keys does not count, and nor does the spelling of a number."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if type(one) in (int, float) and type(other) in (int, float):
        return bool(one == other) or repr(one) == repr(other)  # `nan` does not equal itself.
    return type(one) is type(other) and bool(one == other)


def parsed(pattern: str) -> Pattern:
    names, rest = [], pattern + "."
    while rest:
        is_quoted = rest[0] in "\"'" and rest[0] + "." in rest[1:]
        name, _, rest = rest[1:].partition(rest[0] + ".") if is_quoted else rest.partition(".")
        names.append((name, is_quoted))
    return tuple(names)


def _differences(old: Any, new: Any, left: set[Pattern], names: tuple[str, ...]) -> Iterator[Key]:
    if not left or same(old, new):
        return
    children = list(_children(old, new))
    # A last `**` reaches the innermost keys. An empty table and a value that replaces a table are such keys.
    is_innermost = not children or not all(
        one is ABSENT or isinstance(one, (dict, list)) for one in (old, new)
    )
    if () in left or ((_ANY_DEPTH,) in left and is_innermost) or _changes_kind(old, new, left):
        key = Key(".".join(map(_written, names)))
        key.old, key.new = old, new
        yield key
        return
    for name, before, after in children:
        rests = {rest for pattern in left for rest in _after(pattern, name)}
        yield from _differences(before, after, rests, (*names, name))


def _changes_kind(old: Any, new: Any, left: set[Pattern]) -> bool:
    """A list that becomes a table may keep all its names and values."""
    return (_ANY_DEPTH,) in left and {type(old), type(new)} == {dict, list}


def _after(pattern: Pattern, name: str) -> Iterator[Pattern]:
    """What may be left of a pattern once it has matched one name."""
    if not pattern:
        return
    if pattern[0] == _ANY_DEPTH:
        yield pattern
        yield from _after(pattern[1:], name)
        return
    first, is_quoted = pattern[0]
    if name == first or (not is_quoted and "*" in first and name_matches(first, name)):
        yield pattern[1:]
    # `dependencies.lodash.get` also means the key `lodash.get`, but `*.*` does not.
    for end in range(2, min(name.count(".") + 1, len(pattern)) + 1):
        joined = ".".join(part for part, _ in pattern[:end])
        if first not in ("*", "**") and name_matches(joined, name):
            yield pattern[end:]


def _children(old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, list) and isinstance(new, list):
        return ((str(position), before, after) for position, before, after in _paired(old, new))
    before, after = _by_name(old), _by_name(new)
    return ((name, before.get(name, ABSENT), after.get(name, ABSENT)) for name in {**after, **before})


def _by_name(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(position): item for position, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _paired(old: list[Any], new: list[Any]) -> Iterator[tuple[int, Any, Any]]:
    """Items by position, but for those that both lists end with. So one new item changes no other."""
    shared = 0
    while shared < min(len(old), len(new)) and same(old[-1 - shared], new[-1 - shared]):
        shared += 1
    old, new = old[: len(old) - shared], new[: len(new) - shared]
    for position in range(max(len(old), len(new))):
        before = old[position] if position < len(old) else ABSENT
        yield position, before, new[position] if position < len(new) else ABSENT


def _written(name: str) -> str:
    if "." not in name and "*" not in name and name[:1] not in ("", '"', "'"):
        return name
    return f"'{name}'" if '"' in name else f'"{name}"'
