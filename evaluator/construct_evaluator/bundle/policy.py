"""A bundle as the decision reads it: in named parts, of which a call decodes only those that it needs."""

from __future__ import annotations

import marshal

from construct_evaluator.bundle.format import KEYED_TABLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from construct_evaluator.bundle.cache_file import CacheFile
    from construct_evaluator.content.secrets.redaction import Redactor

    _Mapping = Mapping[str, Any]
else:
    _Mapping = object  # `collections` is slow to import.

_MAX_DECODED = 100_000
_UNREAD = object()


class LazyTable(_Mapping):
    """A read-only mapping whose values are decoded on first use. `entry` gives None for a key it lacks."""

    def __init__(self, entry: Callable[[str], Any], keys: Callable[[], Iterable[str]]) -> None:
        self._entry = entry
        self._keys = keys

    def get(self, key: str, default: Any = None) -> Any:
        value = self._entry(key)
        return default if value is None else value

    def __getitem__(self, key: str) -> Any:
        value = self.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.get(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys())

    def __len__(self) -> int:
        return len(list(iter(self)))

    def items(self) -> Any:
        return ((key, self[key]) for key in self)

    def values(self) -> Any:
        return (self[key] for key in self)


class Bundle:
    """A bundle document, with the rules of the user's own tier added to it."""

    # In a run, the folder of the sealed copy that this was read from.
    sealed = ""

    def __init__(self, document: Any, user_document: Any = None) -> None:
        from construct_evaluator.bundle.packing import pack

        self._open(*pack(document, user_document))

    @classmethod
    def of_parts(cls, digest: str, parts: dict[str, bytes] | CacheFile) -> Bundle:
        """From what `pack` has returned, now or in an earlier call."""
        bundle = cls.__new__(cls)
        bundle._open(digest, parts)
        return bundle

    def _open(self, digest: str, parts: dict[str, bytes] | CacheFile) -> None:
        self.hash = digest
        self._parts = parts
        self._decoded: dict[str, Any] = {}

    def _read(self, name: str) -> Any:
        part = self._parts.get(name)
        return None if part is None else marshal.loads(part)

    def _shared(self, name: str) -> Any:
        """A part that is decoded only once. Every caller gets the same object, so none may change it."""
        found = self._decoded.get(name, _UNREAD)
        if found is _UNREAD:
            if len(self._decoded) > _MAX_DECODED:
                self._decoded = {}  # Absent names are kept too, and a server meets ever more of them.
            found = self._decoded[name] = self._read(name)
        return found

    def section(self, name: str) -> Any:
        """A top-level value of the document, such as `profile`, `records` or `settings`; None if absent."""
        return self._shared(f"section {name}")

    def followed(self) -> Sequence[str]:
        """The kinds of effect that triggers follow."""
        return (self.section("history") or {}).get("followed", ())  # type: ignore[no-any-return]

    def table(self, name: str) -> Mapping[str, Any]:
        part = self._shared
        if name in KEYED_TABLES:
            return LazyTable(lambda key: part(f"entry {name} {key}"), lambda: part(f"keys {name}") or ())
        return part(f"table {name}") or {}

    def summary(self, name: str) -> list[str]:
        """A short list that spares a call from reading every rule: see `packing._summaries`."""
        return self._shared(f"summary {name}")  # type: ignore[no-any-return]

    def redactor(self, command: str = "", known: Iterable[str] = ()) -> Redactor:
        """Hides the secrets that this policy knows of. `Redactor` explains the arguments."""
        from construct_evaluator.content.secrets.redaction import Redactor

        return Redactor(lambda: self.table("secrets"), command, known, self.summary("secret-triggers"))

    def filed(self, name: str) -> Any:
        """A part of the index of gates, or None: see `gate_index.py`."""
        return self._shared(f"filed {name}")

    def gate(self, number: int) -> dict[str, Any]:
        return self._shared(f"gate {number}")  # type: ignore[no-any-return]

    def specialist_id(self, name: str) -> str:
        """The id that policy uses for a name that a host reports, in whatever letter case."""
        return self._shared(f"alias {name.lower()}") or name

    def fences(self, agent: str) -> list[dict[str, Any]]:
        return self._shared(f"fences {self.specialist_id(agent).lower()}") or []

    def contracts(self, producer: str) -> list[dict[str, Any]]:
        return self._shared(f"contracts {self.specialist_id(producer).lower()}") or []
