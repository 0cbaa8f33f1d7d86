"""Tells a live process from a dead one by a lock, which the system drops when its holder dies.

Nothing is stored and nothing expires, so a slow worker is never taken for a dead one.
"""

import fcntl
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol

# The server gives up on a machine that has vanished after about half a minute.
_KEEPALIVE = "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
_KEY = "hashtextextended('construct ' || %s, 0)"


class Presence(Protocol):
    def hold(self, name: str) -> AbstractContextManager[None]:
        """Waits for the lock, and keeps it inside the block."""

    def is_held(self, name: str) -> bool: ...

    def forget(self, name: str) -> None:
        """Remove whatever is left of a lock that will not be taken again."""

    def close(self) -> None: ...


class FileLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        with (self._folder / f"{name}.lock").open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def is_held(self, name: str) -> bool:
        try:
            descriptor = os.open(self._folder / f"{name}.lock", os.O_RDONLY)
        except FileNotFoundError:
            return False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
        return False

    def forget(self, name: str) -> None:
        (self._folder / f"{name}.lock").unlink(missing_ok=True)

    def close(self) -> None:
        pass


class AdvisoryLocks:
    """Postgres's session locks. Each one that is held has a connection of its own."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._probe = self._connect()

    def _connect(self) -> Any:
        import psycopg

        return psycopg.connect(self._url, autocommit=True, connect_timeout=5)

    def _locked(self, name: str) -> Any:
        connection = self._connect()
        connection.execute(_KEEPALIVE)
        connection.execute(f"SELECT pg_advisory_lock({_KEY})", [name])
        return connection

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        released = threading.Event()
        keeper = threading.Thread(target=self._keep, args=(name, self._locked(name), released), daemon=True)
        keeper.start()
        try:
            yield
        finally:
            released.set()
            keeper.join(1)

    def _keep(self, name: str, connection: Any, released: threading.Event) -> None:
        """A restart of the server drops every lock, so a live holder takes its own again."""
        import psycopg

        while not released.wait(1):
            try:
                connection = self._locked(name) if connection.closed else connection
                connection.execute("SELECT 1")
            except psycopg.Error:
                connection.close()
        connection.close()

    def is_held(self, name: str) -> bool:
        if self._probe.closed:
            self._probe = self._connect()
        return not self._probe.execute(f"SELECT pg_try_advisory_xact_lock_shared({_KEY})", [name]).fetchone()[
            0
        ]

    def forget(self, name: str) -> None:
        pass

    def close(self) -> None:
        self._probe.close()
