"""Each verb of the embedded contract against the same verb of @geraldmaron/construct, and the SDK's rate."""

import json
import os
import subprocess
import time
from pathlib import Path

from benchmarks.measure import CONSTRUCT, TOOLS, Bench, Command
from construct_runtime import recommend_plan

_PEER = TOOLS / "embedded-peer"
_PEER_PROGRAM = _PEER / "node_modules/@geraldmaron/construct/bin/construct"
_AGAINST = "@geraldmaron/construct 2.1.1"
_MODEL = ("--host-model", "anthropic/claude-sonnet-4-6")
_TEXT = ("--text", "The export crashes with an error when the report is empty")
_VERBS = {
    "capability describe": (),
    "intake classify": _TEXT,
    "models resolve": _MODEL,
    "execution resolve": _MODEL,
    "workflow invoke": ("--workflow-type", "prd-draft", *_TEXT, *_MODEL),
}
_PEER_WORDS = {"workflow": "procedure", "--workflow-type": "--procedure-id"}
_REPORTS_A_SECOND = 2000


def run(bench: Bench) -> None:
    if not _PEER_PROGRAM.exists():
        options = ("--prefix", str(_PEER), "--ignore-scripts", "--omit=optional", "--no-audit", "--silent")
        subprocess.run(["npm", "install", *options, "@geraldmaron/construct@2.1.1"], check=True)
    ours, theirs = bench.repository("ours"), bench.repository("theirs")
    bench.run(Command([CONSTRUCT, "init"], ours))
    _classify(bench, ours)
    for verb, arguments in _VERBS.items():
        words = [*verb.split(), *arguments, "--json"]
        peer = Command(["node", _PEER_PROGRAM, *(_PEER_WORDS.get(word, word) for word in words)], theirs)
        bench.compare(verb, Command([CONSTRUCT, *words], ours), peer, _AGAINST, 1, runs=5)
    route = Command([CONSTRUCT, "route", "fix the export of package 7 in module 3"], ours)
    bench.compare("route, empty project", route, runs=3)
    for number in range(20_000):
        (ours / f"package{number // 100}").mkdir(exist_ok=True)
        (ours / f"package{number // 100}/export_{number}.py").touch()
    bench.compare("route, 20,000 files", route, runs=3)


def _classify(bench: Bench, root: Path) -> None:
    data = os.environ.get("CONSTRUCT_TEST_DATA")
    if not data:
        print("The SDK's rate is not measured: CONSTRUCT_TEST_DATA does not name the public data.")
        return
    lines = Path(data, "issue-reports/reports.jsonl").read_bytes().splitlines()
    requests = [{"input": json.loads(line)["text"]} for line in lines]
    recommend_plan(requests[0], root=root)
    start = time.process_time()
    responses = [recommend_plan(request, root=root) for request in requests]
    each = (time.process_time() - start) / len(requests)
    if any("classification" not in response["data"] for response in responses):
        raise RuntimeError("a report was not classified")
    name = f"SDK classifies a report ({1 / each:,.0f} a second)"
    bench.report(name, f"{_REPORTS_A_SECOND:,} a second", each * _REPORTS_A_SECOND, each * 1000, 1)
