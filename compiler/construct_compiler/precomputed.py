"""Keeps what was worked out from the built-in data, as Python keeps bytecode: beside the code, if it can."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

_Value = TypeVar("_Value")
_FOLDER = Path(__file__).parent / "__pycache__"


def precomputed(name: str, inputs: bytes, compute: Callable[[], _Value]) -> _Value:
    """`inputs` is everything that the value depends on. A user's own files never come through here."""
    file = _FOLDER / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.pickle"
    key = hashlib.sha256(inputs).digest()
    with suppress(OSError, pickle.UnpicklingError, EOFError):
        kept = file.read_bytes()
        if kept.startswith(key):
            return pickle.loads(kept[len(key) :])  # type: ignore[no-any-return]
    value = compute()
    with suppress(OSError):
        _FOLDER.mkdir(exist_ok=True)
        temporary = file.with_suffix(f".{os.getpid()}")
        temporary.write_bytes(key + pickle.dumps(value))
        temporary.replace(file)
    return value
