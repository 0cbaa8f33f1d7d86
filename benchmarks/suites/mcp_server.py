"""The MCP server, as a host speaks to it: its start, and a tool call. All but the first are wall time."""

import json
import subprocess
import sys
import time
from statistics import median
from typing import Any

from benchmarks.measure import CONSTRUCT, FLOOR, Bench, Command

_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}
_REPORT = "The export crashes with an error when the report is empty. "


def run(bench: Bench) -> None:
    root = bench.repository("project")
    bench.run(Command([CONSTRUCT, "init"], root))
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO}).encode() + b"\n"
    sdk = Command([sys.executable, "-c", "import gc; gc.disable(); import mcp.server; gc.freeze()"])
    bench.compare(
        "start and stop", Command([CONSTRUCT, "mcp"], root, hello), sdk, "importing the MCP SDK", runs=5
    )
    floor = median(bench.run(FLOOR).cpu_seconds for _ in range(9))
    with subprocess.Popen(
        [CONSTRUCT, "mcp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        timings = {"start, to the first answer": _ask(server, "initialize", _HELLO)}
        _send(server, {"method": "notifications/initialized"})
        for name, text in (("one line", _REPORT), ("60 kB", _REPORT * 1000)):
            call = {"name": "triage_recommend", "arguments": {"input": text}}
            timings[f"classify {name}"] = median(_ask(server, "tools/call", call) for _ in range(21))
    for name, seconds in timings.items():
        bench.report(name, "interpreter start", seconds / floor, seconds * 1000)


def _send(server: "subprocess.Popen[bytes]", message: dict[str, Any]) -> None:
    assert server.stdin
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()


def _ask(server: "subprocess.Popen[bytes]", method: str, params: dict[str, Any]) -> float:
    assert server.stdout
    started = time.perf_counter()
    _send(server, {"id": time.perf_counter_ns(), "method": method, "params": params})
    answer = json.loads(server.stdout.readline())
    if "result" not in answer or answer["result"].get("isError"):
        raise RuntimeError(f"{method} failed: {answer}")
    return time.perf_counter() - started
