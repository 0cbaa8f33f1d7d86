"""The turns of a scripted model, in words that fit every host."""

import itertools
from dataclasses import dataclass, field

_numbers = itertools.count(1)


@dataclass
class Step:
    id: str = field(init=False, default_factory=lambda: f"call_{next(_numbers):06}")


@dataclass
class Say(Step):
    """End the turn. Later steps play only if the host sends the agent back."""

    text: str


@dataclass
class Call(Step):
    """A tool in the host's own terms. A string input makes a free-form call."""

    tool: str
    input: dict | str
    namespace: str | None = None


@dataclass
class Shell(Step):
    command: str


@dataclass
class Read(Step):
    path: str


@dataclass
class Write(Step):
    path: str
    content: str


@dataclass
class Patch(Step):
    """For Codex, and for OpenCode and Copilot on a GPT-5 model."""

    text: str


@dataclass
class Dispatch(Step):
    """Start a subagent that plays `steps`, and wait for it."""

    agent: str
    steps: list
    prompt: str = "go"
    # Claude Code only.
    in_background: bool = False


@dataclass
class Together(Step):
    """Several calls in one turn."""

    steps: list
