"""One hook call as a host runs it: the installed line in a shell, from payload to answer."""

import json
from pathlib import Path
from typing import Any

from benchmarks.measure import CONSTRUCT, PYTHON, Bench, Command
from construct_compiler.emit.targets import HOSTS
from construct_compiler.probe import event_at, installed_line, shell_call
from construct_evaluator.state.audit import AuditLog

GOAL = 3
RUNS = 21
# These hosts hand the line to bash, which starts more slowly than sh.
BASH_HOSTS = ("codex", "copilot", "gemini")
COMMAND = "cd src && grep -n 'def ' app.py | head -20"
SOURCE = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(100))
ALL_PACKS = "profile everything extends rnd { use discipline }\n"


def run(bench: Bench) -> None:
    root = _project(bench, "default", "rnd")
    for host in HOSTS:
        _time(bench, f"{host}: before a command", root, host, shell_call(host, str(root), COMMAND))
    for name, payload in _claude_events(root).items():
        _time(bench, f"claude: {name}", root, "claude", payload)

    root = _project(bench, "everything", "everything")
    call = shell_call("claude", str(root), COMMAND)
    bench.run(_command(root, "claude", call))
    log = AuditLog(str(root))
    record = {key: value for key, value in next(iter(log.records())).items() if key not in ("hash", "prev")}
    for _ in range(100_000):
        log.append(record)
    for name, payload in {
        "before a command": call,
        "before an edit": _claude_events(root)["before an edit"],
    }.items():
        _time(bench, f"claude, all packs, 100,000 records: {name}", root, "claude", payload)


def _project(bench: Bench, name: str, profile: str) -> Path:
    root = bench.repository(name)
    for path, text in {"src/app.py": SOURCE, ".construct/org/policy/profile.cx": ALL_PACKS}.items():
        (root / path).parent.mkdir(parents=True)
        (root / path).write_text(text)
    bench.run(Command([CONSTRUCT, "init", "--hosts", "all", "--profile", profile], root))
    # The hook must run on the interpreter that it is compared with.
    (root / ".construct/state/python").write_text(PYTHON + "\n")
    bench.run(Command(["git", "add", "-A"], root))
    bench.run(Command(["git", "commit", "-qm", "Start"], root))
    return root


def _claude_events(root: Path) -> dict[str, dict[str, Any]]:
    def at(moment: str, **fields: Any) -> dict[str, Any]:
        return {"hook_event_name": event_at("claude", moment), "cwd": str(root), **fields}

    def tool(name: str, moment: str = "before", **arguments: str) -> dict[str, Any]:
        return at(moment, tool_name=name, tool_input=arguments)

    file = f"{root}/src/app.py"
    edit = {"file_path": file, "old_string": "value + 7\n", "new_string": "value - 7\n"}
    return {
        "before a read": tool("Read", file_path=file),
        "before an edit": tool("Edit", **edit),
        "before a write": tool("Write", file_path=f"{root}/src/new.py", content=SOURCE),
        "before an MCP call": tool("mcp__notes__find", query="hooks"),
        "before a test run": tool("Bash", command="python -m pytest -q tests"),
        "before a commit": tool("Bash", command="git add -A && git commit -m 'Add a step'"),
        "a denied command": tool("Bash", command="git push --force origin main"),
        "a fenced specialist's edit": tool("Edit", **edit) | {"agent_type": "cx-engineer", "agent_id": "1"},
        "after a command": tool("Bash", "after", command=COMMAND),
        "after an edit": tool("Edit", "after", **edit),
        "a prompt": at("prompt", prompt="Add a step."),
        "a stop": at("stop", last_assistant_message="Done."),
        "a start (once a session)": at("start"),
    }


def _command(root: Path, host: str, payload: dict[str, Any]) -> Command:
    line = installed_line(host, root, payload["hook_event_name"])
    assert line is not None
    shell = "bash" if host in BASH_HOSTS else "/bin/sh"
    return Command([shell, "-c", line], root, json.dumps({"session_id": "bench", **payload}).encode())


def _time(bench: Bench, name: str, root: Path, host: str, payload: dict[str, Any]) -> None:
    goal = None if payload["hook_event_name"] == event_at(host, "start") else GOAL
    bench.compare(name, _command(root, host, payload), goal=goal, runs=RUNS)
