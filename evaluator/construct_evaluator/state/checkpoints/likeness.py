"""Tells a file that was edited from one that was replaced."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_BYTES = 4 << 20
# SQLite's files beside a database. They come and go, and fit only the database that they were written with.
_COMPANIONS = ("-wal", "-shm", "-journal")
_DATABASES = (".db", ".db3", ".sqlite", ".sqlite3")


def is_edit(old: bytes, new: bytes, committed: bytes = b"", share: float = 0.5) -> bool:
    """Whether this share of the old words is still there. The words of committed lines do not count."""
    words = set(b" ".join(set(old.splitlines()).difference(committed.splitlines())).split())
    words = words.difference(committed.split()) or words
    return len(words.intersection(new.split())) >= share * len(words) or new.startswith(old.rstrip())


def kept_its_size(old: int, new: int) -> bool:
    """All that is asked of a file too large to compare."""
    return 2 * new >= old


def is_companion(path: str) -> bool:
    return path.endswith(_COMPANIONS) and path.rpartition("-")[0].endswith(_DATABASES)


def companions_of(paths: Iterable[str]) -> list[str]:
    """The names that SQLite would use beside each of these files that may be a database."""
    return [path + ending for path in paths if path.endswith(_DATABASES) for ending in _COMPANIONS]
