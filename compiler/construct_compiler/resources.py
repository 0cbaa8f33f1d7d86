"""Where the built-in data folders are: beside the packages in a wheel, at the top of a checkout."""

from pathlib import Path

_PACKAGES = Path(__file__).resolve().parent.parent
DATA = _PACKAGES / "construct_data" if (_PACKAGES / "construct_data").is_dir() else _PACKAGES.parent

POLICY = DATA / "policy"
RULES = DATA / "rules"
SPECIALISTS = DATA / "specialists"
TARGETS = DATA / "targets"
