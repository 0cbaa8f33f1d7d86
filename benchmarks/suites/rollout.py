"""Replaying recorded sessions, exporting the log, and summing up exports."""

import json
import os
from collections import defaultdict
from pathlib import Path

from benchmarks.measure import CONSTRUCT, Bench, Command
from benchmarks.suites.hook import hook_command, project, tool_call
from construct_evaluator.state.audit.log import AuditLog

CALLS_A_SECOND = 2_000
RECORDS = 20_000
OUTPUT = "a line of the tool's output\n" * 40


def run(bench: Bench) -> None:
    if data := os.environ.get("CONSTRUCT_TEST_DATA"):
        lines = Path(data, "agent-commands/commands.jsonl").read_text().splitlines()
        commands = list(map(json.loads, lines))
        _replay(bench, "one short session", commands[:50], edits=True, goal=None)
        _replay(bench, "recorded shell commands alone", commands, edits=False, goal=1)
        _replay(bench, "the same, each with a read and an edit", commands, edits=True, goal=1)
    root = project(bench, "logged", "rnd")
    bench.run(hook_command(root, "claude", tool_call(root, "Bash", command="npm publish")))
    log = AuditLog(str(root))
    record = {key: value for key, value in next(log.records()).items() if key not in ("seq", "hash", "prev")}
    for _ in range(RECORDS):
        log.append(record)
    for form in ("jsonl", "otlp"):
        export = Command([CONSTRUCT, "audit", "export", "--format", form, "-o", form], root)
        bench.compare(f"audit export as {form}, {RECORDS:,} records", export, runs=3)
        bench.compare("report on that export", Command([CONSTRUCT, "report", form, "--json"], root), runs=3)


def _replay(bench: Bench, name: str, commands: list[dict[str, str]], edits: bool, goal: float | None) -> None:
    """The CPU time of the command and all its workers, against the time that the promised rate allows."""
    folder = bench.repository(name)
    sessions: defaultdict[str, list[dict[str, object]]] = defaultdict(list)
    for number, one in enumerate(commands):
        file = f"{one['cwd']}/src/module{number % 200}.py"
        edit = {"file_path": file, "old_string": "a line", "new_string": f"line {number}"}
        calls = [("Read", {"file_path": file}), ("Edit", edit)] if edits else []
        for tool, arguments in [("Bash", {"command": one["command"]}), *calls]:
            call = {"type": "tool_use", "id": f"{tool}{number}", "name": tool, "input": arguments}
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": OUTPUT}
            place = {"sessionId": str(one["session"]), "cwd": one["cwd"], "gitBranch": one["branch"]}
            sessions[one["session"]] += [
                {"type": "assistant", "message": {"content": [call]}, **place},
                {
                    "type": "user",
                    "message": {"content": [result]},
                    "toolUseResult": {"originalFile": OUTPUT},
                    **place,
                },
            ]
    for session, rows in sessions.items():
        (folder / f"{session}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    count = sum(map(len, sessions.values())) // 2
    command = Command([CONSTRUCT, "replay", "--transcripts", "."], folder, exits=(0, 1))
    title = f"replay --transcripts, {count:,} calls: {name}"
    if goal is None:
        bench.compare(title, command, runs=3)
        return
    best = min((bench.run(command) for _ in range(3)), key=lambda sample: sample.cpu_seconds)
    ratio, against = best.cpu_seconds * CALLS_A_SECOND / count, f"{CALLS_A_SECOND:,} calls a second"
    bench.report(title, against, ratio, best.cpu_seconds * 1000, goal, best.peak_megabytes)
