"""Which branch a git command finds checked out."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown
from construct_evaluator.shell.commands.calls import Call
from construct_evaluator.shell.interpret.unknown_text import MARK, known


def branch_of(call: Call) -> str | Unknown:
    """The branch checked out, counting a switch earlier in the line."""
    switched = call.state.text("-branch")
    if switched and call.cwd == call.state.cwd:
        return known(switched)
    if MARK in call.cwd or call.line.on_another_machine:
        return Unknown("the current branch")
    return call.line.world.branch(call.line.world.real(call.cwd))
