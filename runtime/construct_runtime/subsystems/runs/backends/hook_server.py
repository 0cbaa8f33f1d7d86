"""Calls the hook for a confined host. `hook_relay.py` is the other end."""

import os
import socket
import subprocess  # noqa: TID251  The hook is handed the host's own streams.
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from construct_evaluator.live import seat as hook
from construct_runtime.core.processes import python_module
from construct_runtime.subsystems.runs.backends.hook_relay import SOCKET

_AT_ONCE = 16
_REQUEST_SECONDS = 10


@contextmanager
def serving_hooks(seat: Path, host: str, cwd: Path, env: Mapping[str, str]) -> Iterator[None]:
    """Linux only. No hook is still at work when it ends."""

    def answer(relay: socket.socket) -> None:
        streams: list[int] = []
        with relay, suppress(OSError, ValueError):
            try:
                relay.settimeout(_REQUEST_SECONDS)
                moment, streams, _, _ = socket.recv_fds(relay, 64, 3)
                stdin, stdout, stderr = streams
                argv = [*python_module(hook.__name__), str(seat), host, moment.decode()]
                done = subprocess.run(argv, stdin=stdin, stdout=stdout, stderr=stderr, cwd=cwd, env=env)
                relay.send(bytes([done.returncode % 256]))
            finally:
                for stream in streams:
                    os.close(stream)

    def accept() -> None:
        with suppress(OSError):
            while True:
                hooks.submit(answer, listener.accept()[0])

    with ThreadPoolExecutor(_AT_ONCE) as hooks, socket.socket(socket.AF_UNIX) as listener:
        _bind_in(seat, listener)
        listener.listen()
        accepting = threading.Thread(target=accept, daemon=True)
        accepting.start()
        try:
            yield
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            accepting.join()


def _bind_in(folder: Path, listener: socket.socket) -> None:
    """The folder's own path may be too long for a socket."""
    opened = os.open(folder, os.O_PATH)
    try:
        listener.bind(f"/proc/self/fd/{opened}/{SOCKET}")
    finally:
        os.close(opened)
