"""Works on conditions and shapes in the form that the bundle holds them in."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from construct_compiler.source.language.model import Shape


def nodes_in(condition: Any) -> Iterator[list[Any]]:
    if not isinstance(condition, list):
        return
    yield condition
    kind, *parts = condition
    if kind != "const":
        for part in [*parts[1], *parts[2].values()] if kind == "call" else parts:
            yield from nodes_in(part)


def nodes_of_rule(
    rule: dict[str, Any], checks: tuple[str, ...] = ("require", "ensure")
) -> Iterator[list[Any]]:
    for part in (rule, *(check for kind in checks for check in rule.get(kind, ()))):
        yield from nodes_in(part.get("when"))
    for node in (*rule.get("filled", {}).values(), *rule.get("run", ())):
        yield from nodes_in(node)


def merged_shape(shapes: Iterable[Shape | None]) -> Shape | None:
    """One packet must satisfy every contract of its producer."""
    return reduce(_both, filter(None, shapes), None)


def _both(first: Shape | None, second: Shape) -> Shape:
    if first is None:
        return second
    both = {**first, "optional": first.get("optional", False) and second.get("optional", False)}
    if "fields" in first and "fields" in second:
        added = {name: _both(first["fields"].get(name), field) for name, field in second["fields"].items()}
        return {**both, "fields": {**first["fields"], **added}}
    if "items" in first and "items" in second:
        return {**both, "items": _both(first["items"], second["items"])}
    if "choices" in first and "choices" in second:
        return {**both, "choices": [choice for choice in first["choices"] if choice in second["choices"]]}
    return {**second, "optional": both["optional"]} if first.get("type") in ("any", "string") else both
