"""A bundle as a repository holds it: only what differs from the built-in policy in the evaluator's archive.

A built-in rule, specialist or skill is named and not repeated, with a patch if the project bent it. The line
numbers of the project's own rules stand together under `lines`, so that a new gate changes one line for all
those that it pushes down.
"""

from __future__ import annotations

import os

from construct_evaluator.archive import BUILTIN_POLICY, unpack
from construct_evaluator.bundle.format import BUNDLE_PATH, ENFORCED_RECORDS, BundleError
from construct_evaluator.bundle.patches import patch_between, patched
from construct_evaluator.system import jsonio
from construct_evaluator.system.layout import ARCHIVE_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Document = dict[str, Any]

_LISTS = ("specialists", "gates", "fences", "contracts")


def reduced(document: Document, builtin: Document, archive_digest: str) -> Document:
    """The stored form of a whole document. `_expanded` is its inverse."""
    stored = jsonio.loads(jsonio.dumps(document))
    lines = []
    for name in _LISTS:
        known = {one["id"]: one for one in builtin[name]}
        stored[name] = [_named(one, known.get(one["id"])) for one in stored[name]]
    for holder in _with_a_source(stored):
        path, _, line = holder["source"].rpartition(":")
        lines.append(int(line) if line.isdigit() else None)
        if line.isdigit():
            holder["source"] = path
    skills = stored["skills"].items()
    stored["skills"] = {name: None if builtin["skills"].get(name) == text else text for name, text in skills}
    records = {kind: stored["records"].get(kind, {}) for kind in ENFORCED_RECORDS}
    stored["records"] = difference(records, builtin["records"])
    stored["tables"] = difference(stored["tables"], builtin["tables"])
    head = {key: stored[key] for key in ("format", "version", "hash")}
    return {**head, "evaluator": archive_digest, "lines": lines, **stored}


def _named(rule: Document, builtin: Document | None) -> Document | str:
    if rule == builtin:
        return str(rule["id"])
    if builtin and "source" in builtin and builtin["source"] == rule["source"]:
        return {"builtin": rule["id"], **patch_between(builtin, rule)}
    return rule


def _whole(stored: Document | str, known: dict[str, Document]) -> Document:
    if isinstance(stored, str):
        return known[stored]
    return patched(known[stored["builtin"]], stored) if "builtin" in stored else stored


def read_document(root: str, path: str = BUNDLE_PATH) -> Any:
    """The whole document of a bundle on disk, not yet checked against its hash."""

    def read(file_path: str) -> bytes:
        try:
            with open(os.path.join(root, file_path), "rb") as file:
                return file.read()
        except OSError as error:
            raise BundleError(f"{file_path} cannot be read: {error.strerror}") from None

    try:
        return stored_document(read(path), lambda: read(ARCHIVE_PATH))
    except ValueError as error:
        raise BundleError(f"{path} is damaged: {error}") from None


def stored_document(data: bytes, packed_archive: Callable[[], bytes]) -> Any:
    """The whole document. Raises ValueError if it is no JSON, and BundleError if the two do not fit."""
    document = jsonio.loads(data.decode().removeprefix("\ufeff"))
    if not isinstance(document, dict):
        return document
    # Someone who settles a merge conflict may delete the hash. That must not read as "nothing to check".
    document.setdefault("hash", None)
    if "evaluator" not in document:
        return document
    try:
        archive = unpack(packed_archive())
    except ValueError as error:
        raise BundleError(f"{ARCHIVE_PATH} is damaged: {error}") from None
    if archive.digest != document.pop("evaluator"):
        raise BundleError(f"{ARCHIVE_PATH} is not the one that the bundle was compiled with")
    try:
        return _expanded(document, jsonio.loads(archive.files[BUILTIN_POLICY].decode()))
    except (LookupError, TypeError, AttributeError, ValueError):
        raise BundleError("the bundle was changed after it was compiled") from None


def difference(groups: Document, builtin: Document) -> Document:
    """For each group, the entries that are not the built-in ones. None stands for one that is left out."""
    found = {}
    for name, group in groups.items():
        known = builtin.get(name, {})
        changes = {key: value for key, value in group.items() if known.get(key) != value}
        changes.update(dict.fromkeys(key for key in known if key not in group))
        if changes or name not in builtin:
            found[name] = changes
    return found


def with_difference(builtin: Document, changes: Document) -> Document:
    groups = dict(builtin)
    for name, changed in changes.items():
        entries = {**builtin.get(name, {}), **changed}
        groups[name] = {key: value for key, value in entries.items() if value is not None}
    return groups


def _expanded(stored: Document, builtin: Document) -> Document:
    for holder, line in zip(_with_a_source(stored), stored.pop("lines")):
        if line is not None:
            holder["source"] += f":{line}"
    for name in _LISTS:
        known = {one["id"]: one for one in builtin[name]}
        stored[name] = [_whole(one, known) for one in stored[name]]
    skills = stored["skills"].items()
    stored["skills"] = {name: builtin["skills"][name] if text is None else text for name, text in skills}
    for name in ("records", "tables"):
        stored[name] = with_difference(builtin[name], stored[name])
    return stored


def _with_a_source(stored: Document) -> Iterator[Document]:
    """The rules that are written out, and their lines and checks."""
    for rule in (
        one for name in (*_LISTS, "triggers") for one in stored.get(name, ()) if isinstance(one, dict)
    ):
        parts = [part for key in sorted(rule) if isinstance(rule[key], list) for part in rule[key]]
        for holder in (rule, *parts):
            if isinstance(holder, dict) and isinstance(holder.get("source"), str):
                yield holder
