"""Tells a live process from a dead one by a lock, which the system drops when its holder dies.

Nothing is stored and nothing expires, so a slow worker is never taken for a dead one.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol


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
