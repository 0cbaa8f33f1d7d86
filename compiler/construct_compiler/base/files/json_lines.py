"""Reads files of JSON lines that other programs and people have written, cut short or saved again."""

import codecs
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic_core import from_json


def files_in(paths: Iterable[Path], suffixes: tuple[str, ...]) -> list[Path]:
    """Each file named, and those with one of the suffixes in each folder. None is listed twice."""
    found: dict[Path, Path] = {}
    for path in paths:
        inside = (one for one in path.rglob("*") if one.suffix.lower() in suffixes and one.is_file())
        for file in sorted(inside) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def objects_in(file: Path, marks: tuple[bytes, ...] = ()) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each line's number and its object, or None if it is damaged.

    With `marks`, a line that looks whole and holds none of them is left out unread.
    """
    for number, line in enumerate(_lines(file), 1):
        text = line.removeprefix(codecs.BOM_UTF8).strip()
        if not text or (marks and text.endswith(b"}") and not any(map(text.__contains__, marks))):
            continue
        value = _decoded(text)
        yield number, value if isinstance(value, dict) else None


def _lines(file: Path) -> Iterator[bytes]:
    with file.open("rb") as stream:
        # PowerShell's `>` writes UTF-16.
        if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield from stream.read().decode("utf-16", "replace").encode().split(b"\n")
        else:
            yield from stream


def _decoded(text: bytes) -> Any:
    try:
        return from_json(text)
    except ValueError:
        pass
    # A host that shortens a text may cut a character in half, which the quick parser refuses.
    try:
        value = json.loads(text.decode(errors="replace"))
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
