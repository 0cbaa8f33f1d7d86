"""The compiled policy, and a local cache of it from which a call decodes only what it needs."""

from __future__ import annotations

import marshal
import os
import sys

from construct_evaluator import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    _Mapping = Mapping[str, Any]
else:
    _Mapping = object  # `collections` is slow to import.

FORMAT = 1
BUNDLE_PATH = ".construct/generated/bundle.json"
USER_BUNDLE_PATH = ".construct/state/user-bundle.json"
_CACHE_PATH = f".construct/state/bundle.{sys.implementation.cache_tag}.cache"


class BundleError(Exception):
    """The bundle is missing, damaged or of another format."""


class Table(_Mapping):
    """A read-only mapping whose values are decoded on first use."""

    __slots__ = ("_decoded", "_packed")

    def __init__(self, packed: dict[str, bytes]) -> None:
        self._packed = packed
        self._decoded: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._decoded:
            self._decoded[key] = marshal.loads(self._packed[key])
        return self._decoded[key]

    def __contains__(self, key: object) -> bool:
        return key in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self._packed else default

    def items(self) -> Any:
        return ((key, self[key]) for key in self._packed)

    def values(self) -> Any:
        return (self[key] for key in self._packed)


class Bundle:
    """A bundle document, with the rules of the user's own tier added to it."""

    __slots__ = ("_parts", "_tables", "hash")

    def __init__(self, document: Any, user_document: Any = None) -> None:
        from construct_evaluator.packing import pack

        self._open(*pack(document, user_document))

    def _open(self, digest: str, parts: dict[str, bytes]) -> None:
        self.hash = digest
        self._parts = parts
        self._tables: dict[str, Table] = {}

    def _group(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(marshal.loads(self._parts[name]) if name in self._parts else {})
        return self._tables[name]

    def section(self, name: str) -> Any:
        """A top-level value of the document, such as `profile`, `records` or `settings`; None if absent."""
        part = self._parts.get(f"section {name}")
        return None if part is None else marshal.loads(part)

    def table(self, name: str) -> Table:
        return self._group(f"table {name}")

    def gates(self, kind: str, key: str) -> list[dict[str, Any]]:
        """The gates filed under a kind of effect and a key: see `packing.gate_keys`."""
        return self._group(f"gates {kind} {shard(key)}").get(key, [])  # type: ignore[no-any-return]

    def all_gates(self, kind: str) -> list[dict[str, Any]]:
        return [gate for gate in self.section("gates") if any(on["effect"] == kind for on in gate["on"])]

    def specialist_id(self, name: str) -> str:
        """The id that policy uses for a name that a host reports, in whatever letter case."""
        return self.table("aliases").get(name.lower(), name)  # type: ignore[no-any-return]

    def fences(self, agent: str) -> list[dict[str, Any]]:
        return self._group("fences").get(self.specialist_id(agent).lower(), [])  # type: ignore[no-any-return]

    def contracts(self, producer: str) -> list[dict[str, Any]]:
        return self._group("contracts").get(self.specialist_id(producer).lower(), [])  # type: ignore[no-any-return]


def shard(key: str) -> int:
    """Spreads the keys, so that a look-up among thousands of rules decodes few of them."""
    return sum(key.encode("utf-8", "replace")) % 32


def load_bundle(root: str) -> Bundle:
    """The project's bundle. The cache is only ever a faster way to the same result."""
    paths = [f"{root}/{BUNDLE_PATH}", f"{root}/{USER_BUNDLE_PATH}"]
    stamp = [_stamp(path) for path in (*paths, __file__)]
    try:
        with open(f"{root}/{_CACHE_PATH}", "rb", buffering=0) as file:
            cached_stamp, digest, parts = marshal.loads(file.readall())
        if cached_stamp == stamp:
            bundle = Bundle.__new__(Bundle)
            bundle._open(digest, parts)
            return bundle
    except (OSError, EOFError, ValueError, TypeError):
        pass
    bundle = Bundle(_read(paths[0]), _read(paths[1]) if stamp[1] else None)
    _write_cache(f"{root}/{_CACHE_PATH}", marshal.dumps((stamp, bundle.hash, bundle._parts)))
    return bundle


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _read(path: str) -> Any:
    name = path[path.rindex(".construct/") :]
    try:
        with open(path, encoding="utf-8-sig") as file:
            return jsonio.loads(file.read())
    except OSError as error:
        raise BundleError(f"{name} cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise BundleError(f"{name} is damaged: {error}") from None


def _write_cache(path: str, data: bytes) -> None:
    temporary = f"{path}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(temporary, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError:
        # A read-only or full disk costs speed and nothing else.
        if os.path.exists(temporary):
            os.unlink(temporary)
