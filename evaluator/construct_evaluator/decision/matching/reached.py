"""The files on disk that a read or a write reaches, for a fact that speaks of all of them."""

from __future__ import annotations

from construct_evaluator.model.paths import is_rebuilt
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.world import World


def files_reached(effect: Effect, world: World) -> Iterator[str | Unknown]:
    """Absolute paths, and an unknown for what is in doubt. Installed and cached folders are left out."""
    facts = effect.facts
    path = facts["absolute"]
    if isinstance(path, Unknown) or facts["extent"] == "file" or world.kind(path) != "folder":
        yield path
        return
    from construct_evaluator.decision.matching.folders import files_inside, if_reached

    for member in () if is_rebuilt(path) else files_inside(effect, world, ["**"]):
        if isinstance(member, Unknown):
            yield member
            return
        for part, is_reached in if_reached(effect, member, world, seeks=effect.kind == "write"):
            yield is_reached if isinstance(is_reached, Unknown) else part.known_path
