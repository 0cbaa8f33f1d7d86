"""Connects each host to the evaluator, with the host's own deny rules behind it as a backstop."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from construct_compiler.base.resources import TARGETS
from construct_compiler.output.hosts.hook_lines import hook_line, user_hook_line, wired_host
from construct_compiler.output.outputs import ArrayItem, Entry, File, Output
from construct_compiler.source.compile import Compilation
from construct_compiler.source.host_tables.raw import hook_table
from construct_evaluator.model.events import AFTER, BEFORE

_PLAIN_WORDS = re.compile(r"\w[\w.:-]*( \w[\w.:-]*)*", re.ASCII)
# With one of these, a gate's verdict or its reason depends on the call or on the day.
_NOT_ALWAYS = ("when", "observe", "off_until", "dated", "filled")


def wire_hooks(compilation: Compilation) -> list[Output]:
    outputs: list[Output] = []
    for host in dict.fromkeys(map(wired_host, compilation.config.hosts)):
        outputs += host_hooks(host)
        if backstop := hook_table(host)["wiring"].get("deny_commands"):
            outputs += _deny_rules(backstop, _forbidden_commands(compilation.bundle["gates"]))
    return outputs


def user_hooks(host: str, path: str) -> Iterator[Output]:
    """The hooks for every folder that has none of its own. `path` starts at the home folder."""
    for event in hook_table(host)["events"]:
        yield ArrayItem(path, ("hooks", event), hook_entry(host, event, user_hook_line(host, event)))


def agent_hooks(host: str, specialist_id: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each event's hook for an agent's own file. On some hosts only these tell which agent is acting."""
    host = wired_host(host)
    for event, kind in hook_table(host)["events"].items():
        if kind["moment"] in (BEFORE, AFTER):
            yield event, hook_entry(host, event, hook_line(host, event, specialist_id))


def host_hooks(host: str) -> Iterator[Output]:
    wiring, events = hook_table(host)["wiring"], hook_table(host)["events"]
    path, defaults = wiring["file"], wiring.get("defaults", {})
    lines = {event: hook_line(host, event) for event in events}
    if "plugin" in wiring:
        yield File(path, plugin_source(host, lines))
    elif wiring.get("whole_file"):
        hooks = {event: [hook_entry(host, event, lines[event])] for event in events}
        yield File(path, json.dumps({**defaults, "hooks": hooks}, indent=2) + "\n")
    else:
        yield from (Entry(path, (key,), value, default=True) for key, value in defaults.items())
        for event in events:
            item = ArrayItem(path, ("hooks", event), hook_entry(host, event, lines[event]))
            yield item
            if "local_file" in wiring:
                yield replace(item, path=wiring["local_file"], local=True)


def plugin_source(host: str, lines: dict[str, str]) -> str:
    source = (TARGETS / host / hook_table(host)["wiring"]["plugin"]).read_text(encoding="utf-8")
    # A project's linter and formatter reach this folder, and a rewritten plugin would count as a hand edit.
    source = re.sub(r"(?m)^(?=(async |export async )?function )", "// prettier-ignore\n", source)
    # ESLint reports a `disable` that silences nothing, so one rule that the plugin breaks is switched on.
    source = '/* eslint-disable */\n/* eslint no-ternary: "error" */\n' + source
    return source.replace("HOOK_LINES = {}", f"HOOK_LINES = {json.dumps(lines, indent=2)}")


def hook_entry(host: str, event: str, line: str) -> dict[str, Any]:
    """No entry has a matcher: a list of tools would miss each one that a host adds."""
    table = hook_table(host)
    wiring = table["wiring"]
    handler = {**wiring["handler"], "command": line}
    if table["events"][event]["moment"] == BEFORE:
        handler |= wiring.get("guard", {})
    return {"hooks": [handler]} if wiring.get("grouped") else handler


def _forbidden_commands(gates: list[dict[str, Any]]) -> dict[str, str]:
    """The commands that a gate always denies, each with its reason. A host's own rules can repeat these.

    Path rules are left out: a host applies those before the hook, so the model would never be told the
    reason and the audit log would have no record.
    """
    return {
        pattern: f"Construct gate {gate['id']}: {gate['message']} {gate.get('hint') or ''}".strip()
        for gate in gates
        if gate["verdict"] == "deny" and not any(gate.get(key) for key in _NOT_ALWAYS)
        for trigger in gate["on"]
        if trigger["effect"] == "run"
        for pattern in trigger["patterns"] or ()
        if _PLAIN_WORDS.fullmatch(pattern)
    }


def _deny_rules(backstop: dict[str, Any], commands: dict[str, str]) -> list[Output]:
    rules = [
        backstop["rule"].format(
            command=command, words=json.dumps(command.split()), reason=json.dumps(reason, ensure_ascii=False)
        )
        for command, reason in sorted(commands.items())
    ]
    if "keys" in backstop:
        return [ArrayItem(backstop["file"], tuple(backstop["keys"]), rule) for rule in rules]
    text = "\n".join(["# Written by `construct sync`.", *rules, ""])
    return [File(backstop["file"], text)] if rules else []
