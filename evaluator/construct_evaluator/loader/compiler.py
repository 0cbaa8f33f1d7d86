"""Compiles a file that has no current compiled copy, and keeps one."""

import __future__

import marshal
import os

# Given to the compiler as a flag, since importing `__future__` would cost each call a fortieth of its time.
_FUTURE = b"from __future__ import annotations"


def compiled(path: str, stamp: tuple[int, ...], cache: str) -> object:
    with open(path, "rb") as file:
        source = file.read()
    flags = __future__.annotations.compiler_flag if _FUTURE in source else 0
    code = compile(source.replace(_FUTURE, b"", 1), path, "exec", flags, dont_inherit=True, optimize=2)
    try:
        os.makedirs(os.path.dirname(cache), exist_ok=True)
        with open(cache, "wb") as copy:
            copy.write(marshal.dumps((stamp, code)))
    except OSError:
        pass  # A full disk costs speed and nothing else.
    return code
