"""Tells a formatter's pass over a generated file from a change to what it says."""

import hashlib
import json
import re
from functools import lru_cache

from construct_compiler.ownership.text import encode

_FRONT_MATTER = re.compile(rb"---\r?\n(?:.*\n)*?---(?=\r?\n|\Z)")
_KEY_EDGE = re.compile(rb"\n(?=\S)|:(?=\s)")
# A list's bullet or number, a horizontal rule, or the row under a table's head.
_LINE_MARKUP = re.compile(rb"\n[ \t]*(?:(?:[-+*]|\d+[.)])(?=[ \t])|[-|:*_][-|:*_ ]{2,}(?=\r?\n|\Z))")
_EMPHASIS = bytes.maketrans(b"_", b"*")
# Formatters also respell YAML, and the code in fenced blocks.
_LAYOUT = b" \t\r\n\\'\",;"


def wording(path: str, content: str | bytes) -> frozenset[str]:
    """A digest that ignores layout. There is none for a kind of file whose layout has meaning."""
    if path.endswith((".md", ".mdc")):
        words = _markdown(encode(content))
    elif path.endswith(".json"):
        words = _json(encode(content))
    elif path.endswith(".js"):
        # Prettier sets or drops these even where it is told to leave a statement alone.
        words = re.sub(rb";?\r?\n", b"\n", encode(content))
    else:
        return frozenset()
    return frozenset((hashlib.sha256(words).hexdigest()[:12],))


def _json(data: bytes) -> bytes:
    try:
        return json.dumps(json.loads(data), sort_keys=True).encode()
    except (ValueError, RecursionError):
        return data


def _markdown(data: bytes) -> bytes:
    end = found.end() if (found := _FRONT_MATTER.match(data)) else 0
    # Where a key starts and ends decides what it means, so that much of the front matter's layout counts.
    head = _KEY_EDGE.sub(b"\0", data[:end]).translate(None, _LAYOUT)
    return head + _prose_digest(data[end:])


# Each host's copy of a prompt comes right after the last.
@lru_cache(maxsize=1)
def _prose_digest(prose: bytes) -> bytes:
    return hashlib.sha256(_LINE_MARKUP.sub(b"", b"\n" + prose).translate(_EMPHASIS, _LAYOUT)).digest()
