"""Checks a bundle document and indexes it into parts that can be decoded one at a time."""

from __future__ import annotations

import hashlib
import marshal

from construct_evaluator import jsonio
from construct_evaluator.bundle import FORMAT, BundleError, shard
from construct_evaluator.effects import FILE_EFFECTS
from construct_evaluator.globs import alternatives, is_literal
from construct_evaluator.places import KEY_DEPTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RULES = ("gates", "fences", "contracts")


def digest_of(document: dict[str, Any]) -> str:
    content = {key: value for key, value in document.items() if key != "hash"}
    return hashlib.sha256(jsonio.dumps(content, sort_keys=True).encode()).hexdigest()


def pack(document: Any, user_document: Any) -> tuple[str, dict[str, bytes]]:
    """The bundle's hash and its parts."""
    digest = _verified_digest(document)
    if user_document is not None:
        digest = hashlib.sha256((digest + _verified_digest(user_document)).encode()).hexdigest()
        document = _with_user_tier(document, user_document)
    groups: dict[str, dict[str, Any]] = {f"table {name}": t for name, t in document.get("tables", {}).items()}
    for gate in document["gates"]:
        for kind, key in gate_keys(gate):
            groups.setdefault(f"gates {kind} {shard(key)}", {}).setdefault(key, []).append(gate)
    for fence in document["fences"]:
        for agent in fence["specialists"]:
            groups.setdefault("fences", {}).setdefault(agent.lower(), []).append(fence)
    for contract in document["contracts"]:
        for agent in contract["producers"]:
            groups.setdefault("contracts", {}).setdefault(agent.lower(), []).append(contract)
    parts = {f"section {name}": marshal.dumps(value) for name, value in document.items() if name != "tables"}
    for name, group in groups.items():
        parts[name] = marshal.dumps({key: marshal.dumps(value) for key, value in group.items()})
    return digest, parts


def _verified_digest(document: Any) -> str:
    found = document.get("format") if isinstance(document, dict) else None
    if found is not None and found != FORMAT:
        raise BundleError(
            f"the bundle has format {found}, and this version of Construct reads format {FORMAT}"
        )
    if found is None or not all(isinstance(document.get(name), list) for name in _RULES):
        raise BundleError("the bundle is damaged: it holds no rules")
    digest = digest_of(document)
    # A textual merge or a hand edit can leave valid JSON that no policy compiles to.
    if document.get("hash", digest) != digest:
        raise BundleError("the bundle was changed after it was compiled")
    return digest


def _with_user_tier(document: dict[str, Any], user: dict[str, Any]) -> dict[str, Any]:
    merged = {
        **document,
        **{
            name: document[name] + user.get(name, []) for name in (*_RULES, "specialists") if name in document
        },
    }
    merged["history"] = user.get("history", document.get("history"))
    for name in ("records", "tables"):
        ours, theirs = document.get(name, {}), user.get(name, {})
        merged[name] = {kind: {**theirs.get(kind, {}), **ours.get(kind, {})} for kind in {**ours, **theirs}}
    return merged


def gate_keys(gate: dict[str, Any]) -> list[tuple[str, str]]:
    """Where a gate is filed: under the program or leading folders that it names, else under ""."""
    keys = set()
    for trigger in gate["on"]:
        kind = trigger["effect"]
        for pattern in trigger["patterns"] or [""]:
            if pattern and kind == "run":
                program = pattern.split()[0].rpartition("/")[2].lower()
                keys.add((kind, program if is_literal(program) and "{" not in program else ""))
            elif pattern and kind in FILE_EFFECTS and pattern[0] not in "/~":
                keys.update((kind, _leading_folders(segments)) for segments in alternatives(pattern.lower()))
            else:
                keys.add((kind, ""))
    return sorted(keys)


def _leading_folders(segments: list[str]) -> str:
    count = 0
    while count < min(len(segments), KEY_DEPTH) and is_literal(segments[count]):
        count += 1
    return "/".join(segments[:count])
