"""The text of git blobs, read in a few large batches so that time and memory both stay small."""

from __future__ import annotations

from construct_evaluator.content.formats.wide_text import wide_text
from construct_evaluator.model.truth import Unknown
from construct_evaluator.system.git import GitError, batch_contents, git

MAX_TEXT_MB = 20
_BATCH_BYTES = 16 << 20
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Blobs:
    """`wanted` lists blobs in the order in which they will be asked for. Others may be asked for too."""

    def __init__(self, top: str, wanted: list[str]) -> None:
        self._top = top
        self._wanted = list(dict.fromkeys(wanted))
        self._positions = {blob: position for position, blob in enumerate(self._wanted)}
        self._sizes: dict[str, int] = {}
        self._next = 0
        self._loaded: dict[str, bytes] = {}
        self._measure(self._wanted)

    def text(self, blob: str) -> str | Unknown:
        """Empty for a binary file."""
        if self._too_large(blob):
            return Unknown(f"the text of a file over {MAX_TEXT_MB} MB")
        if blob not in self._loaded:
            self._load(blob)
        data = self._loaded[blob]
        if (text := wide_text(data)) is not None:
            return text
        # Git's own test for a binary file.
        if b"\0" in data[:8000] or data.startswith(_LFS_POINTER):
            return ""
        return data.decode("utf-8-sig", "replace")

    def size(self, blob: str) -> int:
        if blob not in self._sizes:
            self._measure([blob])
        return self._sizes[blob]

    def _too_large(self, blob: str) -> bool:
        return self.size(blob) > MAX_TEXT_MB << 20

    def _measure(self, blobs: list[str]) -> None:
        for line in self._ask("--batch-check", blobs).decode().splitlines() if blobs else ():
            blob, *_, size = line.split()
            if not size.isdigit():
                raise _unreadable(blob)
            self._sizes[blob] = int(size)

    def _load(self, first: str) -> None:
        batch, total = [first], 0
        # One that is asked for again, or out of turn, must not push out those that are still to be read.
        in_turn = self._positions.get(first, -1) >= self._next
        while in_turn and self._next < len(self._wanted) and total < _BATCH_BYTES:
            blob = self._wanted[self._next]
            self._next += 1
            if blob != first and blob not in self._loaded and not self._too_large(blob):
                batch.append(blob)
                total += self._sizes[blob]
        for blob, content in zip(batch, batch_contents(self._ask("--batch", batch))):
            if content is None:
                raise _unreadable(blob)
            self._loaded[blob] = content
        self._forget_oldest(keep=len(batch))

    def _forget_oldest(self, keep: int) -> None:
        excess = sum(map(len, self._loaded.values())) - 3 * _BATCH_BYTES
        for blob in list(self._loaded)[:-keep]:
            if excess <= 0:
                break
            excess -= len(self._loaded.pop(blob))

    def _ask(self, mode: str, blobs: list[str]) -> bytes:
        return git(self._top, "cat-file", "--buffer", mode, stdin="\n".join(blobs).encode() + b"\n")


def _unreadable(blob: str) -> GitError:
    return GitError(f"git cannot read object {blob}; run `git fsck`")
