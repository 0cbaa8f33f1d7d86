"""The built-in data: where it is, and what was worked out from it.

Results are kept as Python keeps bytecode: beside the code, if that can be written.
"""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

_Value = TypeVar("_Value")
_FOLDER = Path(__file__).parent / "__pycache__"
_PACKAGES = Path(__file__).resolve().parent.parent
# Beside the packages in a wheel, and at the top of a checkout.
DATA = _PACKAGES / "construct_data" if (_PACKAGES / "construct_data").is_dir() else _PACKAGES.parent

POLICY = DATA / "policy"
RULES = DATA / "rules"
SPECIALISTS = DATA / "specialists"
TARGETS = DATA / "targets"


def read_builtin(file: Path) -> Any:
    """The value in a built-in YAML file."""
    text = file.read_bytes()

    def parse() -> Any:
        import yaml

        return yaml.load(text, yaml.CSafeLoader)

    return precomputed(str(file.relative_to(DATA)), text, parse)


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
