"""What a fact's function is given. Import this only under `TYPE_CHECKING`, since it needs `typing`."""

from collections.abc import Callable
from typing import Any, Literal, Protocol, TypeVar, Union

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import World

_Result = TypeVar("_Result")


class FactScope(Protocol):
    """The part of `Scope` that facts use. They cannot import it, since it imports them."""

    effect: Effect
    actor: Actor
    world: World
    bundle: Bundle

    def fact(self, name: Literal["text", "content", "added", "old-content"]) -> Union[str, Unknown]: ...

    def once(self, work: Callable[[Any], _Result], argument: Any) -> _Result: ...
