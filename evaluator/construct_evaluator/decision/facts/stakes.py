"""What an effect would lose, and whose it is."""

from __future__ import annotations

from construct_evaluator.model.globs import expand_braces
from construct_evaluator.model.losses import Losses, destroys, unknown_losses
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.decision.facts.protocol import FactScope


def lost_work(scope: FactScope) -> list[str] | Unknown:
    losses = scope.once(_losses, scope)
    if losses.files or losses.staged or losses.refs:
        from construct_evaluator.decision.matching.lost_work import described

        if lines := described(losses, scope.world):
            return _lost_by_command(scope) or lines
    if losses.vacant:
        return Unknown(f"what {scope.effect.subject} holds, since it cannot be seen from here")
    return Unknown(losses.unknown[0]) if losses.unknown else []


def _lost_by_command(scope: FactScope) -> list[str]:
    """So that a question about `rm photos/*` gives one sum, and not a line for each file."""
    from construct_evaluator.decision.matching.lost_work import described

    call = scope.effect.call
    if call is None or scope.effect.kind != "write":
        return []
    if call.lost_work is None:
        total = Losses()
        for effect in call.line.effects:
            if effect.call is call and effect.kind == "write" and destroys(effect):
                total.add(scope.world.losses(effect) or Losses())
        call.lost_work = described(total, scope.world)
    return call.lost_work  # type: ignore[no-any-return]


def lost_files(scope: FactScope) -> list[str] | Unknown:
    losses = scope.once(_losses, scope)
    if losses.unknown:
        return Unknown(losses.unknown[0])
    return sorted(scope.world.relative(path) or path for path in losses.files.keys() - losses.copied)


def unwired(scope: FactScope, *paths: str) -> list[str] | Unknown:
    discard = scope.effect.facts.get("discard", {})
    if "paths" not in discard and "clean" not in discard:
        return []
    return scope.world.unwired_by(scope.effect, [one for path in paths for one in expand_braces(path)])


def _losses(scope: FactScope) -> Losses:
    effect = scope.effect
    if not (destroys(effect) or effect.facts.get("replaces")) or rebuilt(scope):
        return Losses()
    found = scope.world.losses(effect)
    return _assumed(scope) if found is None else found


def rebuilt(scope: FactScope) -> bool:
    from construct_evaluator.decision.matching.rebuilt import Rebuilt

    return Rebuilt(scope.bundle.table("rebuilt"), scope.world).is_all_of(scope.effect)


def _assumed(scope: FactScope) -> Losses:
    """Where there is no work tree to look at, as in a policy's test, the project's files are committed."""
    facts = scope.effect.facts
    if scope.effect.kind == "run":
        is_named = facts.get("discarding") == "files" and not facts.get("discards")
        is_harmless = is_named or facts.get("discarding") in (None, "commits")
        return Losses() if is_harmless else unknown_losses("what is uncommitted")
    path = facts["absolute"]
    if isinstance(path, Unknown):
        return unknown_losses(path.what)
    is_there = facts["extent"] != "file" or scope.world.kind(path) is not None
    return unknown_losses(f"what {path} holds") if facts["zone"] == "outside" and is_there else Losses()
