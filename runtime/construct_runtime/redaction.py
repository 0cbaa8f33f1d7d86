"""Hides credentials: those of this process's environment, and any text of a known format."""

import os
from functools import lru_cache
from typing import Any

from construct_evaluator.bundle import Bundle
from construct_evaluator.content.secrets import REDACTED, redact
from construct_runtime.policy import builtin_policy

_CREDENTIAL_ENDINGS = (b"KEY", b"TOKEN", b"SECRET", b"PASSWORD", b"PASSPHRASE", b"CREDENTIAL")
_SHORTEST, _LONGEST_WORD = 8, 15
_MAX_REMEMBERED, _LONGEST_REMEMBERED = 10_000, 2000


def credential_variables() -> tuple[bytes, ...]:
    """Names are bytes here, because decoding them all would cost more than the rest of a response."""
    return _credentials_among(tuple(os.environb))


@lru_cache(maxsize=1)
def _credentials_among(names: tuple[bytes, ...]) -> tuple[bytes, ...]:
    return tuple(name for name in names if name.upper().endswith(_CREDENTIAL_ENDINGS))


def redacted(value: Any, bundle: Bundle | None = None) -> Any:
    """A copy of a JSON value with no credential in any field. `bundle` has a project's own formats."""
    held = tuple([os.environb[name] for name in credential_variables()])
    return _copy(value, _cleaner(bundle or builtin_policy().bundle, held))


def scrub(text: str, bundle: Bundle | None = None) -> str:
    return str(redacted(text, bundle))


class _Cleaner(dict[str, str]):
    """Maps a text to its clean form. Most texts come from the policy and recur, so they are remembered."""

    def __init__(self, bundle: Bundle, held: tuple[bytes, ...]) -> None:
        self._formats = bundle.table("secrets")
        values = sorted((os.fsdecode(one).strip() for one in held), key=len, reverse=True)
        # A short word, such as `standard`, is a setting: hiding it would garble every response.
        self._secrets = [
            one for one in values if len(one) >= (_LONGEST_WORD + 1 if one.isalpha() else _SHORTEST)
        ]

    def __missing__(self, text: str) -> str:
        clean = text
        for secret in self._secrets:
            clean = clean.replace(secret, REDACTED)
        # A lone surrogate, from bytes that were not UTF-8, could not be sent as JSON.
        clean = redact(clean, self._formats).encode(errors="replace").decode()
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        if len(text) <= _LONGEST_REMEMBERED:
            self[text] = clean
        return clean


_cleaner = lru_cache(maxsize=16)(_Cleaner)


def _copy(value: Any, clean: _Cleaner) -> Any:
    if isinstance(value, dict):
        return {
            clean[key]: clean[item] if type(item) is str else _copy(item, clean)
            for key, item in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [clean[item] if type(item) is str else _copy(item, clean) for item in value]
    return clean[value] if isinstance(value, str) else value
