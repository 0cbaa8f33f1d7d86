"""Compiles a file that has no current compiled copy, and keeps one.

In a repository each file starts with a digest of the rest, so that one that was edited never runs.
"""

import __future__

import hashlib
import marshal
import os

# Given to the compiler as a flag, since importing `__future__` would cost each call a fortieth of its time.
_FUTURE = b"from __future__ import annotations"


class SealError(Exception):
    """A file is not what sync wrote."""


def sealed(source: bytes) -> bytes:
    digest = hashlib.sha256(source).hexdigest()[:16]
    return f"# Copied by construct sync. Do not edit. {digest}\n".encode() + source


def compiled(path: str, stamp: tuple[int, ...], cache: str) -> object:
    with open(path, "rb") as file:
        source = file.read().replace(b"\r\n", b"\n")
    if source != sealed(source.partition(b"\n")[2]):
        raise SealError(f"{path[path.rfind('.construct/') :]} has been edited")
    flags = __future__.annotations.compiler_flag if _FUTURE in source else 0
    code = compile(source.replace(_FUTURE, b"", 1), path, "exec", flags, dont_inherit=True, optimize=2)
    try:
        os.makedirs(os.path.dirname(cache), exist_ok=True)
        with open(cache, "wb") as copy:
            copy.write(marshal.dumps((stamp, code)))
    except OSError:
        pass  # A full disk costs speed and nothing else.
    return code
