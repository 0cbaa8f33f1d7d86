"""What triggers add to both hooks of a call, against the same call in a project that has none."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.measure import Bench, Command
from benchmarks.suites.hook import hook_command, project, tool_call

TRIGGERS = """
trigger check { on write "**/*.py" run "true", "{paths}" }
trigger guide { on write "migrations/**" tell "Read the guide." }
"""


def run(bench: Bench) -> None:
    files = {f"lib/part{n // 100}/unit{n}.py": "x = 1\n" for n in range(2000)}
    plain = project(bench, "no-triggers", "minimal", files)
    using = project(bench, "triggers", "minimal", files | {".construct/org/policy/triggers.cx": TRIGGERS})
    for name, tool, arguments, doing in (
        ("an edit that fires none", "Write", {"file_path": "README.md", "content": "1"}, "true"),
        ("an edit that is told of", "Write", {"file_path": "migrations/1.sql", "content": "1"}, "true"),
        ("an edit that runs a program", "Write", {"file_path": "src/app.py", "content": "1"}, "true"),
        ("a script that writes nothing", "Bash", {"command": "./script"}, "true"),
        ("a script that writes 100 files", "Bash", {"command": "./script"}, "sed -i s/^/x/ lib/part0/*"),
    ):
        ours, without = (_both_hooks(root, tool, arguments, doing) for root in (using, plain))
        bench.compare(name, ours, without, "no triggers")


def _both_hooks(root: Path, tool: str, arguments: dict[str, Any], doing: str) -> Command:
    before, after = (
        hook_command(root, "claude", tool_call(root, tool, moment, **arguments))
        for moment in ("before", "after")
    )
    (root / ".git/before").write_bytes(before.stdin)
    line = f"({before.argv[2]}) < .git/before; {doing}; {after.argv[2]}"
    return replace(after, argv=["/bin/sh", "-c", line])
