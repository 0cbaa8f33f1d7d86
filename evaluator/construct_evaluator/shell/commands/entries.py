"""Looks up what the `commands` table says of a program and its options."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    Entry = dict[str, Any]
    # For each spelling of an option, all its spellings and its role.
    Options = dict[str, tuple[list[str], str]]

# The entries that only say how a program's options and subcommands may be spelt start with this.
SPELLINGS = "spellings/"
_LONGEST_LIKE_CHAIN = 8
_MOST_KEPT = 4096
# By the identity of an entry's `options`, which is held here so that no other object takes it over.
_listed: dict[int, tuple[object, Options]] = {}


def find_entry(table: Mapping[str, Any], names: list[str]) -> tuple[Entry, list[str]] | None:
    """The first listed name's entry, with what it is `like` filled in, and the names that it goes by."""
    name = next((name for name in names if name in table), None)
    if name is None:
        return None
    entry = table[name]
    lineage = [name]
    while (base := entry.get("like")) in table and len(lineage) < _LONGEST_LIKE_CHAIN:
        entry = {**table[base], **entry, "like": table[base].get("like")}
        lineage.append(base)
    return entry, lineage


def listed_options(entry: Entry) -> Options:
    """Callers share the result, so none may change it."""
    options = entry.get("options")
    if not options:
        return {}
    if id(options) not in _listed:
        if len(_listed) > _MOST_KEPT:
            _listed.clear()
        groups = [(group.split(), role) for role, some in options.items() for group in some]
        _listed[id(options)] = options, {name: group for group in groups for name in group[0]}
    return _listed[id(options)][1]


def known_options(
    table: Mapping[str, Any],
    spellings: tuple[Entry, list[str]],
    leading: list[str],
    listed: Options,
    depth: int,
) -> Options:
    """The `listed` options, with what the program's spellings add under the `leading` subcommands.

    `listed` is from the entry for the first `depth` of those. A deeper subcommand may give a letter another
    meaning, as `docker compose logs` does to `-f`, unless the listed one has an effect.
    """
    entry, lineage = spellings
    known = dict(listed_options(entry))
    deeper: Options = {}
    for at, word in enumerate(leading):
        found = find_entry(table, [f"{name} {word}" for name in lineage])
        if not found:
            break
        entry, lineage = found
        (known if at < depth else deeper).update(listed_options(entry))
    known.update(deeper)
    for name, (own, role) in listed.items():
        if name in deeper and role in ("flag", "value"):
            continue
        if name not in known:
            known[name] = own, role
            continue
        others = [other for other in known[name][0] if other not in listed]
        known.update(dict.fromkeys([name, *others], (list(dict.fromkeys(own + others)), role)))
    return known
