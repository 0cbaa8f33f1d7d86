"""One hook call as a host runs it: the installed line in a shell, from payload to answer."""

import json
import os
import random
import shlex
import shutil
import subprocess
from base64 import b64encode
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.measure import CONSTRUCT, PYTHON, TOOLS, Bench, Command, use_python
from construct_compiler.base.project import Project
from construct_compiler.output.doctor.probe import event_at, installed_line, shell_call
from construct_compiler.source.host_tables.raw import HOSTS
from construct_evaluator.state.audit.log import AuditLog

GOAL = 3
LARGE_GOAL = 4
RUNS = 21
# These hosts hand the line to bash, which starts more slowly than sh.
BASH_HOSTS = ("codex", "copilot", "gemini")
COMMAND = "cd src && grep -n 'def ' app.py | head -20"
DENIED = "git push --force origin main"
SOURCE = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(100))
PEER = TOOLS / "cc-safety-net/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"
ALL_PACKS = "profile everything extends rnd { use discipline }\n"


def run(bench: Bench) -> None:
    root = project(bench, "default", "rnd")
    for host in HOSTS:
        _time(bench, f"{host}: before a command", root, host, shell_call(host, str(root), COMMAND))
    for name, payload in _claude_events(root).items():
        _time(bench, f"claude: {name}", root, "claude", payload)
    _against_peer(bench, root)
    _mid_size_calls(bench, root)
    _large_calls(bench, root)
    _cold_calls(bench, root)
    _untracked_files(bench, root)
    _long_log(bench, project(bench, "everything", "everything"))


def _against_peer(bench: Bench, root: Path) -> None:
    """Both are started through a shell, and each must refuse the harmful command."""
    if not PEER.exists():
        print("cc-safety-net is not installed: run scripts/install-hosts")
        return
    path = {"PATH": os.pathsep.join((str(TOOLS / "bin"), os.environ["PATH"]))}
    for name, text, answer in (("a command", COMMAND, "! "), ("a denied command", DENIED, "")):
        ours = hook_command(root, "claude", shell_call("claude", str(root), text))
        line = f"node {shlex.quote(str(PEER))} hook --claude-code"
        peer = replace(ours, argv=["/bin/sh", "-c", line], env=path)
        bench.run(replace(peer, argv=["/bin/sh", "-c", f"{answer}{line} | grep -q deny"]))
        bench.compare(f"claude: {name}", ours, peer, "cc-safety-net 2.4.5", goal=0.25)


def _mid_size_calls(bench: Bench, root: Path) -> None:
    source = Path(shutil.__file__).read_text()[:30_000]
    steps = [(f"    return value + {n}", f"    return value - {n}") for n in range(11, 99, 11)]
    edits = [{"old_string": old, "new_string": new} for old, new in steps]
    added = "".join(f"+{line}\n" for line in source.splitlines()[:60])
    hunks = "".join(f"@@\n-{old}\n+{new}\n" for old, new in steps)
    patch = "".join(f"*** Add File: src/part{n}.py\n{added}" for n in range(4))
    patch = f"*** Begin Patch\n{patch}*** Update File: src/app.py\n{hunks}*** End Patch\n"
    for host, name, payload in (
        ("claude", "a 30 kB write", tool_call(root, "Write", file_path=f"{root}/src/new.py", content=source)),
        ("claude", "8 edits", tool_call(root, "MultiEdit", file_path=f"{root}/src/app.py", edits=edits)),
        ("codex", "a patch of 5 files", tool_call(root, "apply_patch", command=patch)),
    ):
        _time(bench, f"{host}: {name}", root, host, payload)


def _large_calls(bench: Bench, root: Path) -> None:
    text = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(23_000))
    (root / "src/large.py").write_text(text)
    edit = {"old_string": "value + 7\n", "new_string": "value - 7\n"}
    for name, payload in {
        "a 1 MB write": tool_call(root, "Write", file_path=f"{root}/src/new.py", content=text),
        "an edit of a 1 MB file": tool_call(root, "Edit", file_path=f"{root}/src/large.py", **edit),
    }.items():
        bench.compare(f"claude: {name}", hook_command(root, "claude", payload), goal=LARGE_GOAL)
    for kind, other in _large_texts().items():
        payload = tool_call(root, "Write", file_path=f"{root}/src/new.txt", content=other)
        bench.compare(f"claude: a 1 MB write of {kind}", hook_command(root, "claude", payload))


def _large_texts() -> dict[str, str]:
    """Long words, marks and characters outside ASCII each cost the secret scan more."""
    chance = random.Random(1)
    source = "".join(file.read_text() for file in sorted(Path(random.__file__).parent.glob("[a-f]*.py")))
    packages = {
        f"node_modules/part-{n}": {
            "version": f"1.2.{n}",
            "resolved": f"https://packages.example/part-{n}/-/part-{n}-1.2.{n}.tgz",
            "integrity": "sha512-" + b64encode(chance.randbytes(64)).decode(),
        }
        for n in range(5000)
    }
    texts = {
        "library code": source * 2,
        "code without spaces": "".join(source.split()) * 3,
        "a lock file": json.dumps(packages, indent=2),
        "Chinese text": "".join(chr(chance.randrange(0x4E00, 0x9000)) for _ in range(400_000)),
    }
    return {kind: text.encode()[:1_000_000].decode(errors="ignore") for kind, text in texts.items()}


def _cold_calls(bench: Bench, root: Path) -> None:
    call = hook_command(root, "claude", shell_call("claude", str(root), COMMAND))
    changes = count()

    def sync() -> None:
        gate = f'gate changing {{ on run "task{next(changes)}" deny "No." }}\n'
        (root / ".construct/org/policy/changing.cx").write_text(gate)
        bench.run(Command([CONSTRUCT, "sync"], root))

    def forget() -> None:
        shutil.rmtree(Project(root).state)
        use_python(root)

    def forget_everywhere() -> None:
        shutil.rmtree(Path.home() / ".cache/construct/evaluator")
        forget()

    bench.compare("claude: the first call after a sync", replace(call, prepare=sync), goal=GOAL, runs=3)
    bench.compare("claude: the first call in a clone", replace(call, prepare=forget), goal=8)
    bench.compare("claude: the first call on a machine", replace(call, prepare=forget_everywhere), goal=8)
    # Permissions do not bind root, so the folder is mounted read-only in a namespace of its own.
    mount = ["unshare", "-rm", "sh", "-c", 'mount -o bind,ro "$0" "$0" && cd "$0" && exec "$@"', str(root)]
    if subprocess.run([*mount, "true"], capture_output=True).returncode == 0:
        forget()
        locked = replace(
            call, argv=[*mount, *call.argv], env={"PATH": f"{Path(PYTHON).parent}:/usr/bin:/bin"}
        )
        usual = replace(call, argv=[*mount[:4], mount[4].replace(",ro", ""), root, *call.argv])
        bench.compare("claude: a call in a read-only clone", locked, usual, "a writable clone", goal=1.5)


def _untracked_files(bench: Bench, root: Path) -> None:
    """A specialist under contract starts with a snapshot, for which git must list the dirty files."""
    for number in range(9000):
        file = root / f"data/part{number // 100}/row{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{number}\n")
    dispatch = tool_call(root, "Agent", subagent_type="cx-engineer", prompt="Add a step.")
    _time(bench, "claude, 9,000 untracked files: a dispatch", root, "claude", dispatch)
    agent = {"agent_type": "cx-engineer", "agent_id": "2", "cwd": str(root)}
    start = hook_command(root, "claude", {"hook_event_name": event_at("claude", "agent-start"), **agent})
    sessions = Project(root).state / "sessions"
    start = replace(start, prepare=lambda: shutil.rmtree(sessions, ignore_errors=True))
    bench.compare("claude, 9,000 untracked files: a specialist's start", start)
    script = partial(tool_call, root, "Bash", command="sh tests/check.sh")
    before, after = (hook_command(root, "claude", script(moment) | agent) for moment in ("before", "after"))
    bench.compare("claude, 9,000 untracked files: before its script", before)
    after = replace(after, prepare=lambda: bench.run(before))
    bench.compare("claude, 9,000 untracked files: after its script", after)
    bench.compare("`git status` of the same", Command(["git", "status", "--porcelain", "-uall"], root))


def _long_log(bench: Bench, root: Path) -> None:
    call = shell_call("claude", str(root), COMMAND)
    bench.run(hook_command(root, "claude", call))
    log = AuditLog(str(root))
    record = {key: value for key, value in next(iter(log.records())).items() if key not in ("hash", "prev")}
    for _ in range(100_000):
        log.append(record)
    for name, payload in {
        "before a command": call,
        "before an edit": _claude_events(root)["before an edit"],
    }.items():
        _time(bench, f"claude, all packs, 100,000 records: {name}", root, "claude", payload)


def project(bench: Bench, name: str, profile: str, files: dict[str, str] | None = None) -> Path:
    root = bench.repository(name)
    usual = {"src/app.py": SOURCE, ".construct/org/policy/profile.cx": ALL_PACKS}
    for path, text in (usual | (files or {})).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    bench.run(
        Command([CONSTRUCT, "init", "--hosts", "claude" if files else "all", "--profile", profile], root)
    )
    use_python(root)
    bench.run(Command(["git", "add", "-A"], root))
    bench.run(Command(["git", "commit", "-qm", "Start"], root))
    return root


def tool_call(root: Path, name: str, moment: str = "before", **arguments: Any) -> dict[str, Any]:
    event = {"hook_event_name": event_at("claude", moment), "cwd": str(root), "tool_use_id": "call"}
    return {**event, "tool_name": name, "tool_input": arguments}


def _claude_events(root: Path) -> dict[str, dict[str, Any]]:
    def at(moment: str, **fields: Any) -> dict[str, Any]:
        return {"hook_event_name": event_at("claude", moment), "cwd": str(root), **fields}

    tool = partial(tool_call, root)
    file = f"{root}/src/app.py"
    edit = {"file_path": file, "old_string": "value + 7\n", "new_string": "value - 7\n"}
    return {
        "before a read": tool("Read", file_path=file),
        "before an edit": tool("Edit", **edit),
        "before a write": tool("Write", file_path=f"{root}/src/new.py", content=SOURCE),
        "before an MCP call": tool("mcp__notes__find", query="hooks"),
        "before a test run": tool("Bash", command="python -m pytest -q tests"),
        "before a commit": tool("Bash", command="git add -A && git commit -m 'Add a step'"),
        "a denied command": tool("Bash", command=DENIED),
        "a fenced specialist's edit": tool("Edit", **edit) | {"agent_type": "cx-engineer", "agent_id": "1"},
        "after a command": tool("Bash", "after", command=COMMAND),
        "after an edit": tool("Edit", "after", **edit),
        "a prompt": at("prompt", prompt="Add a step."),
        "a stop": at("stop", last_assistant_message="Done."),
        "a start (once a session)": at("start"),
    }


def hook_command(root: Path, host: str, payload: dict[str, Any]) -> Command:
    line = installed_line(host, root, payload["hook_event_name"])
    assert line is not None
    shell = "bash" if host in BASH_HOSTS else "/bin/sh"
    return Command(
        [shell, "-c", line], root, json.dumps({"session_id": "bench", **payload}, ensure_ascii=False).encode()
    )


def _time(bench: Bench, name: str, root: Path, host: str, payload: dict[str, Any]) -> None:
    goal = None if payload["hook_event_name"] == event_at(host, "start") else GOAL
    bench.compare(name, hook_command(root, host, payload), goal=goal, runs=RUNS)
