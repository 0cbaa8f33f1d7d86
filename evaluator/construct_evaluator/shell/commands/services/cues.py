"""The look that every command gets. Only one that has a cue of its tool loads the rest of this folder."""

from __future__ import annotations

from construct_evaluator.shell.commands.arguments import UNLISTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.shell.commands.calls import Call

# The `services` table is compiled into the entries of `commands` whose names start so.
SERVICE = "service/"
ANY_TOOL = "*"
# A tool with one of these fields also has the cues that all tools share.
_SHAPED = ("area", "tasks", "requests")
_SPACES = str.maketrans("-_:./=", "      ")


def cued_calls(effects: list[Effect]) -> Iterator[Call]:
    """A program that only the `commands` table lists, such as `cat`, is known to be no service's tool."""
    for effect in effects:
        call = effect.call
        if effect.kind == "run" and call is not None and not call.entry.get("dry_run"):
            tool = tool_of(call)
            if (tool or (tool is None and call.entry is UNLISTED)) and _has_cue(call, tool):
                yield call


def tool_of(call: Call) -> dict[str, Any] | None:
    """The program's entry. `kafka-topics.sh`, `python3.12` and `vercel@latest` go by their plain names."""
    name = call.program.lower().partition("@")[0].removesuffix(".sh")
    tool = call.line.table.get(SERVICE + name)
    if tool is None and name[-1:].isdigit():
        tool = call.line.table.get(SERVICE + name.rstrip("0123456789."))
    return tool


def _has_cue(call: Call, tool: dict[str, Any] | None) -> bool:
    cues = tool.get("cues", []) if tool else []
    if tool is None or not tool.keys().isdisjoint(_SHAPED):
        cues = cues + call.line.table.get(SERVICE + ANY_TOOL, {}).get("cues", [])
    if tool and "searches" in tool:
        return call.names_env_file(call.line.text)
    if tool and " ".join(call.words[1:]) in tool.get("environment", ()):
        return True
    text = " ".join(call.words)
    if tool and ("requests" in tool or "clients" in tool):
        text += call.run.get("code") or call.stdin or ""
    text = f"{text} {text.lower()} {text.lower().translate(_SPACES)} "
    return any(cue in text for cue in cues)
