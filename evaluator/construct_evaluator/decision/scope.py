"""The facts of one effect, as rules see them. Those that it does not carry are computed when asked for."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.effects import Actor, Effect
    from construct_evaluator.model.world import World

    Result = TypeVar("Result")

_providers: dict[str, Callable[..., Any]] = {}
# A bundle of the first release marks these as computed. They are now always false.
_RETIRED = ("swept", "unchanged", "rewritten")


class Scope:
    """What a condition sees of one effect, and a record of what it looked at."""

    def __init__(self, effect: Effect, actor: Actor, world: World, bundle: Bundle) -> None:
        self.effect = effect
        self.actor = actor
        self.world = world
        self.bundle = bundle
        self.variables: dict[str, Any] = {}
        self.used: dict[str, Any] = {}
        self.evidence: list[str] = []
        self._computed: dict[Any, Any] = {}

    def fact(self, name: str) -> Any:
        for known in (self.world.given, self.effect.facts, self._computed):
            if name in known:
                return known.get(name)
        declared = self.bundle.table("facts").get(name, {})
        is_computed = "module" in declared and self.has(declared) and name not in _RETIRED
        value = provider_of(name)(self) if is_computed else declared.get("empty", False)
        self._computed[name] = value
        return value

    def once(self, work: Callable[[Any], Result], argument: Any) -> Result:
        """`work(argument)`, done once for this effect however many rules ask. Only `work` is the key."""
        if work not in self._computed:
            self._computed[work] = work(argument)
        return self._computed[work]  # type: ignore[no-any-return]

    def of(self, effect: Effect) -> Scope:
        """The scope of a part of the effect, or of the same effect under another name."""
        effect.call = self.effect.call
        return Scope(effect, self.actor, self.world, self.bundle)

    def has(self, declared: dict[str, Any]) -> bool:
        """Whether a fact or a function belongs to this kind of effect."""
        return "effects" not in declared or self.effect.kind in declared["effects"]


def provider_of(name: str) -> Callable[..., Any]:
    """The function that computes a fact. Its module is loaded on first use."""
    if name not in _providers:
        from construct_evaluator.decision.facts.providers import providers_beside

        _providers.update(providers_beside(name))
    return _providers[name]
