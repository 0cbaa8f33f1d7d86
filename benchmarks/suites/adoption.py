"""`construct import` of a few agents and of many, `construct doctor` and `construct init`."""

import shutil
from functools import partial

from benchmarks.measure import CONSTRUCT, Bench, Command

_PROMPT = "- Review the change and report each risk with its file.\n" * 100


def run(bench: Bench) -> None:
    root = bench.repository("project")
    bench.run(Command([CONSTRUCT, "init", "--profile", "minimal"], root))
    bench.compare("doctor, two hosts", Command([CONSTRUCT, "doctor"], root), runs=3)
    new = bench.repository("new")
    undo = partial(bench.run, Command([CONSTRUCT, "uninstall"], new, exits=(0, 2)))
    bench.compare("init, the default team", Command([CONSTRUCT, "init"], new, prepare=undo), runs=3)
    forget = partial(shutil.rmtree, root / ".construct/org", ignore_errors=True)
    for count in (12, 500):
        collection = bench.scratch / f"collection-{count}" / "agents"
        collection.mkdir(parents=True)
        for number in range(count):
            head = f"name: agent-{number}\ndescription: Use when: area {number} changes\ntools: Read, Grep"
            (collection / f"agent-{number}.md").write_text(f"---\n{head}\n---\n{_PROMPT}")
        command = Command([CONSTRUCT, "import", collection], root, prepare=forget)
        bench.compare(f"import, {count} agents", command, runs=3)
