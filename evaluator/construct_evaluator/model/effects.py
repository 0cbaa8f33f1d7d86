"""Effects: the few things that every host event, shell command and git change is lowered to.

Rules speak only of effects. `facts.py` lists what one may say of itself.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.facts import Facts

# The fact that an `on` pattern or a fence line is matched against, by kind of effect.
SUBJECTS = {
    "run": "command",
    "read": "path",
    "write": "path",
    "fetch": "url",
    "call": "tool",
    "dispatch": "target",
    "commit": "branch",
    "push": "branch",
    "prompt": "",
    "start": "",
    "stop": "",
}
FILE_EFFECTS = ("read", "write")
# An effect of these kinds cannot do without its subject, so a test must give one.
NEED_SUBJECTS = ("run", "read", "write", "fetch", "call")


class Effect:
    __slots__ = ("call", "facts", "kind", "origin")

    def __init__(self, kind: str, facts: Facts | None = None) -> None:
        self.kind = kind
        self.facts: Facts = {} if facts is None else facts
        # The command line that it was lowered from and that line's folder, so that it can be read again.
        self.origin: tuple[str, Any] | None = None
        # The shell's `Call` that it comes from, for the facts that look at the rest of the command line.
        self.call: Any = None

    @property
    def subject(self) -> Any:
        """What the effect acts on: a command, path, URL, tool, specialist or branch."""
        return self.facts.get(SUBJECTS[self.kind], "")

    @property
    def known_path(self) -> str:
        """The absolute path of a read or a write, for a caller that has ruled out an unknown one."""
        path = self.facts["absolute"]
        if not isinstance(path, str):
            raise TypeError(f"`{path.what}` is unknown")
        return path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Effect) and (other.kind, other.facts) == (self.kind, self.facts)

    def __repr__(self) -> str:
        return f"Effect({self.kind!r}, {self.facts!r})"


def is_opaque(facts: Facts) -> bool:
    """Whether a command may write files that its words do not show."""
    return facts.get("opaque", False) is not False or "unparsed" in facts


def readings(facts: Facts) -> list[list[Any]]:
    """Each way to say a command: its program, its operands, and the indexes of those that may be values."""
    typed = [facts.get("program", ""), facts.get("operands", ()), facts.get("maybe_values", ())]
    return [typed, *facts.get("synonyms", ())]


class Actor:
    """Who acts, and at which layer: "tool" (an agent's call), "commit" (a git hook) or "ci".

    `agent` is the name that the host reports, or None for the main agent and for people.
    """

    def __init__(self, agent: str | None = None, layer: str = "tool") -> None:
        self.agent = agent
        self.layer = layer
