"""What a project changed in a built-in rule, so that its bundle need not copy the rule.

A patch has `set` and `add`, each by the way to a value: keys and indexes, parted by slashes. `add` has
the place in a list at which items are put in, and those items.
"""

from __future__ import annotations

from construct_evaluator.system import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def patch_between(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`new` must have every key of `old`."""
    patch: dict[str, Any] = {}
    _compare(old, new, [], patch)
    return patch


def patched(old: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    new: dict[str, Any] = jsonio.loads(jsonio.dumps(old))
    for way, value in patch.get("set", {}).items():
        holder, key = _place(new, way)
        holder[key] = value
    for way, (at, items) in patch.get("add", {}).items():
        holder, key = _place(new, way)
        holder[key][at:at] = items
    return new


def _compare(old: Any, new: Any, way: list[str], patch: dict[str, Any]) -> None:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        if way and any("/" in key for key in new):
            _set(old, new, way, patch)
            return
        for key, value in new.items():
            _compare(old.get(key, ...), value, [*way, key], patch)
    elif not (isinstance(old, list) and isinstance(new, list)) or len(new) < len(old):
        _set(old, new, way, patch)
    elif len(old) == len(new):
        for at, pair in enumerate(zip(old, new)):
            _compare(pair[0], pair[1], [*way, str(at)], patch)
    else:
        start = next((at for at, item in enumerate(old) if not _same(item, new[at])), len(old))
        end = start + len(new) - len(old)
        if _same(old[start:], new[end:]):
            patch.setdefault("add", {})["/".join(way)] = [start, new[start:end]]
        else:
            _set(old, new, way, patch)


def _same(old: Any, new: Any) -> bool:
    return repr(old) == repr(new)  # `==` would take true for 1.


def _set(old: Any, new: Any, way: list[str], patch: dict[str, Any]) -> None:
    if not _same(old, new):
        patch.setdefault("set", {})["/".join(way)] = new


def _place(holder: Any, way: str) -> tuple[Any, Any]:
    *steps, last = way.split("/")
    for step in steps:
        holder = holder[int(step) if isinstance(holder, list) else step]
    return holder, int(last) if isinstance(holder, list) else last
