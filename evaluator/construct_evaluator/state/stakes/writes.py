"""What a delete or an overwrite would lose."""

from __future__ import annotations

import os

from construct_evaluator.model.effects import Effect
from construct_evaluator.model.globs import name_matches
from construct_evaluator.model.losses import Losses, destroys, unknown_losses
from construct_evaluator.model.paths import location
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import below
from construct_evaluator.system.files import is_real_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.world import World
    from construct_evaluator.state.stakes.earlier import Earlier
    from construct_evaluator.state.stakes.files import Choice, Files

_MOST_COMPARED_BYTES = 8 * 1024 * 1024


def lost_by_write(effect: Effect, files: Files, earlier: Earlier, carried: list[str]) -> Losses:
    """`carried` are the places in the temp folder to which earlier calls moved files."""
    facts, path = effect.facts, effect.facts["absolute"]
    if isinstance(path, Unknown):
        return unknown_losses(path.what)
    losses = Losses()
    if _changes_nothing(facts, path, files.world):
        return losses
    chosen = choice_of(facts, files.world)
    soon = [one.known_path for one in earlier.line if _is_target(one)]
    is_one_file = facts["extent"] == "file" and is_real_folder(path)
    for place in carried if facts["zone"] == "temp" else [] if is_one_file else [path]:
        losses.add(files.under(place, chosen, soon))
    for source in earlier.sources(path):
        if location(source, files.world)["zone"] != "temp":
            losses.add(files.under(source))
    if facts.get("takes-only") == "tracked":
        losses.files = {file: kind for file, kind in losses.files.items() if kind == "changed"}
    _settle(losses, path, earlier)
    if path in losses.files and "overwrites" in facts:
        from construct_evaluator.state.stakes.in_place import is_made_from_itself

        if is_made_from_itself(effect, earlier.effects):
            losses.copied.add(path)
    is_away = facts["zone"] == "outside" and facts["extent"] != "file"
    losses.vacant = is_away and not (losses or os.path.lexists(path) or earlier.made(path))
    return losses


def _is_target(effect: Effect) -> bool:
    return effect.kind == "write" and destroys(effect) and isinstance(effect.facts["absolute"], str)


def _settle(losses: Losses, path: str, earlier: Earlier) -> None:
    """Leave out what is no longer at the path, and mark what the line has copied elsewhere."""
    for file in list(losses.files) if earlier.effects else ():
        places = earlier.places_of(file)
        inside = [place for place in places if below(path, place)]
        if not inside:
            del losses.files[file]
        elif len(inside) < len(places):
            losses.copied.add(file)


def _changes_nothing(facts: Facts, path: str, world: World) -> bool:
    """Whether an overwrite keeps all the text that is there."""
    if facts.get("action") == "delete" or not os.path.isfile(path):
        return False
    if os.path.getsize(path) > _MOST_COMPARED_BYTES:
        return False
    content, old = facts.get("content"), world.text(path)
    if isinstance(content, str):
        return bool(old) and set((old or "").splitlines()) <= {*content.splitlines(), ""}
    return "copy-of" in facts and world.content(facts["copy-of"]) == world.content(path)


def choice_of(facts: Facts, world: World) -> Choice | None:
    """Tells the files that an effect on some of a folder's files may reach. None if it reaches all."""
    if facts["extent"] != "some" and not facts.get("names"):
        return None
    from construct_evaluator.decision.matching.sweeps import reaches

    effect = Effect("write", facts)
    names, skips = facts.get("names"), facts.get("skips", ())

    def is_chosen(file: str) -> bool:
        member = below(effect.known_path, file)
        if member is None:
            return False
        if suffix := facts.get("suffix", ""):
            if not member.endswith(suffix):
                return False
            member = member.removesuffix(suffix)
        steps = member.split("/")[-1:] if facts.get("flat") else member.split("/")
        if names and not any(name_matches(glob, step) for glob in names for step in steps):
            return False
        if any(name_matches(glob, "/" + member) for glob in skips):
            return False
        # A mirror deletes only what its source lacks.
        if "copy-of" in facts and os.path.lexists(f"{facts['copy-of']}/{member}"):
            return False
        return reaches(effect, member, world, seeks=False) is not False

    return is_chosen
