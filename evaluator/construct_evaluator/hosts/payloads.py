"""Reads a host's payload and words the answer, both by the table of the host that really sent it."""

from __future__ import annotations

import os

from construct_evaluator.system import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle

# Most hosts copy Claude Code's names. A table's `fields` lists the differences.
_FIELDS = {
    "session": "session_id",
    "cwd": "cwd",
    "agent": "agent_type",
    "agent_id": "agent_id",
    "tool": "tool_name",
    "input": "tool_input",
    "call_id": "tool_use_id",
    "prompt": "prompt",
    "typed": "prompt",
    "message": "last_assistant_message",
}


class PayloadError(Exception):
    """The host sent something that its table does not describe."""


class Payload:
    """A payload, with the table of the host that really sent it.

    wired  The host that the hook line was written for. Some hosts run another host's lines.
    name   The host's name for the event. `kind` is that event's row in the table.
    """

    def __init__(self, data: dict[str, Any], wired: str, moment: str, bundle: Bundle) -> None:
        tables = bundle.table("hosts")
        self.data = data
        self.bundle = bundle
        self.wired = self.host = wired
        while (sender := _sender(tables[self.host], data)) not in (None, self.host):
            self.host = sender
        self.table = tables[self.host]
        events = self.table["events"]
        self.name = pick_text(data, "hook_event_name")
        if self.name not in events:
            self.name = next((name for name in events if events[name]["moment"] == moment), self.name)
        self.kind = events.get(self.name, {"moment": moment})
        self.fields = {**_FIELDS, **self.table.get("fields", {}), **self.kind.get("fields", {})}

    def text(self, field: str) -> str:
        return pick_text(self.data, self.fields.get(field))

    def cwd(self, root: str) -> str:
        return os.path.join(root, self.text("cwd")).rstrip("/") or "/"


def _sender(table: dict[str, Any], data: dict[str, Any]) -> Any:
    """The host whose signs the payload and the environment show, or None."""
    for sign in table.get("senders", ()):
        in_environment = "variable" not in sign or sign["variable"] in os.environ
        if in_environment and all(key in data for key in sign.get("keys", ())):
            return sign["host"]
    return None


def pick(value: Any, paths: str | list[str] | None) -> Any:
    """The value at a dotted path. Of several paths, the first that holds something wins."""
    empty = None
    for path in listed(paths):
        found = value
        for step in path.split("."):
            found = _step(decoded(found), step)
        if found:
            return found
        empty = found if empty is None else empty
    return empty


def pick_text(value: Any, paths: str | list[str] | None) -> str:
    found = pick(value, paths)
    return found if isinstance(found, str) else ""


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def decoded(value: Any) -> Any:
    """Some hosts send an object as a string of JSON."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            return jsonio.loads(value)
        except ValueError:
            pass
    return value


def fits(value: Any, wanted: Any) -> bool:
    """A text fits by its start, an object by the keys wanted, and a list by any item. `True` takes any."""
    if wanted is True:
        return bool(value)
    if isinstance(wanted, str):
        return isinstance(value, str) and value.lstrip().startswith(wanted)
    return any(
        isinstance(item, dict) and all(fits(item.get(key), part) for key, part in wanted.items())
        for item in listed(value)
    )


def _step(value: Any, step: str) -> Any:
    if isinstance(value, list) and step.isdigit() and int(step) < len(value):
        return value[int(step)]
    return value.get(step) if isinstance(value, dict) else None


def answer(
    table: dict[str, Any], event: str, moment: str, verdict: str, text: str, notice: str = ""
) -> dict[str, Any]:
    """`text` is for the model and `notice` for the person. An empty answer is no opinion.

    A verdict that has no shape at this moment becomes a warning, and a warning that has none is
    told to the person: so a warning at a stop never forces another turn.
    """
    shapes = table["answers"].get(moment, {})
    if verdict == "ask" and "ask" not in shapes:
        verdict = "deny"
    if verdict == "deny" and "deny" not in shapes:
        verdict = "warn"
    if verdict == "warn" and "warn" not in shapes:
        verdict, notice = "pass", "\n".join(filter(None, (text, notice)))
    text = text[: table.get("max_context")]
    shaped: dict[str, Any] = _filled(shapes.get(verdict, {}), {"$text": text, "$event": event})
    if notice and "notice" in table:
        shaped[table["notice"]] = notice
    return shaped


def _filled(shape: Any, values: dict[str, str]) -> Any:
    if isinstance(shape, dict):
        return {key: _filled(part, values) for key, part in shape.items()}
    return values.get(shape, shape)
