"""Functions on a parsed command. `policy/facts/commands.yaml` documents them."""

from __future__ import annotations

from construct_evaluator.patterns import has_option
from construct_evaluator.truth import any_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.conditions import Scope
    from construct_evaluator.truth import Truth, Unknown


def has(scope: Scope, *options: str) -> Truth:
    return any_of(has_option(option, scope.effect.facts) for option in options)


def env(scope: Scope, name: str) -> str | Unknown:
    value: str | Unknown = scope.effect.facts.get("environment", {}).get(name, "")
    return value
