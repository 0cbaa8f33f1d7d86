"""The script that the launcher runs. Python compiles it anew on every call, so it does little itself.

All other code runs from compiled copies in the state folder. That keeps `__pycache__` out of the committed
folder, and recovers from a copy that was cut short.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_TOP = os.path.dirname(os.path.dirname(_PACKAGE))
_STATE = _TOP + "/state"
if not os.access(_TOP, os.W_OK):
    _STATE = os.path.expanduser(f"~/.cache/construct/{os.stat(_PACKAGE).st_ino}")
# The number is the copies' format. A copy outlives an upgrade that leaves its own source alone.
_COPIES = f"{_STATE}/code.1.{sys.implementation.cache_tag}"
_compiler: "Any" = {}


def code_of(name: str) -> "Any":
    """The code in a file of the package. Raises FileNotFoundError."""
    path, cache = f"{_PACKAGE}/{name}.pysrc", f"{_COPIES}/{name}.code"
    status = os.stat(path)
    stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    try:
        file = os.open(cache, os.O_RDONLY)  # `open` takes twice the system calls.
        copy = os.fstat(file)
        content = os.read(file, copy.st_size)
        os.close(file)
        cached_stamp, _, code = marshal.loads(content)
        # Within the tick in which it was compiled, the file may have changed again and kept its stamp.
        if cached_stamp == stamp and copy.st_ctime_ns != status.st_ctime_ns:
            return code
    except (OSError, EOFError, ValueError, TypeError):
        pass
    if not _compiler:
        with open(_PACKAGE + "/loader/compiler.pysrc", "rb") as source:
            exec(source.read(), _compiler)
    return _compiler["compiled"](path, stamp, cache)


if __name__ == "__main__":
    _importer: "Any" = {}
    exec(code_of("loader/importer"), _importer)
    _importer["run"](code_of)
