"""Compiles a file that has no current compiled copy, and keeps one.

In a repository each file starts with a digest of the rest, so that one that was edited never runs.
"""

import __future__

import hashlib
import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# Given to the compiler as a flag, since importing `__future__` would cost each call a fortieth of its time.
_FUTURE = b"from __future__ import annotations"
_DIGITS = 16


class SealError(Exception):
    """A file is not what sync wrote."""


def sealed(source: bytes) -> bytes:
    return f"# Copied by construct sync. Do not edit. {_digest(source)}\n".encode() + source


def compiled(path: str, stamp: tuple[int, ...], cache: str) -> "CodeType":
    with open(path, "rb") as file:
        source = file.read().replace(b"\r\n", b"\n")
    seal, _, rest = source.partition(b"\n")
    if source != sealed(rest):
        raise SealError(f"{path[path.rfind('.construct/') :]} has been edited")
    code = _kept(cache, seal) or _compile(source, path)
    content = marshal.dumps((stamp, seal, code))
    partial = f"{cache}.{os.getpid()}"  # Another hook may be reading the copy.
    try:
        os.makedirs(os.path.dirname(cache), exist_ok=True)
        with open(partial, "wb") as copy:
            copy.write(content + _digest(content).encode())
        os.replace(partial, cache)
    except OSError:  # A full disk costs speed and nothing else.
        if os.path.exists(partial):
            os.unlink(partial)
    return code


def _kept(cache: str, seal: bytes) -> "CodeType | None":
    """A file that was only copied or checked out again has a new stamp, and the same code.

    So has one that was repaired after a replace in every file, which may have reached its copy too.
    """
    try:
        with open(cache, "rb") as file:
            content = file.read()
    except OSError:
        return None
    if content[-_DIGITS:] != _digest(content[:-_DIGITS]).encode():
        return None
    _, kept_seal, code = marshal.loads(content)
    return code if kept_seal == seal else None


def _compile(source: bytes, path: str) -> "CodeType":
    flags = __future__.annotations.compiler_flag if _FUTURE in source else 0
    code: CodeType = compile(
        source.replace(_FUTURE, b"", 1), path, "exec", flags, dont_inherit=True, optimize=2
    )
    return code


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]
