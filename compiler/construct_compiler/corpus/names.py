"""Ids: the form of a name that is safe in policy, in a file name and on every host."""

import re
import unicodedata

_SPOKEN = str.maketrans({"+": "p", "#": "sharp"})  # so that C, C++ and C# stay apart
_UNSAFE = re.compile(r"[^a-z0-9_]+")
_MAX_LENGTH = 100


def safe_id(name: str) -> str:
    """`C++ Expert` gives `cpp-expert`. Empty when the name has no Latin letter or digit."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return _UNSAFE.sub("-", plain.lower().translate(_SPOKEN))[:_MAX_LENGTH].strip("-")
