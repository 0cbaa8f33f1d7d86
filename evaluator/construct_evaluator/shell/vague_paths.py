"""The read or write of a path that is only partly known."""

from __future__ import annotations

from construct_evaluator.paths import file_effect
from construct_evaluator.shell.holes import MARK, NAME, shown
from construct_evaluator.shell.line import Selection
from construct_evaluator.shell.wildcards import names_in
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.effects import Effect
    from construct_evaluator.shell.line import Line


def vague_effect(line: Line, kind: str, path: str, facts: dict[str, Any]) -> Effect:
    """A path with holes is under the folder in front of the first one, unless it climbs out again."""
    world = line.world
    pieces = path.split(MARK)
    # Text that completes a name, as in `out-$i.txt`, is taken to be part of that name.
    vague = [
        index
        for index in range(1, len(pieces), 2)
        if pieces[index][:1] != NAME and not pieces[index - 1].rpartition("/")[2].strip(".")
    ]
    glob = ["*" if index % 2 else piece for index, piece in enumerate(pieces)]
    name = "".join(glob).rstrip("/").rpartition("/")[2]
    if not vague:
        return _one_of(line, kind, "".join(glob), path.count(MARK) > 2 * path.count(MARK + NAME), facts)
    first = vague[0]
    rest = "".join(glob[first + 1 :])
    if not path.startswith("/") or ".." in rest.split("/"):
        effect = file_effect(kind, Unknown(shown(path)), world, **facts)
        if "*" not in name:
            effect.facts["name"] = name
        return effect
    chosen = Selection([] if name == "*" else [name])
    if pieces[first] in line.selections and not rest.strip("/"):
        chosen = line.selections[pieces[first]]
    elif kind == "write":
        facts.setdefault("action", "create")
    folder = "".join(glob[:first]).rpartition("/")[0] or "/"
    facts.pop("content", None)
    # What is left out is still reached through a folder above it. A delete of any name stays in doubt.
    reaches_all = facts.get("extent") == "tree" or (facts.get("action") == "delete" and not chosen.names)
    if chosen.skips and not reaches_all:
        facts["skips"] = chosen.skips
    if chosen.only_empty and not rest and facts.get("action") == "delete":
        facts["only-empty"] = True
    if chosen.holding:
        facts["holding"] = chosen.holding
    facts["extent"] = "tree" if chosen.certain else "some"
    if chosen.names:
        facts["names"] = chosen.names
    effect = file_effect(kind, folder, world, **facts)
    if len(chosen.names) == 1:
        effect.facts["name"] = chosen.names[0]
    return effect


def _one_of(line: Line, kind: str, glob: str, may_exist: bool, facts: dict[str, Any]) -> Effect:
    """A file whose name is partly known: a new one, unless there are files that it may be."""
    folder, _, name = glob.rpartition("/")
    if not (may_exist and "*" in name and names_in(line, folder or "/", name)):
        return file_effect(kind, glob, line.world, **facts)
    facts = {"action": "change"} | facts if kind == "write" else facts
    facts.pop("content", None)
    effect = file_effect(kind, folder or "/", line.world, **{**facts, "extent": "some", "names": [name]})
    effect.facts["name"] = name
    return effect
