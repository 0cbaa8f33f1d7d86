"""Paths outside the project that are judged apart: those on another machine, and throw-away ones."""

from __future__ import annotations

from construct_evaluator.model.paths import location
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import below, normalise
from construct_evaluator.shell.interpret.unknown_text import FILES, MARK, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.shell.interpret.command_line import Line

# A named volume holds data wherever it is mounted, so a path in one is given from here.
_VOLUMES = "/var/lib/docker/volumes"


def on_this_machine(line: Line, kind: str, path: str, facts: Facts) -> str:
    """The local path of one in a mounted folder. Any other gives "", and may be noted on the run instead."""
    for inside, outside in line.mounts.items():
        if rest := below(inside, normalise(path)):
            return f"{outside}/{rest}"
    for inside, name in line.volumes.items():
        if below(inside, normalise(path)):
            path = f"{_VOLUMES}/{name}{path}"
    if facts.get("action") == "delete" and (facts.get("extent") == "tree" or MARK + FILES in path):
        place = Unknown(shown(path)) if path[0] == MARK else normalise(shown(path))
        line.latest_run.setdefault("deleted-elsewhere", []).append(place)
    elif kind == "read" and not facts.get("loaded"):
        line.latest_run.setdefault("read-elsewhere", []).append(shown(path).rpartition("/")[2])
    return ""


def is_reached_by_chance(line: Line) -> bool:
    """Whether the line can reach the temp folder only because the project lies in it, as by `../other`."""
    world = line.world
    if not any(below(folder, world.root) for folder in world.temp) or world.relative(line.start) is None:
        return False
    if line.names_temp is None:
        text = line.text.replace(world.root, "").lower()
        line.names_temp = any(name.lower() in text for name in ("tmp", "temp", *world.temp))
    return not line.names_temp


def is_scratch(line: Line, path: str) -> bool:
    """Whether an absolute path is a throw-away one in the temp folder."""
    known_part = shown(path)
    in_temp = known_part[:1] == "/" and location(line.real(known_part), line.world)["zone"] == "temp"
    return in_temp and not is_reached_by_chance(line)
