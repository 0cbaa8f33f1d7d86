"""Bytes, stored once under their digest.

Each line of a stored file is one chunk: compressed, then in base64 with the top bits set. Any short pattern
occurs by chance in megabytes of compressed bytes, and a codemod would then rewrite them.
"""

from __future__ import annotations

import binascii
import os
import time
import zlib
from _blake2 import blake2b

from construct_evaluator.system.files import PARTIAL, digest, flipped, move_over, remove, stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

CHUNK = 1 << 20
_SAMPLE = 16 << 10


class Contents:
    """`added` counts the bytes that this object has put on disk."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.added = 0

    def put(self, chunks: Iterable[bytes]) -> str:
        """Gives the digest. Raises OSError."""
        hashed = blake2b(digest_size=32)

        def lines() -> Iterator[bytes]:
            for chunk in chunks:
                hashed.update(chunk)
                yield _packed(chunk)

        staged = f"{self.folder}/{os.urandom(8).hex()}{PARTIAL}"
        stage(staged, lines(), 0o600)
        name = hashed.hexdigest()
        if not self.size(name):
            self.added += os.path.getsize(staged)
        try:
            move_over(staged, f"{self.folder}/{name}")
        except OSError:
            remove(staged)
            raise
        return name

    def put_bytes(self, data: bytes) -> str:
        name = digest(data)
        if self.size(name):
            return name
        return self.put(data[start : start + CHUNK] for start in range(0, len(data) or 1, CHUNK))

    def size(self, name: str) -> int:
        """On disk. It is 0 for what is missing, and for what a power cut left empty."""
        try:
            return os.path.getsize(f"{self.folder}/{name}")
        except OSError:
            return 0

    def chunks(self, name: str) -> Iterator[bytes]:
        """Raises OSError, at the latest after the last chunk, unless these are the bytes that were put."""
        hashed = blake2b(digest_size=32)
        with open(f"{self.folder}/{name}", "rb") as file:
            for line in file:
                try:
                    chunk = zlib.decompress(binascii.a2b_base64(flipped(line[:-1])))
                except (binascii.Error, zlib.error):
                    break
                hashed.update(chunk)
                yield chunk
        if hashed.hexdigest() != name:
            raise OSError("its copy is damaged")

    def read(self, name: str) -> bytes:
        return b"".join(self.chunks(name))


def file_chunks(path: str, deadline: float = float("inf")) -> Iterator[bytes]:
    """Raises OSError, also once `time.monotonic` passes the deadline."""
    # The file may have become a link or a pipe since it was looked at.
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
        while chunk := file.read(CHUNK):
            if time.monotonic() > deadline:
                raise TimeoutError("time ran out")
            yield chunk


def digest_of_file(path: str) -> str:
    hashed = blake2b(digest_size=32)
    for chunk in file_chunks(path):
        hashed.update(chunk)
    return hashed.hexdigest()


def _packed(chunk: bytes) -> bytes:
    # Photos and archives do not shrink, and trying takes ten times as long as storing them.
    is_dense = len(chunk) > 4 * _SAMPLE and len(zlib.compress(chunk[-_SAMPLE:], 1)) > 0.9 * _SAMPLE
    compressed = zlib.compress(chunk, 0 if is_dense else 1)
    return flipped(binascii.b2a_base64(compressed, newline=False)) + b"\n"
