"""The script that the launcher runs. It is compiled anew on every call, so it stays short.

Modules load from compiled copies in the state folder. That keeps `__pycache__` out of the committed
folder, recovers from a copy that was cut short, and skips a search that costs more than most modules do.
"""

import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_STATE = _PACKAGE + "/../../state"
if not os.access(_PACKAGE + "/../..", os.W_OK):
    _STATE = os.path.expanduser(f"~/.cache/construct/{os.stat(_PACKAGE).st_ino}")
_CACHE = f"{_STATE}/code.{sys.implementation.cache_tag}/"
_compiling: "Any" = {}
_Spec: "Any" = type(sys.__spec__)


class _Importer:
    def find_spec(self, name: str, path: object, target: object = None) -> "Any":
        top, _, rest = name.partition(".")
        if top == "construct_evaluator":
            for ending in (".py", "/__init__.py"):
                if os.access(file := f"{_PACKAGE}/{rest.replace('.', '/')}{ending}", os.F_OK):
                    return _Spec(name, self, origin=file, is_package=ending != ".py")
        return None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: "Any") -> None:
        module.__file__ = path = module.__spec__.origin
        status = os.stat(path)
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        cache = _CACHE + module.__name__
        try:
            with open(cache, "rb", 0) as file:
                cached_stamp, code = marshal.loads(file.readall())
        except (OSError, EOFError, ValueError, TypeError):
            cached_stamp = None
        if cached_stamp != stamp:
            if not _compiling:
                with open(_PACKAGE + "/compiling.py", "rb") as source:
                    exec(source.read(), _compiling)
            code = _compiling["compiled"](path, stamp, cache)
        exec(code, module.__dict__)


if __name__ == "__main__":
    gc.disable()
    sys.meta_path.insert(0, _Importer())
    from construct_evaluator.__main__ import main

    # The launcher takes a status from 100 up as proof that the evaluator ran to its end.
    result = 100 + main(sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    # Tearing the interpreter down would cost a fifth of its start.
    os._exit(result)
