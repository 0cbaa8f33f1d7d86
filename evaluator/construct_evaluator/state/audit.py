"""The audit log: JSON lines, each sealed with a hash that covers the hash of the line before.

The log is a row of segment files, each named for its first record. A small `head` file holds the last
record's number and hash. It is the writers' lock, it spares an append from reading the log, and it is
how the loss of the newest records shows.
"""

from __future__ import annotations

import os
import time

from construct_evaluator import jsonio
from construct_evaluator.state.store import Lock, digest, names_in, open_file, remove, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

VERSION = 1
SEGMENT_BYTES = 8 * 1024 * 1024
SEGMENTS = 12
NO_HASH = "0" * 64

_SUFFIX = ".jsonl"
_SEAL = b',"hash":"%s"}\n'
_SEAL_SIZE = len(_SEAL % NO_HASH.encode())
_HEAD_SIZE = 160


class Head:
    """The end of the chain. `first` is the oldest record kept; `size` is the open segment's length."""

    __slots__ = ("first", "found", "hash", "segment", "seq", "size")

    def __init__(self, stored: bytes) -> None:
        try:
            _, seq, self.hash, first, segment, size = stored.decode().split()
            self.seq, self.first, self.segment, self.size = int(seq), int(first), int(segment), int(size)
            self.found = True
        except ValueError:
            self.found = False
            self.seq, self.hash, self.first, self.segment, self.size = 0, NO_HASH, 1, 1, 0

    def save(self, descriptor: int) -> None:
        # One write of a fixed size, in place: a kill cannot tear it and a full disk cannot refuse it.
        text = f"{VERSION} {self.seq} {self.hash} {self.first} {self.segment} {self.size}"
        os.pwrite(descriptor, text.ljust(_HEAD_SIZE - 1).encode() + b"\n", 0)


class AuditLog:
    """The log of the project at `root`. It keeps `segments` files of about `segment_bytes` each."""

    __slots__ = ("folder", "segment_bytes", "segments")

    def __init__(self, root: str, segment_bytes: int = SEGMENT_BYTES, segments: int = SEGMENTS) -> None:
        self.folder = state_path(root, "audit")
        self.segment_bytes = segment_bytes
        self.segments = segments

    def append(self, record: dict[str, Any]) -> None:
        """Add a record, in constant time. Raises OSError, with the chain still whole, when it cannot."""
        with self.lock() as lock:
            head = self.head(lock)
            if head.size >= self.segment_bytes:
                self._open_segment(head, lock)
            log = open_file(self.path(head.segment), os.O_RDWR | os.O_APPEND)
            try:
                size = os.fstat(log).st_size
                if not head.found:
                    head.size = size  # Records that outlived their head stay as a break in the chain.
                    head.save(lock)
                elif size != head.size:
                    _recover(head, log, size)
                    head.save(lock)
                fields = {
                    "version": VERSION,
                    "seq": head.seq + 1,
                    "time": _now(),
                    **record,
                    "prev": head.hash,
                }
                body = jsonio.dumps(fields).encode("utf-8", "replace")[:-1]
                head.hash = digest(body)
                line = body + _SEAL % head.hash.encode()
                if os.write(log, line) < len(line):
                    os.ftruncate(log, head.size)
                    raise OSError("no space left on the disk")
            finally:
                os.close(log)
            head.seq += 1
            head.size += len(line)
            head.save(lock)

    def lock(self) -> Lock:
        return Lock(self.folder + "/head")

    def head(self, lock: int) -> Head:
        return Head(os.pread(lock, _HEAD_SIZE, 0))

    def path(self, segment: int) -> str:
        return f"{self.folder}/{segment:012d}{_SUFFIX}"

    def kept(self) -> list[int]:
        """The segments on disk, oldest first."""
        stems = [name[: -len(_SUFFIX)] for name in names_in(self.folder) if name.endswith(_SUFFIX)]
        return sorted(int(stem) for stem in stems if len(stem) == 12 and stem.isdecimal())

    def records(self, newest_first: bool = False) -> Iterator[dict[str, Any]]:
        """Every line that reads as a record. Whether they are genuine is for `verify` to say."""
        step = -1 if newest_first else 1
        for segment in self.kept()[::step]:
            try:
                with open(self.path(segment), "rb") as file:
                    lines = file.readlines()
            except FileNotFoundError:
                continue
            for line in lines[::step]:
                record = parse(line)
                if record is not None:
                    yield record

    def _open_segment(self, head: Head, lock: int) -> None:
        """Point the head at a new segment before any file changes, so that a kill loses nothing."""
        older = [segment for segment in self.kept() if segment <= head.seq]
        dropped = older[: max(len(older) + 1 - self.segments, 0)]
        head.segment, head.size = head.seq + 1, 0
        if dropped:
            head.first = max(head.first, [*older, head.segment][len(dropped)])
        head.save(lock)
        for segment in dropped:
            remove(self.path(segment))


def parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = jsonio.loads(line.decode())
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and isinstance(record.get("seq"), int) else None


def seal_of(line: bytes) -> str | None:
    """The hash that ends `line`, if it is the right one for the rest of the line."""
    expected = digest(line[:-_SEAL_SIZE])
    return expected if line[-_SEAL_SIZE:] == _SEAL % expected.encode() else None


def follows(line: bytes, previous: str) -> bool:
    return line.endswith(b',"prev":"%s"' % previous.encode(), 0, -_SEAL_SIZE)


def _recover(head: Head, log: int, size: int) -> None:
    """Catch up with a writer that was killed: keep its record if it is whole, and drop it if torn.

    Any other difference is someone's edit. It stays where it is, for `verify` to find.
    """
    extra = os.pread(log, max(size - head.size, 0), head.size)
    on_boundary = not head.size or os.pread(log, 1, head.size - 1) == b"\n"
    if extra and on_boundary and b"\n" not in extra:
        os.ftruncate(log, head.size)
        return
    seal = seal_of(extra)
    if seal and follows(extra, head.hash):
        head.seq, head.hash = head.seq + 1, seal
    elif size and os.pread(log, 1, size - 1) != b"\n":
        size += os.write(log, b"\n")
    head.size = size


def _now() -> str:
    now = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(now)) + f".{int(now % 1 * 1000):03d}Z"
