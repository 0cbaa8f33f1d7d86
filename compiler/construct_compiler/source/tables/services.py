"""Compiles the `services` table into entries of the `commands` table, named `service/NAME`.

Each gets cues: texts of which a command must hold one before the evaluator loads anything for it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from construct_evaluator.shell.commands.services.cues import ANY_TOOL, SERVICE

Table = dict[str, Any]
_AREA = "area/"


def by_program(table: Table) -> Table:
    """A key may name several programs, as `npm|pnpm` does, and several keys may speak of one."""
    merged: Table = {}
    for key, entry in table.items():
        for name in key.split("|"):
            merged[name] = joined(merged.get(name, {}), entry)
    return merged


def joined(earlier: Any, later: Any) -> Any:
    """What both say. Of two single values, the later one."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: joined(earlier.get(key), value) for key, value in later.items()}
    if isinstance(earlier, list) and isinstance(later, list):
        return earlier + [item for item in later if item not in earlier]
    return later


def unknown_areas(entry: Table, table: Table) -> list[str]:
    areas = [name.removeprefix(_AREA) for name in table if name.startswith(_AREA)]
    named = [*filter(None, [entry.get("area")]), *entry.get("destroys", ())]
    return [
        f"there is no area `{area}`; the areas are {', '.join(areas)}" for area in named if area not in areas
    ]


def compiled(table: Table) -> Table:
    shape, credentials = table[ANY_TOOL], table["shape/credentials"]
    entries = {name: entry for name, entry in table.items() if "/" in name and not name.startswith(_AREA)}
    entries["shape/nouns"] = _nouns(table)
    entries["shape/areas"] = {"broad": [name for name, area in _areas(table) if area.get("broad")]}
    # A short verb is part of too many words, so its cue is the whole word.
    verbs = [verb if len(verb) > 3 else f" {verb} " for some in shape["verbs"].values() for verb in some]
    phrases = [*(one for some in shape["destroys"].values() for one in some), *credentials["reveals"]]
    cues = _fewest([*verbs, *_cues(phrases, credentials)])
    entries[ANY_TOOL] = {name: words for name, words in shape.items() if name != "recreated"} | {"cues": cues}
    for name in (name for name in table if "/" not in name and name != ANY_TOOL):
        entries[name] = _tool(table[table[name].get("like", name)] | table[name], table)
    return {SERVICE + name: entry for name, entry in entries.items()}


def _areas(table: Table) -> Iterator[tuple[str, Table]]:
    return ((name.removeprefix(_AREA), area) for name, area in table.items() if name.startswith(_AREA))


def _nouns(table: Table) -> Table:
    """Each noun's area, and whether it is one for data."""
    nouns = {noun: ["recreated", False] for noun in table[ANY_TOOL]["recreated"]}
    for name, area in _areas(table):
        nouns |= {noun: [name, kind == "data"] for kind in ("nouns", "data") for noun in area.get(kind, ())}
    return nouns


def _tool(entry: Table, table: Table) -> Table:
    credentials, destroys = table["shape/credentials"], entry.get("destroys", {})
    phrases = [phrase for some in destroys.values() for phrase in some]
    cues = [*_cues([*phrases, *entry.get("reveals", ()), *entry.get("settings", ())], credentials)]
    cues += entry.get("clients", ())
    cues += [code.rpartition("(")[2] for code in entry.get("environment_code", ())]
    if entry.get("prints_words"):
        cues += [ending.upper() for ending in (*credentials["endings"], *credentials["names"])]
    if "database" in (entry.get("area"), *destroys):
        cues += table[ANY_TOOL]["in_production"]
    tool = {name: value for name, value in entry.items() if name != "like"}
    if cues:
        tool["cues"] = _fewest(cues)
    return tool


def _cues(phrases: Iterable[str], credentials: Table) -> Iterator[str]:
    """For each phrase, those of its most telling word. The empty cue fits every command."""
    for phrase in phrases:
        words = [_word_cues(word, credentials) for word in phrase.split() if word not in ("^", "$")]
        yield from max(words, key=lambda cues: min(map(len, cues)), default=[""])


def _word_cues(word: str, credentials: Table) -> list[str]:
    if word == "SECRET":
        return [name.rpartition("_")[2] for name in (*credentials["endings"], *credentials["names"])]
    spellings = (word.partition("=")[0] if word[0] == "-" else word).split("|")
    # A short option may stand in a cluster, so only its dash is certain.
    return [
        "-" if re.fullmatch(r"-\w", one) else max(re.split(r"[*?]|\[.*?\]", one), key=len)
        for one in spellings
    ]


def _fewest(cues: list[str]) -> list[str]:
    return sorted({cue for cue in cues if not any(other != cue and other in cue for other in cues)})
