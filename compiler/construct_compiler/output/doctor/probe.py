"""Fires a harmless call that every policy denies through the hook line that is really installed."""

import json
import os
import re
from pathlib import Path
from typing import Any

from construct_compiler.base.project import Project
from construct_compiler.output.hosts.hook_lines import hook_line, wired_host, wiring_of
from construct_compiler.source.config import load_config
from construct_compiler.source.host_tables.raw import hook_table, host_names
from construct_evaluator.content.formats.jsonc import blank_extras
from construct_evaluator.model.events import BEFORE
from construct_evaluator.system.layout import LAUNCHER
from construct_evaluator.system.processes import ProcessError, run

# Too deeply nested to be checked, so its verdict needs the bundle and the shell parser but no rule.
_COMMAND = "echo construct doctor " + "$(echo " * 200 + ")" * 200
PROBE_SESSION = "construct-doctor"
_RULE = "unparsed-command"
CONFINED_RULE = "construct-files"


def probe(host: str, root: Path | str) -> str | None:
    """None if the call was denied, else what went wrong."""
    event = event_at(host, BEFORE)
    path = wiring_of(host)["file"]
    line = installed_line(host, Path(root), event)
    if line is None:
        return f"{path} has no Construct hook for {event}"
    # Never run a line that someone else wrote.
    if line != hook_line(host, event):
        return f"the Construct hook for {event} in {path} is not the one that sync writes"
    payload = json.dumps(shell_call(host, str(root), _COMMAND) | {"session_id": PROBE_SESSION})
    # Doctor may itself run inside a host, whose variable would name another project.
    variables = (wiring["start_in"] for wiring in map(wiring_of, host_names()) if "start_in" in wiring)
    environment = os.environ | dict.fromkeys(variables, str(root))
    try:
        finished = run(["/bin/sh", "-c", line], str(root), stdin=payload.encode(), env=environment)
    except ProcessError as error:
        return str(error)
    if _RULE.encode() in finished.output:
        return None
    return finished.errors.decode(errors="replace").strip() or "the hook let a forbidden call through"


def is_probe(record: dict[str, Any]) -> bool:
    """Whether an audit record is doctor's own. The session's name alone would not hide a real call."""
    rules = {finding["rule"] for finding in record.get("findings", ())}
    expected = {CONFINED_RULE if record.get("host") == "exec" else _RULE}
    return record.get("session") == PROBE_SESSION and record.get("verdict") == "deny" and rules == expected


def installed_line(host: str, root: Path, event: str) -> str | None:
    wiring = wiring_of(host)
    line = _line_in(wiring, root / wiring["file"], event)
    if line is None and "local_file" in wiring and host in load_config(Project(root)).local_hosts:
        return _line_in(wiring, root / wiring["local_file"], event)
    return line


def _line_in(wiring: dict[str, Any], file: Path, event: str) -> str | None:
    try:
        text = file.read_text(encoding="utf-8")
        if "plugin" in wiring:
            lines = re.search(r"HOOK_LINES = (\{.*?\n\})", text, re.DOTALL)
            return str(json.loads(lines[1])[event]) if lines else None
        entries = json.loads(blank_extras(text))["hooks"][event]
        handlers = [handler for entry in entries for handler in entry.get("hooks", [entry])]
        return next((str(one["command"]) for one in handlers if LAUNCHER in one.get("command", "")), None)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def event_at(host: str, moment: str) -> str:
    """The host's name for a moment."""
    return str(next(name for name, kind in hook_table(host)["events"].items() if kind["moment"] == moment))


def shell_call(host: str, cwd: str, command: str) -> dict[str, Any]:
    """The least that a host sends before it runs a command."""
    tool, form = next((name, form) for name, form in hook_table(host)["tools"].items() if "run" in form)
    payload = {"hook_event_name": event_at(host, BEFORE), "cwd": cwd, "tool_name": tool}
    signs = hook_table(wired_host(host)).get("senders", ())
    marks = dict.fromkeys(next((sign["keys"] for sign in signs if sign["host"] == host), ()), "probe")
    return marks | payload | {"tool_input": {form["run"]: command}}
