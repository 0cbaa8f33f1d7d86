"""A hook call that takes a checkpoint in a large repository, and the undo after it."""

import shutil
import time
from dataclasses import replace
from functools import partial

from benchmarks.measure import Bench, Command
from benchmarks.suites.hook import hook_command, project, tool_call
from construct_evaluator.system.layout import LAUNCHER

FILES = 50_000
GOAL = 1.5


def run(bench: Bench) -> None:
    sources = {f"src/part{n // 100}/module{n}.py": f"VALUE = {n}\n" for n in range(FILES)}
    root = project(bench, "large", "rnd", sources | {".gitignore": ".env\ndata/\n"})
    # Git reads a file that is as new as its index, which would slow the baseline.
    time.sleep(1)
    bench.run(Command(["git", "status"], root))

    def work() -> None:
        names = [
            *list(sources)[:: FILES // 20],
            ".env",
            *(f"{kind}/{n}" for kind in ("notes", "data") for n in range(15)),
        ]
        for name in names:
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(f"{name} at {time.time()}\n" * 100)

    work()
    status = Command(["git", "status", "--porcelain", "-uall"], root)
    compare = partial(bench.compare, baseline=status, against="`git status`", runs=9)
    prompt = hook_command(root, "claude", {"hook_event_name": "UserPromptSubmit", "prompt": "Go on"})
    compare(f"A prompt, {FILES:,} files, 51 uncommitted", prompt, goal=GOAL)
    compare("A prompt, after all 51 have changed", replace(prompt, prepare=work), goal=GOAL)
    for command in ("git reset --hard", "git clean -fdx", "rm -rf notes"):
        call = hook_command(root, "claude", tool_call(root, "Bash", command=command))
        compare(f"Before `{command}`", replace(call, prepare=work), goal=GOAL)

    def lose() -> None:
        bench.run(call)
        shutil.rmtree(root / "notes")

    compare("`undo --last` of 15 files", Command(["sh", LAUNCHER, "undo", "--last"], root, prepare=lose))
