"""Builds the index that lets a call meet only the gates that could match it. `decision/index/` searches it.

Each pattern is filed in a tree, under the plain words or folders that it starts with. A node is a dict:

here    gates whose pattern says nothing more that can be looked up
marked  the others, by a mark: plain text that some further word or name must start with, end with or hold
below   every gate filed under this node
open    for paths: by depth, the marked gates that a folder of fewer names may meet without their mark
deep    for paths: whether a mark may lie at any depth

A gate with no pattern is listed apart, with the facts that its condition cannot do without.
Gates are known by their number, which is their place in the bundle. All text is case-folded.
"""

from __future__ import annotations

from construct_evaluator.bundle.dates import versions_of
from construct_evaluator.bundle.format import ENDS, HOLDS, OF_EACH_FILE, STARTS, node_name
from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.globs import alternatives, expand_braces, is_literal, without_classes
from construct_evaluator.model.names import split_url, tool_pattern
from construct_evaluator.model.paths import REBUILT
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import VERDICTS, verdict_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

    Mark = tuple[int, str]
    # The way to a node, the mark, and for a path the node's `open` depth and whether it is `deep`.
    Place = tuple[list[str], "Mark | None", int, bool]

_MAX_SPELLINGS = 64
_ANY_DEPTH = 1 << 20


def file_gates(gates: list[dict[str, Any]], facts: Mapping[str, Any]) -> dict[str, Any]:
    """The nodes by name, and under "ranks" the strictest that each gate can say, when sure and in doubt."""
    nodes: dict[str, Any] = {}
    for number, gate in enumerate(gates):
        for trigger in gate["on"]:
            kind = trigger["effect"]
            if trigger["patterns"] is None:
                needs = list(_needs(gate.get("when"), facts))
                # By a fact that it needs, so that one look rules out all the gates on services.
                first = next((name for name, _ in needs if name not in OF_EACH_FILE), "")
                nodes.setdefault(f"{kind} always", {}).setdefault(first, []).append((number, needs))
            for pattern in trigger["patterns"] or ():
                for place in _places(kind, pattern):
                    _file(nodes, kind, number, *place)
    unsure = [_rank(gate, Unknown("")) for gate in gates]
    sure = [max(_rank(gate, True), rank) for gate, rank in zip(gates, unsure)]
    return {**nodes, "ranks": (bytes(sure), bytes(unsure))}


def _rank(gate: dict[str, Any], truth: bool | Unknown) -> int:
    verdicts = (verdict_for(one, one["verdict"], truth, "run", "tool") for one in versions_of(gate))
    return max(map(VERDICTS.index, verdicts))


def named_paths(lines: Iterable[dict[str, Any]]) -> list[str]:
    """Each file and folder that these lines spell out on the way to what they match.

    An item is a folder, a null and the names in it, parted by slashes. A folder comes before those in it.
    """
    found: dict[str, set[str]] = {}
    for line in lines:
        for pattern in (line["patterns"] or ()) if line["effect"] in FILE_EFFECTS else ():
            for top, segments in _spellings(pattern):
                plain = [top.rstrip("/"), *segments[: _plain_count(segments)]]
                for end in range(1, len(plain)):
                    found.setdefault("/".join(plain[:end]), set()).add(plain[end])
    return [folder + "\0" + "/".join(sorted(names)) for folder, names in sorted(found.items())]


def _needs(condition: list[Any] | None, facts: Mapping[str, Any]) -> Iterator[tuple[str, list[str] | None]]:
    """Facts without which a condition is false, each with the values that it may have. None is any at all."""
    if condition is None:
        return
    operator, *parts = condition
    if operator == "and":
        yield from (need for part in parts for need in _needs(part, facts))
        return
    subject, values = condition, None
    if operator == "any":
        subject = parts[1]
    elif operator == "!=" and parts[1] == ["const", ""]:
        subject = parts[0]
    elif operator in ("==", "in") and parts[1][0] == "const":
        subject, values = parts[0], [parts[1][1]] if operator == "==" else parts[1][1]
        if not all(isinstance(value, str) and value for value in values):
            return
    # A computed fact is not among the effect's own.
    if subject[0] == "fact" and "module" not in facts.get(subject[1], {}):
        yield subject[1], values


def _file(
    nodes: dict[str, Any], kind: str, number: int, way: list[str], mark: Mark | None, depth: int, deep: bool
) -> None:
    for count in range(len(way)):
        _add(nodes.setdefault(node_name(kind, way[:count]), {}), "below", number)
    node = nodes.setdefault(node_name(kind, way), {})
    if mark is None:
        _add(node, "here", number)
        return
    side, text = mark
    _add(node.setdefault("marked", {}).setdefault((side, len(text)), {}), text, number)
    if depth:
        _add(node.setdefault("open", {}), depth, number)
    if deep:
        node["deep"] = True


def _add(lists: dict[Any, Any], key: object, number: int) -> None:
    numbers = lists.setdefault(key, [])
    if numbers[-1:] != [number]:
        numbers.append(number)


def _places(kind: str, pattern: str) -> Iterator[Place]:
    if kind in FILE_EFFECTS:
        yield from (_path_place(top, segments) for top, segments in _spellings(pattern))
    elif kind == "run":
        yield from _command_places(pattern.split())
    elif kind in ("fetch", "call"):
        name = split_url(pattern)[1] if kind == "fetch" else tool_pattern(pattern)
        yield from (([], _mark(one), 0, False) for one in expand_braces(name))
    else:
        yield [], None, 0, False


def _command_places(words: list[str]) -> Iterator[Place]:
    """Filed under each spelling of its program and subcommands, as far as those are plain words."""
    # A word that follows an option may be its value.
    end = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
    leading = [words[0].rpartition("/")[2], *words[1:end]]
    if leading[1:] and leading[-1] == "$":
        leading.pop()
    # `-rf` also stands for `-r -f`, so it is no mark.
    options = [word for word in words[1:] if word.startswith("-") and not word[1:].isalpha()]
    pending: list[list[str]] = [[]]
    for count, word in enumerate(leading):
        spellings = expand_braces(word)
        if len(spellings) * len(pending) > _MAX_SPELLINGS:
            break
        for spelling in (one for one in spellings if not is_literal(one)):
            mark = _best_mark([spelling, *leading[count + 1 :], *options])
            yield from ((way, mark, 0, False) for way in pending)
        pending = [[*way, one] for way in pending for one in spellings if is_literal(one)]
    yield from ((way, _best_mark(options), 0, False) for way in pending)


def _spellings(glob: str) -> Iterator[tuple[str, list[str]]]:
    """Where the glob starts, and its segments from there."""
    top = "~" if glob == "~" or glob.startswith("~/") else "/" if glob.startswith("/") else "."
    return ((top, segments) for segments in alternatives(glob[1:] if top == "~" else glob))


def _plain_count(segments: list[str]) -> int:
    return next((at for at, segment in enumerate(segments) if not is_literal(segment)), len(segments))


def _path_place(top: str, segments: list[str]) -> Place:
    """Filed under its plain folders, and marked by the longest plain text in the rest."""
    plain = _plain_count(segments)
    way = [top, *segments[:plain]]
    marks = [(at, mark) for at in range(plain, len(segments)) if (mark := _mark(segments[at]))]
    if not marks:
        return way, None, 0, False
    at, mark = max(marks, key=lambda found: len(found[1][1]))
    if "**" not in segments[:at]:
        return way, mark, at + 1, False
    # A folder that a glob names counts even if it is not on disk, or is one that walks leave out.
    named = segments[-1] == "**" and is_literal("".join(segments[at:-1])) and segments[at - 1] != "**"
    if named or any(name in "/".join(segments).lower() for name in REBUILT):
        return way, mark, _ANY_DEPTH, False
    return way, mark, segments.index("**"), True


def _best_mark(words: list[str]) -> Mark | None:
    marks = [_mark(word) for word in words if "{" not in word]
    return max(filter(None, marks), key=lambda mark: len(mark[1]), default=None)


def _mark(glob: str) -> Mark | None:
    """The longest plain text in a glob for one name."""
    pieces = without_classes(glob.casefold()).replace("?", "*").split("*")
    marks = [(ENDS, pieces[-1]), (STARTS, pieces[0]), *((HOLDS, piece) for piece in pieces[1:-1])]
    best = max(marks, key=lambda mark: len(mark[1]))
    return best if best[1] else None
