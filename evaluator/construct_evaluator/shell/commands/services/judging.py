"""The entry point, which is loaded only for a command that has one of its tool's cues."""

from __future__ import annotations

from construct_evaluator.shell.commands.arguments import UNLISTED
from construct_evaluator.shell.commands.calls import Call
from construct_evaluator.shell.commands.services.credentials import secrets_printed
from construct_evaluator.shell.commands.services.losses import note_loss
from construct_evaluator.shell.commands.services.wording import Wording

_FARTHEST_TOOL = 12


def note_service(call: Call) -> None:
    """The whole line must have been followed, since what becomes of a command's output matters."""
    wording = Wording(call)
    if wording.tool.get("searches"):
        from construct_evaluator.shell.commands.services.searches import note_harmless_search

        note_harmless_search(wording)
        return
    note_loss(wording, call.run)
    if call.entry is UNLISTED and "destroys" not in call.run and (inner := _tool_within(wording)):
        note_loss(inner, call.run)
    if kind := secrets_printed(wording):
        from construct_evaluator.shell.commands.services.shown import note_shown

        note_shown(wording, kind)


def _tool_within(outer: Wording) -> Wording | None:
    """The tool that an unknown wrapper seems to run, as in `microk8s kubectl` or `devbox run helm`."""
    call, words = outer.call, outer.call.words[:_FARTHEST_TOOL]
    launched = next((at + 1 for at, word in enumerate(words) if word in outer.shape["launching"]), len(words))
    for at in (*range(1, min(2, len(words))), *range(launched, len(words))):
        if outer.entry(words[at]):
            inner = Call(call.line, call.words[at:], call.state, listed=True)
            return Wording(inner)
    return None
