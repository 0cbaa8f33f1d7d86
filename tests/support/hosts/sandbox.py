"""Runs inside the network namespace: a pickled job comes in, and what happened goes out."""

import contextlib
import fcntl
import os
import pickle
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.hosts.model import Model, serve
from tests.support.hosts.running import Run
from tests.support.hosts.setups import SETUPS

SET_INTERFACE_FLAGS = 0x8914
UP_AND_RUNNING = 0x41
TIMEOUT_SECONDS = 240
RESUMING = {
    "codex": [],
    "gemini": ["--resume", "latest"],
    "opencode": ["--continue"],
    "claude": ["--continue"],
}


def raise_loopback():
    if any(name.startswith(("eth", "en", "wl")) for _, name in socket.if_nameindex()):
        sys.exit("not in an empty network namespace")
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))


def run(job, scratch):
    model = Model(job.threads)
    url = serve(model)
    arguments, environment, files = SETUPS[job.host](job, url)
    home, temp = scratch / "home", scratch / "tmp"
    for folder in (home, temp):
        folder.mkdir()
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    environment |= {
        "HOME": str(home),
        "TMPDIR": str(temp),
        "PWD": str(job.cwd),
        "PATH": job.path,
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "NO_COLOR": "1",
    }
    status = play(job, arguments, environment, scratch)
    if job.reply:
        job.prompt = re.search(job.reply, "\n".join(model.results.values()))[0]
        *options, last = SETUPS[job.host](job, url)[0]
        again = [*options, "resume", "--last", last] if job.host == "codex" else [*options, last]
        status = play(job, again + RESUMING[job.host], environment, scratch)
    text = (scratch / "output").read_text(errors="replace")
    return Run(status, text, model.results, model.seen, model.tools)


def play(job, arguments, environment, scratch):
    with (scratch / "output").open("a") as output:
        host = subprocess.Popen(
            [job.tools / "bin" / job.host, *arguments, *job.args],
            cwd=job.cwd,
            env=environment | job.env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            host.wait(TIMEOUT_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(host.pid, signal.SIGKILL)
    return host.returncode


if __name__ == "__main__":
    raise_loopback()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        pickle.dump(run(pickle.load(sys.stdin.buffer), Path(folder)), sys.stdout.buffer)
