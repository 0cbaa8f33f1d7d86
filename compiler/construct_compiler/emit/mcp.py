"""Emits MCP servers. A variable stays a reference, in the host's spelling; its value is never read."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from construct_compiler.emit.emission import Emission
from construct_compiler.emit.gaps import Gap
from construct_compiler.emit.targets import HOSTS, Mcp, Target, target
from construct_compiler.outputs import Entry

VARIABLE = re.compile(r"\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}")
# Editors fill these in themselves.
EDITOR_VARIABLES = frozenset({"workspaceFolder", "workspaceFolderBasename", "userHome", "pathSeparator"})
MODELLED_KEYS = ("type", "command", "args", "env", "url", "headers", "hosts")
_BEARER = "Bearer "


@cache
def shared_keys() -> frozenset[str]:
    return frozenset(key for host in HOSTS for key in target(host).mcp.extras)


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """Applies `change` to every string in a JSON value."""
    if isinstance(value, dict):
        return {key: map_text(one, change) for key, one in value.items()}
    if isinstance(value, list):
        return [map_text(one, change) for one in value]
    return change(value) if isinstance(value, str) else value


def emit_server(emission: Emission, name: str, server: dict[str, Any]) -> None:
    entries: dict[tuple[str, str], dict[str, Any]] = {}
    for host in emission.hosts:
        setting = server.get("hosts", {}).get(host.id)
        if setting is not False:
            entry = entries.setdefault((emission.settings_file(host, host.mcp.file), host.mcp.key), {})
            own = setting if isinstance(setting, dict) else {}
            translated = _Translation(emission, host, name, own).entry(server)
            entry |= (translated | entry) | own
    for (path, key), entry in entries.items():
        kept = {field: value for field, value in entry.items() if value is not None}
        emission.outputs.append(Entry(path, (key, name), kept))


class _Translation:
    def __init__(self, emission: Emission, host: Target, name: str, own: dict[str, Any]) -> None:
        self.gaps, self.host, self.name, self.own = emission.gaps, host, name, own
        self.form: Mcp = host.mcp

    def entry(self, server: dict[str, Any]) -> dict[str, Any]:
        form = self.form
        url, stated = server.get("url", ""), server.get("type")
        is_sse = stated == "sse" or (not stated and url.rstrip("/").endswith("/sse"))
        transport = "sse" if is_sse else "http" if url else "stdio"
        fields: dict[str, Any] = {"type": form.types.get(transport) or (stated if form.open else None)}
        if url:
            fields |= {form.urls.get(transport, "url"): url, "headers": server.get("headers")}
        elif form.command_list:
            fields["command"] = [server.get("command"), *server.get("args", ())]
        else:
            fields |= {"command": server.get("command"), "args": server.get("args")}
        fields["env"] = server.get("env")
        fields = {key: value for key, value in fields.items() if value}
        for key, value in server.items():
            if key in MODELLED_KEYS:
                continue
            if key in form.extras or (form.open and key not in shared_keys()):
                fields[key] = value
            elif key != "description":
                self.gaps.report(Gap.MCP_KEY, self.host, f"{self.name}.{key}")
        if form.by_name:
            fields = self._pass_by_name(fields)
        named = {form.renames.get(key, key): value for key, value in fields.items()}
        return {key: self._spelt(key, value) for key, value in named.items() if key not in self.own}

    def _spelt(self, key: str, value: Any) -> Any:
        def reference(match: re.Match[str]) -> str:
            name, default = match[1], match[2] or ""
            if name in EDITOR_VARIABLES and self.form.editor:
                return match[0]
            if not self.form.variable or name in EDITOR_VARIABLES or (default and not self.form.defaults):
                self.gaps.report(Gap.MCP_VARIABLE, self.host, f"{self.name}.{key}")
            spelt = name + default if self.form.defaults else name
            return self.form.variable.replace("NAME", spelt) or match[0]

        return map_text(value, lambda text: VARIABLE.sub(reference, text))

    def _pass_by_name(self, fields: dict[str, Any]) -> dict[str, Any]:
        """For a host that expands nothing, but can hand a variable on whole."""
        keys = self.form.by_name
        for part in ("env", "headers"):
            literal = {}
            for key, value in fields.pop(part, {}).items():
                is_bearer = key.lower() == "authorization" and value.startswith(_BEARER)
                match = VARIABLE.fullmatch(value.removeprefix(_BEARER) if is_bearer else value)
                if not VARIABLE.search(value):
                    literal[key] = value
                elif match and is_bearer:
                    fields[keys["bearer"]] = match[1]
                elif match and part == "headers":
                    fields.setdefault(keys[part], {})[key] = match[1]
                elif match and match[1] == key:
                    fields.setdefault(keys[part], []).append(key)
                if key not in literal and (not match or match[2] or (part == "env" and match[1] != key)):
                    self.gaps.report(Gap.MCP_VARIABLE, self.host, f"{self.name}.{part}.{key}")
            if literal:
                fields[part] = literal
        return fields
