"""What has happened in the session."""

from __future__ import annotations

from construct_evaluator.model.globs import text_matches
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.decision.facts.protocol import FactScope
    from construct_evaluator.model.truth import Truth


def changed(scope: FactScope, *globs: str) -> Truth:
    from construct_evaluator.decision.matching.paths import path_matches

    world = scope.world
    paths = world.changed()
    if isinstance(paths, Unknown):
        return paths
    if not globs:
        return bool(paths)
    # Each glob is also tried as a plain path: a packet names real files, such as `app/[id].tsx`.
    named = {world.relative(world.real(world.absolute(glob))) for glob in globs}
    return any(path in named or path_matches(globs, path, world) for path in paths)


def changed_files(scope: FactScope) -> list[str] | Unknown:
    return scope.world.changed()


def created_files(scope: FactScope) -> list[str] | Unknown:
    return scope.world.created()


def ran(scope: FactScope, *commands: str) -> Truth:
    if call := scope.effect.call:
        from construct_evaluator.decision.facts.line_order import ran_before

        if ran_before(call, commands):
            return True
    return scope.world.ran(commands)


def passed(scope: FactScope, *commands: str, since: list[str] | None = None) -> Truth:
    if call := scope.effect.call:
        from construct_evaluator.decision.facts.line_order import passed_before

        return passed_before(call, commands, since, scope.world)
    return scope.world.passed(commands, since)


def was_read(scope: FactScope) -> Truth:
    path = scope.effect.subject
    return path if isinstance(path, Unknown) else scope.world.was_read(path)


def dispatched(scope: FactScope, *specialists: str) -> bool:
    wanted = [name.lower() for name in specialists] or ["*"]
    return any(text_matches(wanted, name.lower()) for name in scope.world.dispatched())
