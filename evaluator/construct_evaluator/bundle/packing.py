"""Checks a bundle document and indexes it into parts that can be decoded one at a time."""

from __future__ import annotations

from construct_evaluator.bundle.cache_writing import encode
from construct_evaluator.bundle.format import ENFORCED_RECORDS, FORMAT, KEYED_TABLES, BundleError
from construct_evaluator.bundle.gate_index import file_gates, named_paths
from construct_evaluator.content.secrets.triggers import triggers
from construct_evaluator.system import files, jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RULES = ("gates", "fences", "contracts")


def digest_of(document: dict[str, Any]) -> str:
    """The SHA-256 of a document without its `hash`. Bundles of format 1 and the records of runs use it."""
    import hashlib  # Imported late: it loads OpenSSL, which a current bundle does not need.

    content = {key: value for key, value in document.items() if key != "hash"}
    return hashlib.sha256(jsonio.dumps(content, sort_keys=True).encode()).hexdigest()


def hash_of_bundle(document: dict[str, Any]) -> str:
    """What the `hash` of a bundle must be."""
    if document["format"] == 1:
        return digest_of(document)
    content = {key: value for key, value in document.items() if key != "hash"}
    content["records"] = {kind: document.get("records", {}).get(kind, {}) for kind in ENFORCED_RECORDS}
    return files.digest(jsonio.dumps(content, sort_keys=True).encode())


def pack(document: Any, user_document: Any) -> tuple[str, dict[str, bytes]]:
    """The bundle's hash and its parts."""
    digest = _verified_digest(document)
    if user_document is not None:
        digest = files.digest((digest + _verified_digest(user_document)).encode())
        document = _with_user_tier(document, user_document)
    tables = document.get("tables", {})
    parts: dict[str, Any] = {f"section {name}": value for name, value in document.items() if name != "tables"}
    for name, table in tables.items():
        if name in KEYED_TABLES:
            parts[f"keys {name}"] = list(table)
            parts.update({f"entry {name} {key}": value for key, value in table.items()})
        else:
            parts[f"table {name}"] = table
    for prefix, entries in (
        ("gate", dict(enumerate(document["gates"]))),
        ("filed", file_gates(document["gates"], tables.get("facts", {}))),
        ("alias", tables.get("aliases", {})),
        ("summary", _summaries(document)),
    ):
        parts.update({f"{prefix} {key}": value for key, value in entries.items()})
    for kind, bound in (("fences", "specialists"), ("contracts", "producers")):
        for rule in document[kind]:
            for agent in rule[bound]:
                parts.setdefault(f"{kind} {agent.lower()}", []).append(rule)
    return digest, {name: encode(value) for name, value in parts.items()}


def _summaries(document: dict[str, Any]) -> dict[str, list[str]]:
    """The fenced specialists, the MCP servers and the paths that rules name, and the triggers of secrets."""
    lines = [line for rule in (*document["gates"], *document.get("triggers", ())) for line in rule["on"]]
    calls = [pattern for line in lines if line["effect"] == "call" for pattern in line["patterns"] or ()]
    lines += [line for fence in document["fences"] for line in fence["lines"] if line["verdict"] != "allow"]
    return {
        "fenced": sorted({agent for fence in document["fences"] for agent in fence["specialists"]}),
        "servers": sorted({pattern.partition("/")[0] for pattern in calls}),
        "paths": named_paths(lines),
        "secret-triggers": triggers(document.get("tables", {}).get("secrets", {})),
    }


def _verified_digest(document: Any) -> str:
    found = document.get("format") if isinstance(document, dict) else None
    if found is not None and found not in range(1, FORMAT + 1):
        raise BundleError(
            f"the bundle has format {found}, and this version of Construct reads format {FORMAT}"
        )
    if found is None or not all(isinstance(document.get(name), list) for name in _RULES):
        raise BundleError("the bundle is damaged: it holds no rules")
    digest = hash_of_bundle(document)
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
    if user.get("triggers"):
        merged["triggers"] = document.get("triggers", []) + user["triggers"]
    merged["history"] = user.get("history", document.get("history"))
    for name in ("records", "tables"):
        ours, theirs = document.get(name, {}), user.get(name, {})
        merged[name] = {kind: {**theirs.get(kind, {}), **ours.get(kind, {})} for kind in {**ours, **theirs}}
    return merged
