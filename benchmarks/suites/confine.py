"""What confining a command costs, in a small and a large repository, and against another sandbox."""

import json
import os
import shlex
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import CONSTRUCT, TOOLS, Bench, Command
from benchmarks.suites.hook import hook_command, project, tool_call
from construct_evaluator.system.layout import CONFIG, LAUNCHER

FILES = 50_000
GOAL, PEER_GOAL = 4, 0.2
PEER, PEER_NAME = TOOLS / "bin/srt", "sandbox-runtime 0.0.84"
RUNS = 15
_PEER_SETTINGS = {
    "network": {"allowedDomains": [], "deniedDomains": []},
    "filesystem": {"denyRead": [], "allowWrite": ["tests"], "denyWrite": []},
}
_WRITE = "echo a > tests/made.txt"


def run(bench: Bench) -> None:
    settings = bench.scratch / "peer.json"
    settings.write_text(json.dumps(_PEER_SETTINGS))
    if not PEER.exists():
        print("sandbox-runtime is not installed: run scripts/install-hosts")
    for count in (10, FILES):
        sources = {f"src/part{n // 100}/module{n}.py": f"VALUE = {n}\n" for n in range(count)}
        root = project(bench, f"files-{count}", "rnd", sources | {"tests/test_a.py": ""})
        for name, script in (("`true`", "true"), ("one write", _WRITE)):
            ours, title = _confined(root, script), f"{name}, {count:,} files"
            bench.compare(title, ours, goal=GOAL, runs=RUNS)
            if PEER.exists():
                path = {"PATH": f"{TOOLS / 'bin'}:{os.environ['PATH']}"}
                peer = Command([PEER, "--settings", settings, "-c", script], root, env=path)
                bench.compare(title, ours, peer, PEER_NAME, goal=PEER_GOAL, runs=3)
    installed = Command([CONSTRUCT, "exec", "--as", "cx-qa", "--", "true"], root)
    bench.compare("`construct exec -- true`", installed, goal=GOAL, runs=RUNS)
    many = "for n in $(seq 2000); do echo a > tests/made$n.txt; done"
    plain = Command(["sh", "-c", many], root)
    bench.compare("2,000 writes", _confined(root, many), plain, "unconfined", runs=3)
    _time_a_session(bench, root)


def _confined(root: Path, script: str) -> Command:
    return Command(["sh", LAUNCHER, "exec", "--as", "cx-qa", "--", "sh", "-c", script], root)


def _time_a_session(bench: Bench, root: Path) -> None:
    (root / CONFIG).write_text(json.dumps(json.loads((root / CONFIG).read_text()) | {"confine": True}))
    bench.run(Command([CONSTRUCT, "sync"], root))
    lines = bench.scratch / "lines.sh"
    start = hook_command(root, "claude", {"hook_event_name": "SessionStart", "cwd": str(root)})
    bench.run(replace(start, env={"CLAUDE_ENV_FILE": str(lines)}))
    before = hook_command(root, "claude", tool_call(root, "Bash", command="ls src"))
    script = f"{lines.read_text()}: && eval {shlex.quote('ls src')} && pwd -P"
    shell = Command(["/bin/bash", "-c", script], root, prepare=lambda: bench.run(before))
    bench.compare("Claude Code's shell, with `confine`", shell, goal=GOAL, runs=RUNS)
    bench.compare("the hook before it", replace(before, prepare=lambda: bench.run(shell)), runs=RUNS)
