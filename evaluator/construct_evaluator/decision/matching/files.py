"""Matches globs against a read or a write."""

from __future__ import annotations

from construct_evaluator.decision.matching.paths import path_matches
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.model.world import World


def touched(
    globs: Sequence[str], effect: Effect, world: World, doubts: bool = True
) -> Iterator[tuple[Effect, Truth]]:
    """The parts that the globs match. A part is the effect itself, or a file or folder inside it."""
    facts = effect.facts
    absolute = facts["absolute"]
    if isinstance(absolute, Unknown):
        if globs:
            yield effect, absolute
        return
    spellings = [absolute, facts["typed"]] if "typed" in facts else [absolute]
    if facts["extent"] == "file":
        if any(path_matches(globs, path, world) for path in spellings):
            yield effect, True
        return
    from construct_evaluator.decision.matching.folders import touched_in_folder

    yield from touched_in_folder(globs, spellings, effect, world, doubts)
