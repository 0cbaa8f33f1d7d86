"""A tool that the host's table does not list: an MCP tool, or one that the host has since gained.

Either is a `call`. Its input is also read for a command or a file, so that a new or renamed tool is
no way around the rules on those.
"""

from __future__ import annotations

import os

from construct_evaluator.effects import Effect
from construct_evaluator.hosts.fields import listed, pick, pick_text
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.events import Event
    from construct_evaluator.hosts.payloads import Payload

_COMMAND = ["command", "cmd"]
# Servers that work on the project at hand name its files so.
_FROM_ROOT = "relative_path"
_PATH = ["file_path", "filePath", "path", "notebook_path", "target_file", "destination", _FROM_ROOT]
_SOURCE = ["source", "old_path", "oldPath"]
_CONTENT = ["content", "contents", "file_text"]
_OLD = ["old_string", "oldString", "old_str", "old_text", "oldText"]
_NEW = ["new_string", "newString", "new_str", "new_text", "newText"]
_CHANGING = ("write", "edit", "create", "replace", "insert", "append", "patch", "move", "rename", "save")
_DELETING = ("delete", "remove")
# A tool with one of these in its name works on a part of its file.
_PARTS = ("_line", "symbol", "insert", "append")
_READING = ("read", "view", "open")


def describe(payload: Payload, event: Event, arguments: Any, bundle: Bundle) -> tuple[Effect, dict[str, Any]]:
    """The `call` effect, and the form that the input seems to have."""
    server, tool = _split(payload, event, bundle)
    whole = server if isinstance(server, Unknown) else f"{server or payload.host}/{tool}"
    facts = {"server": server if server != "" else payload.host, "tool": whole, "arguments": arguments or {}}
    return Effect("call", facts), _guess_form(tool.lower(), arguments, is_mcp=server != "")


def _guess_form(tool: str, arguments: Any, is_mcp: bool) -> dict[str, Any]:
    texts = list(arguments.items()) if isinstance(arguments, dict) else [("text", arguments)]
    for key, text in texts:
        if not is_mcp and isinstance(text, str) and text.lstrip().startswith("*** Begin Patch"):
            return {"patch": key}
    # A server's commands and relative paths may belong to a database or to another machine.
    if not is_mcp and pick_text(arguments, _COMMAND) and not pick_text(arguments, _PATH):
        return {"run": _COMMAND}
    paths = listed(pick(arguments, "paths"))
    if paths and any(verb in tool for verb in _READING):
        is_ours = all(isinstance(one, str) and (not is_mcp or _is_local(one)) for one in paths)
        return {"search": "paths", "names": None} if is_ours else {}
    path = pick_text(arguments, _PATH)
    if path and path == pick_text(arguments, _FROM_ROOT):
        return {**_file_form(tool, arguments), "from_root": True}
    return _file_form(tool, arguments) if path and (not is_mcp or _is_local(path)) else {}


def _file_form(tool: str, arguments: Any) -> dict[str, Any]:
    """What is done to the file that the input names."""
    is_partial = any(part in tool for part in _PARTS)
    if any(verb in tool for verb in _DELETING):
        return {"write": _PATH, "deletes": not is_partial}
    if not (any(verb in tool for verb in _CHANGING) or pick_text(arguments, _CONTENT + _NEW)):
        return {"read": _PATH} if any(verb in tool for verb in _READING) else {}
    form: dict[str, Any] = {"write": _PATH, "old": _OLD, "new": _NEW}
    if is_partial:
        form["new"] = _NEW + _CONTENT
    else:
        form["content"] = _CONTENT
    if pick_text(arguments, [f"edits.0.{key}" for key in _NEW]):
        form["edits"] = "edits"
    if ("move" in tool or "rename" in tool) and pick_text(arguments, _SOURCE):
        form["moves"] = _SOURCE
    return form


def _is_local(path: str) -> bool:
    """Whether a path starts at home, or with two folders that this machine has, as `/api/items` does not."""
    start = "/".join(os.path.dirname(path).split("/")[:3]).rstrip("/")
    return path.startswith("~/") or (path.startswith("/") and os.path.isdir(start))


def _split(payload: Payload, event: Event, bundle: Bundle) -> tuple[str | Unknown, str]:
    """The server and the tool. The server is empty for a tool of the host's own."""
    prefix, separator = payload.table["mcp"]["prefix"], payload.table["mcp"]["separator"]
    server = payload.text("server")
    if not (event.tool.startswith(prefix) or server or payload.kind.get("mcp")):
        return "", event.tool
    name = event.tool.removeprefix(prefix)
    if not separator:
        return server or Unknown("the MCP server"), name
    # Hosts rewrite punctuation in a server's name, and join it with a mark that names may hold too.
    for known in [server] if server else _known_servers(bundle, event.agent):
        if _plain(name).startswith(_plain(known + separator)):
            return known, payload.text("server_tool") or name[len(known + separator) :]
    # Tool names hold underscores more often than server names do, and hyphens less often.
    guessed, found, tool = name.rpartition(separator) if separator == "-" else name.partition(separator)
    if not prefix and not server and (not found or _guess_is_own(guessed)):
        return "", name
    return server or guessed, payload.text("server_tool") or tool


def _guess_is_own(start: str) -> bool:
    """Where nothing marks an MCP tool, `write_file` is not the tool `file` of a server `write`."""
    return start in (*_CHANGING, *_DELETING, *_READING, "run", "exec", "apply", "multi")


def _known_servers(bundle: Bundle, agent: str) -> list[str]:
    """The servers that the policy names, longest first."""
    lines = [line for fence in bundle.fences(agent) for line in fence["lines"] if line["effect"] == "call"]
    named = {pattern.partition("/")[0] for line in lines for pattern in line["patterns"] or ()}
    named.update(bundle.summary("servers"))
    return sorted(named, key=lambda name: (-len(name), name))


def _plain(name: str) -> str:
    return "".join(character if character.isalnum() else "_" for character in name.lower())
