"""What came earlier in the session: the person's last prompt, reads, skills, failures and other gates."""

from __future__ import annotations

from construct_evaluator.model.globs import text_matches
from construct_evaluator.model.past import Past
from construct_evaluator.model.truth import Unknown, any_of
from construct_evaluator.model.verdicts import JUDGED_AT_THE_CALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.decision.facts.protocol import FactScope
    from construct_evaluator.model.truth import Truth

_SKILL_FILE = "/SKILL.md"


class _InGit(Past):
    """The past of a commit or a push, which may as well be a person's."""

    def asked(self, phrase: str) -> Truth:
        return JUDGED_AT_THE_CALL

    def files_read(self) -> Unknown:
        return JUDGED_AT_THE_CALL

    def gates(self) -> Unknown:
        return JUDGED_AT_THE_CALL

    def failed(self, patterns: Sequence[str]) -> Truth:
        return JUDGED_AT_THE_CALL


def _past(scope: FactScope) -> Past:
    return scope.world.past() if scope.actor.layer == "tool" else _InGit()


def asked(scope: FactScope, *phrases: str) -> Truth:
    return any_of(map(_past(scope).asked, phrases))


def read_earlier(scope: FactScope, *globs: str) -> Truth:
    from construct_evaluator.decision.matching.paths import path_matches

    world, paths = scope.world, _past(scope).files_read()
    if isinstance(paths, Unknown):
        return paths
    # Each glob is also tried as a plain path, which may be a link or hold brackets.
    real = [world.real(world.absolute(glob)) for glob in globs]
    named = {world.relative(path) or path for path in real}
    return any(path in named or path_matches(globs, path, world) for path in paths)


def skill_loaded(scope: FactScope, *skills: str) -> Truth:
    past = _past(scope)
    paths = past.files_read()
    if isinstance(paths, Unknown):
        return paths
    folders = [path.removesuffix(_SKILL_FILE) for path in paths if path.endswith(_SKILL_FILE)]
    names = [name.lower().rpartition("/")[2] for name in (*past.skills(), *folders)]
    # A plugin's skill goes by `plugin:name` too.
    names += [name.rpartition(":")[2] for name in names]
    return any(text_matches([skill.lower() for skill in skills], name) for name in names)


def failed(scope: FactScope, *commands: str) -> Truth:
    return _past(scope).failed(commands)


def earlier(scope: FactScope, *gates: str) -> Truth:
    matched = _past(scope).gates()
    return matched if isinstance(matched, Unknown) else not set(gates).isdisjoint(matched)


def alongside(scope: FactScope, *gates: str) -> bool:
    return scope.world.past().alongside(gates)


def awaits_prompt(scope: FactScope) -> bool:
    return _past(scope).awaits_prompt()


def arguments(scope: FactScope) -> Any:
    return _past(scope).arguments() if scope.actor.layer == "tool" else JUDGED_AT_THE_CALL
