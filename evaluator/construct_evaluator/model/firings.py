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
    """A trigger that one effect set off.

    words    The program and its arguments, with None where every path goes. Empty if it runs nothing.
    refusal  Why the program must not be run.
    paths    The files that set it off, each safe as an argument.
    """

    def __init__(self, trigger: dict[str, Any], effect: Effect) -> None:
        self.trigger = trigger
        self.effect = effect
        self.words: list[str | None] = []
        self.refusal = ""
        self.paths: list[str] = []
        self.text = ""
        self.hint: str = trigger.get("hint", "")

    @property
    def argv(self) -> list[str]:
        return [one for word in self.words for one in (self.paths if word is None else [word])]
