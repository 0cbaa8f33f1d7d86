"""A gate, fence or contract does exactly what another does."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from construct_compiler.lint.model import PolicyFinding

if TYPE_CHECKING:
    from construct_compiler.compile import Compilation

SEVERITY = "warning"

_WORDING = ("id", "source", "message", "hint", "advise", "final")
_UNORDERED = ("on", "patterns", "lines", "specialists", "producers", "require", "ensure")


def check_policy(compilation: "Compilation") -> Iterator[PolicyFinding]:
    first_with: dict[str, Any] = {}
    for one in sorted(compilation.policy.checked, key=lambda one: one.rule.tier != "builtin"):
        first = first_with.setdefault(repr(_meaning(one.lowered)), one.rule)
        if first is not one.rule and one.rule.tier == "project":
            message = f"`{one.rule.id}` does the same as `{first.id}` at {first.span}"
            yield PolicyFinding(message, one.rule.name.span, "keep one of them")


def _meaning(part: Any, unordered: bool = False) -> Any:
    if isinstance(part, dict):
        kept = [key for key in sorted(part) if key not in _WORDING]
        return [
            (key, part[key] if key in ("input", "output") else _meaning(part[key], key in _UNORDERED))
            for key in kept
        ]
    if not isinstance(part, list):
        return part
    if part[:1] == ["call"] and not unordered:
        part = part[:4]  # the rest is the call as it was typed
    items = [_meaning(item) for item in part]
    return sorted(set(map(repr, items))) if unordered else items
