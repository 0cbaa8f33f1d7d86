"""Imports the evaluator's modules from their compiled copies, and runs its command.

Python's own finders, specs and locks cost more than most of these modules do, and a call loads over forty.
"""

from __future__ import annotations

import builtins
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import CodeType, ModuleType
    from typing import Any

_PACKAGE = "construct_evaluator"


def run(code_of: Callable[[str], CodeType]) -> None:
    gc.disable()
    _take_over_imports(code_of)
    from construct_evaluator.__main__ import main

    # The launcher takes a status from 100 up as proof that the evaluator ran to its end.
    status = 100 + main(sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    # Tearing the interpreter down would cost a fifth of its start.
    os._exit(status)


def _take_over_imports(code_of: Callable[[str], CodeType]) -> None:
    """For `from ... import` alone. A package is loaded only when it is named, since most hold no code."""
    usual_import = builtins.__import__

    def load(name: str) -> ModuleType:
        if name in sys.modules:
            return sys.modules[name]
        stem = name.replace(".", "/")[len(_PACKAGE) + 1 :]
        try:
            code, package = code_of(stem), name.rpartition(".")[0]
        except FileNotFoundError:
            code, package = code_of(f"{stem}/__init__"), name
        module = sys.modules[name] = type(sys)(name)
        module.__package__ = package
        try:
            exec(code, module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def our_import(
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if not name.startswith(_PACKAGE):
            return usual_import(name, globals, locals, fromlist or (), level)
        module = load(name)
        for member in fromlist or ():
            if not hasattr(module, member):
                setattr(module, member, load(f"{name}.{member}"))
        return module

    builtins.__import__ = our_import
