"""Remembers what was found in each file. It lives in the user's cache folder, never in the project."""

import marshal
import os
import sys
import time
import zlib
from typing import Any

from construct_compiler import resources
from construct_compiler.lint.reading import Job, Record, analyse
from construct_evaluator import __file__ as evaluator_file
from construct_evaluator import __version__

_SECOND = 10**9
_KEPT_SECONDS = 30 * 24 * 3600


class Cache:
    def __init__(self, top: str, enabled: bool = True) -> None:
        folder = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self._path = f"{folder}/construct/lint/{zlib.crc32(os.fsencode(top)):08x}"
        self._enabled = enabled
        self._version = _code_version() if enabled else 0
        self._rows: dict[tuple[str, ...], Any] = self._load() if enabled else {}
        self._started = time.time_ns()
        self._changed = False

    def _load(self) -> Any:
        try:
            with open(self._path, "rb") as file:
                checksum, content = file.read(4), file.read()
            version, rows = marshal.loads(content) if _checksum(content) == checksum else (0, {})
        except (OSError, ValueError, EOFError, TypeError):
            return {}
        return rows if version == self._version else {}

    def records(self, jobs: list[Job]) -> dict[str, Record]:
        records, stale = {}, []
        for job in jobs:
            row = self._rows.get(_key(job))
            if row and row[0] == _stamp(job) and row[1] >= job.in_full:
                records[job.path] = row[2]
            else:
                stale.append(job)
        records |= analyse(stale)
        for job in stale if self._enabled else ():
            record = records[job.path]
            if self._is_settled(job) and all(finding[0] != "secret" for finding in record[-1]):
                self._rows[_key(job)] = _stamp(job), job.in_full, record
                self._changed = True
        return records

    def _is_settled(self, job: Job) -> bool:
        """A file saved within one tick of the clock can change again and keep its times."""
        changed = job.status.st_ctime_ns if job.status else self._started
        tick = 2 * _SECOND if changed % _SECOND == 0 else _SECOND // 50
        return changed + tick < self._started

    def save(self) -> None:
        if not self._changed:
            return
        content = marshal.dumps((self._version, self._rows))
        folder, staged = os.path.dirname(self._path), f"{self._path}.{os.getpid()}"
        try:
            os.makedirs(folder, mode=0o700, exist_ok=True)
            with open(staged, "wb") as file:
                file.write(_checksum(content) + content)
            os.replace(staged, self._path)
            for entry in os.scandir(folder):
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(entry.path)
        except OSError:
            pass  # without a cache the next run is slower, and no less right


def _key(job: Job) -> tuple[str, ...]:
    return job.path, job.role.kind, job.role.home


def _stamp(job: Job) -> tuple[int, ...]:
    return (job.status.st_mtime_ns, job.status.st_ctime_ns, job.status.st_size) if job.status else ()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _code_version() -> int:
    """Changes with the code and the tables that findings come from, in a checkout as in a release."""
    lint = os.path.dirname(__file__)
    folders = [lint, f"{lint}/rules", f"{lint}/../corpus", f"{os.path.dirname(evaluator_file)}/content"]
    folders += [f"{resources.POLICY}/tables", *(entry.path for entry in os.scandir(resources.TARGETS))]
    files = [entry for folder in filter(os.path.isdir, folders) for entry in os.scandir(folder)]
    times = sorted(entry.stat().st_mtime_ns for entry in files if entry.is_file())
    return zlib.crc32(repr((__version__, sys.hexversion, times)).encode())
