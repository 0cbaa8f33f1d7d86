"""A hook call on commands from recorded agent sessions. They are judged, and never run."""

import json
import os
import random
from pathlib import Path
from statistics import median

from benchmarks.measure import FLOOR, Bench, Command
from benchmarks.suites.hook import hook_command, project, tool_call

SAMPLE = 1500
# The slowest calls are timed again, since one run's noise would otherwise set the 99th percentile.
TIMED_AGAIN = SAMPLE // 20


def run(bench: Bench) -> None:
    data = os.environ.get("CONSTRUCT_TEST_DATA")
    if not data:
        print("CONSTRUCT_TEST_DATA does not name a folder of public data")
        return
    root = project(bench, "recorded", "rnd")
    lines = Path(data, "agent-commands/commands.jsonl").read_text().splitlines()
    texts = [json.loads(line)["command"] for line in random.Random(1).sample(lines, SAMPLE)]
    calls = [
        hook_command(root, "claude", tool_call(root, "Bash", command=text.replace("/repo", str(root))))
        for text in texts
    ]

    def measure(call: Command) -> tuple[float, float]:
        seconds = bench.run(call).cpu_seconds
        return seconds / bench.run(FLOOR).cpu_seconds, seconds * 1000

    measure(calls[0])
    figures = [measure(call) for call in calls]
    for at in sorted(range(SAMPLE), key=figures.__getitem__)[-TIMED_AGAIN:]:
        figures[at] = sorted(measure(calls[at]) for _ in range(3))[1]
    ratios, milliseconds = (sorted(column) for column in zip(*figures, strict=True))
    name, top = f"{SAMPLE:,} recorded commands", SAMPLE * 99 // 100
    bench.report(f"{name}: median", "interpreter start", median(ratios), median(milliseconds), goal=2)
    bench.report(f"{name}: 99th percentile", "interpreter start", ratios[top], milliseconds[top], goal=4)
