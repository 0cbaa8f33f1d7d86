"""A host's payload, and which host really sent it."""

from __future__ import annotations

import os

from construct_evaluator.hosts.fields import pick_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle import Bundle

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
    "message": "last_assistant_message",
}


class Payload:
    """A payload, with the table of the host that really sent it.

    `wired` and `moment` are what the hook line was written for. Some hosts run another host's lines.
    """

    __slots__ = ("data", "fields", "host", "kind", "name", "table", "wired")

    def __init__(self, data: dict[str, Any], wired: str, moment: str, bundle: Bundle) -> None:
        tables = bundle.table("hosts")
        self.data = data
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
    for sign in table.get("senders", ()):
        in_environment = "variable" not in sign or sign["variable"] in os.environ
        if in_environment and all(key in data for key in sign.get("keys", ())):
            return sign["host"]
    return None
