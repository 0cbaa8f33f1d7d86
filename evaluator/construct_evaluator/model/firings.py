"""What a trigger would do about a call. Only a live hook does it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.effects import Effect

# For all the triggers of one call together. It leaves the hook time to answer before its own deadline.
MAX_SECONDS = 12
# In a `run` line, the node that stands for every path that fired the trigger.
EVERY_PATH = "paths"


class Firing:
    """One program to run, or one text to tell, with the effects that led to it."""

    def __init__(
        self, trigger: dict[str, Any], effect: Effect, argv: list[str], text: str, hint: str
    ) -> None:
        self.trigger = trigger
        self.effects = [effect]
        self.argv = argv
        self.text = text
        self.hint = hint
