"""What a backend reports of one task."""

from dataclasses import dataclass, field, replace
from typing import Any

_MAX_MESSAGE = 2000


@dataclass(frozen=True)
class Reply:
    """`usage` is None unless the provider or host reported it.

    commit   the commit that the next step starts from
    changed  the paths in which that differs from this step's start
    kept     the ref or folder that keeps this step's changes unless they are passed on
    unmet    the specialist's contracts that its last message does not satisfy
    unconfined  why the kernel did not hold the host to the policy
    """

    executor: str
    output: str = ""
    error: dict[str, str] | None = None
    usage: dict[str, float] | None = None
    commit: str = ""
    changed: list[str] = field(default_factory=list)
    kept: str = ""
    unmet: str = ""
    unconfined: str = ""
    notes: list[str] = field(default_factory=list)

    def failed(self, code: str, message: str) -> "Reply":
        return replace(self, error={"code": code, "message": message[:_MAX_MESSAGE]})


def usage_of(inputs: list[Any], outputs: list[Any], cost: Any = None) -> dict[str, float] | None:
    """Adds up the counts that were reported. With a side missing, there is no usage."""
    sides = [[count for count in side if isinstance(count, int)] for side in (inputs, outputs)]
    if not all(sides):
        return None
    priced = {"costUsd": cost} if isinstance(cost, int | float) and cost > 0 else {}
    return {"inputTokens": sum(sides[0]), "outputTokens": sum(sides[1]), **priced}
