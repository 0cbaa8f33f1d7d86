"""The one shell string that a host runs for an event.

It depends on nothing in the policy, since Codex switches a hook off when its text changes. It finds the
project, sources the launcher, and itself answers for an evaluator that is missing or cannot start.
"""

import json
import shlex
from functools import cache
from typing import Any

from construct_compiler.resources import TARGETS, read_builtin
from construct_evaluator.events import BEFORE
from construct_evaluator.git.scripts import LAUNCHER
from construct_evaluator.hook import REFUSED
from construct_evaluator.hosts.answers import answer
from construct_evaluator.hosts.failure import (
    HARMLESS_COMMAND,
    HARMLESS_TOOLS,
    REPAIR,
    TOLD,
    USER_REPAIR,
    failure_text,
    refusal,
)

# The home folder holds a generated folder too, after an install for the user.
_AT_ROOT = "[ -f construct.config.json ] || { [ -d .construct/generated ] && ! [ . -ef ~ ]; }"
_MAIN_CHECKOUT = 'cd "$(git rev-parse --git-common-dir)/.."'
_CAUSE = "its evaluator or Python 3.9+ is missing"


@cache
def hook_table(host: str) -> dict[str, Any]:
    table: dict[str, Any] = read_builtin(TARGETS / host / "hooks.yaml")
    return table


def wired_host(host: str) -> str:
    """The host whose file holds this host's hooks."""
    return str(hook_table(host).get("wired_as", host))


def hook_line(host: str, event: str, agent: str = "") -> str:
    """`event` is the host's own name for it. `agent` is for a line in that agent's own file."""
    host = wired_host(host)
    wiring = hook_table(host)["wiring"]
    line = f"{_find_root(wiring)}; {_launch(host, event, agent, REPAIR)}"
    # The user's login shell may be one that does not speak POSIX.
    return f"exec /bin/sh -c {shlex.quote(line)}" if wiring.get("login_shell") else line


def user_hook_line(host: str, event: str) -> str:
    """For the user's own settings. It stands down where the session has loaded a project's hooks."""
    wiring = hook_table(host)["wiring"]
    start = f'cd "${{{wiring["start_in"]}:-.}}"'
    # A session that starts below the root loads only the local file.
    climb = f"shared={wiring['file']}; until {_AT_ROOT} || [ . -ef .. ]; do shared=; cd -P .. || break; done"
    loaded = f"command -p grep -qs {LAUNCHER} $shared {wiring['local_file']}"
    return f"{start}; {climb}; {loaded} && exit 0; cd ~; {_launch(host, event, '', USER_REPAIR)}"


def _launch(host: str, event: str, agent: str, repair: str) -> str:
    moment = hook_table(host)["events"][event]["moment"]
    arguments = shlex.join(["hook", host, moment, *filter(None, [agent])])
    # The subshell contains a launcher that is cut short or no longer parses.
    launch = f"(set -- {arguments}; . ./{LAUNCHER}; exit 1)"
    broken = _fallback(host, event, moment, failure_text(_CAUSE, repair))
    return f"{launch}; case $? in 0) ;; {REFUSED}) exit 2 ;; *) {broken} ;; esac"


def _find_root(wiring: dict[str, Any]) -> str:
    give_up = "exit 0" if wiring.get("outlives_project") else "break"
    climb = f"until {_AT_ROOT}; do [ . -ef .. ] && {give_up}; cd -P .. || break; done"
    if wiring.get("main_checkout"):
        again = f'{{ cd "$from" && {_MAIN_CHECKOUT} && up; }} 2>/dev/null'
        return f"up() {{ {climb}; }}; from=$PWD; up; [ . -ef .. ] && {again}"
    return f'cd "${{{wiring["start_in"]}:-.}}"; {climb}' if "start_in" in wiring else climb


def _fallback(host: str, event: str, moment: str, text: str) -> str:
    table = hook_table(host)
    go_on = _print(answer(table, event, moment, "pass", "", text if moment in TOLD else ""))
    if moment != BEFORE:
        return go_on
    denial = answer(table, event, moment, "deny", text) if table.get("deny_by_status") else refusal(text)
    refuse = f"{_print(denial)}; echo {shlex.quote(text)} >&2; exit 2"
    if table["events"][event].keys() & {"tool", "mcp"}:
        return refuse  # The event is for one kind of tool only, which is not one that reads.
    tools = "|".join(name for name in HARMLESS_TOOLS if name in _tools_sent_to(host))
    pattern = f'"command": ?"({HARMLESS_COMMAND})"' + (f'|"tool_name": ?"({tools})"' if tools else "")
    return f"if command -p grep -Eq {shlex.quote(pattern)}; then {go_on}; else {refuse}; fi"


def _print(reply: dict[str, Any]) -> str:
    return f"echo {shlex.quote(json.dumps(reply, separators=(',', ':')))}" if reply else ":"


def _tools_sent_to(host: str) -> set[str]:
    """The tools of every host that runs this host's lines."""
    senders = {host, *(sign["host"] for sign in hook_table(host).get("senders", ()))}
    return {name for table in map(hook_table, senders) for name in (*table["tools"], *table["inert"])}
