"""Evaluates a condition, in the bundle's form, to true, false or unknown.

["const", value]            ["fact", name]          ["outside", name]       ["var", name]
["list", item...]           ["get", value, field]   ["not", a]              ["and" | "or", a, b...]
[comparison, a, b]          ["all" | "any", variable, list, condition]
["call", name, [argument...], {name: argument}, label]
["outside", name, the record to ask if that has another name]
["with", outside, argument...]          ["join", part...]       ["escaped", "glob" | "regex", value]
"""

from __future__ import annotations

from construct_evaluator.decision.scope import provider_of
from construct_evaluator.model.truth import Unknown, all_of, any_of, negate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from construct_evaluator.decision.scope import Scope
    from construct_evaluator.model.truth import Truth

# An argument that is absent, or not of the type that its function takes.
_MISSING = object()


def holds(condition: list[Any] | None, scope: Scope) -> Truth:
    if condition is None:
        return True
    value = _OPERATIONS[condition[0]](condition, scope)
    return value if isinstance(value, Unknown) else value is True


def evaluate(node: list[Any], scope: Scope) -> Any:
    return _OPERATIONS[node[0]](node, scope)


def _fact(node: list[Any], scope: Scope) -> Any:
    return _noted(node[1], scope.fact(node[1]), scope.bundle.table("facts")[node[1]], scope)


def _noted(label: str, value: Any, declared: dict[str, Any], scope: Scope) -> Any:
    """Record a value for the audit log and the finding, and return it."""
    if not declared.get("private"):
        scope.used[label] = value
    if declared.get("evidence") and isinstance(value, (list, tuple)):
        scope.evidence += value
    return value


def _outside(node: list[Any], scope: Scope, arguments: Sequence[list[Any]] = ()) -> Any:
    given = scope.world.given
    if node[1] in given:
        return given[node[1]]
    values = [evaluate(argument, scope) for argument in arguments]
    return scope.world.outside(node[-1], *values)


def _join(node: list[Any], scope: Scope) -> str | Unknown:
    from construct_evaluator.model.texts import joined

    return joined(evaluate(part, scope) for part in node[1:])


def _escaped(node: list[Any], scope: Scope) -> str | Unknown:
    from construct_evaluator.model.texts import escaped

    return escaped(node[1], evaluate(node[2], scope))


def _call(node: list[Any], scope: Scope) -> Any:
    _, name, positional, named, label = node
    declared = scope.bundle.table("facts")[name]
    for key in (label, name):
        if key in scope.world.given:
            return _noted(label, scope.world.given[key], declared, scope)
    kinds = declared["params"]
    values = [evaluate(argument, scope) for argument in positional]
    arguments = list(map(_as_type, values, kinds))
    rest = _as_type(values[len(kinds) :], "strings") if len(values) > len(kinds) else ()
    options: dict[str, Any] = {}
    for key, argument in named.items():
        value = _as_type(evaluate(argument, scope), declared["named"][key])
        options[key] = [] if value is _MISSING else value
    applies = scope.has(declared)
    for value in (*arguments, *options.values(), rest):
        if isinstance(value, Unknown):
            return value
        applies = applies and value is not _MISSING
    if not applies:
        return declared["empty"]
    return _noted(label, provider_of(name)(scope, *arguments, *rest, **options), declared, scope)


def _as_type(value: Any, kind: str) -> Any:
    """An argument as its function expects it. A packet's field may be absent or of any type."""
    if isinstance(value, Unknown) or kind not in ("string", "strings"):
        return value
    if kind == "string":
        return value if isinstance(value, str) else _MISSING
    strings = strings_in([value])
    return _MISSING if strings == [] else strings


def strings_in(values: Sequence[Any]) -> list[str] | Unknown:
    """The texts in nested lists, without empty ones; or the first unknown."""
    if set(map(type, values)) == {str}:
        return list(filter(None, values))  # The quick way, for a long list from a `let`.
    strings: list[str] = []
    for value in values:
        found = strings_in(value) if isinstance(value, (list, tuple)) else value
        if isinstance(found, Unknown):
            return found
        if isinstance(found, list):
            strings += found
        elif isinstance(found, str) and found:
            strings.append(found)
    return strings


def _get(node: list[Any], scope: Scope) -> Any:
    return _field(evaluate(node[1], scope), node[2])


def _field(value: Any, name: str) -> Any:
    """A field of a list of objects is the list of that field."""
    if isinstance(value, list):
        return [_field(item, name) for item in value]
    if isinstance(value, dict):
        return value.get(name)
    return value if isinstance(value, Unknown) else None


def each_item(node: list[Any], scope: Scope, until: bool | None = None) -> list[tuple[Any, Truth]]:
    """Each item that `all` or `any` ranges over, with whether the condition holds of it, up to `until`."""
    _, variable, listed, condition = node
    items = evaluate(listed, scope)
    if isinstance(items, Unknown):
        return [(items, items)]
    outer, used = scope.variables, scope.used
    results = []
    scope.used = {}  # What is read here differs from item to item, so it is not kept.
    for item in items if isinstance(items, (list, tuple)) else ():
        scope.variables = {**outer, variable: item}
        results.append((item, holds(condition, scope)))
        if results[-1][1] is until:
            break
    scope.variables, scope.used = outer, used
    return results


def _equal(left: Any, right: Any) -> Truth:
    for side in (left, right):
        if isinstance(side, Unknown):
            return side
    if isinstance(left, (list, tuple)) and isinstance(right, (list, tuple)):
        return len(left) == len(right) and all_of(map(_equal, left, right))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def _compare(node: list[Any], scope: Scope) -> Truth:
    operator, left, right = node[0], evaluate(node[1], scope), evaluate(node[2], scope)
    if operator in ("==", "!="):
        return _equal(left, right) if operator == "==" else negate(_equal(left, right))
    if isinstance(right, Unknown):
        return right
    if operator == "in":
        return isinstance(right, (list, tuple)) and any_of(_equal(left, item) for item in right)
    if isinstance(left, Unknown):
        return left
    if type(left) not in (int, float) or type(right) not in (int, float):
        return False
    return bool({"<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right}[operator])


_OPERATIONS: dict[str, Callable[[list[Any], Scope], Any]] = {
    "const": lambda node, scope: node[1],
    "var": lambda node, scope: scope.variables.get(node[1]),
    "fact": _fact,
    "outside": _outside,
    "with": lambda node, scope: _outside(node[1], scope, node[2:]),
    "join": _join,
    "escaped": _escaped,
    "call": _call,
    "get": _get,
    "list": lambda node, scope: [evaluate(item, scope) for item in node[1:]],
    "not": lambda node, scope: negate(holds(node[1], scope)),
    "and": lambda node, scope: all_of(holds(part, scope) for part in node[1:]),
    "or": lambda node, scope: any_of(holds(part, scope) for part in node[1:]),
    "all": lambda node, scope: all_of(truth for _, truth in each_item(node, scope)),
    "any": lambda node, scope: any_of(truth for _, truth in each_item(node, scope, True)),
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in"), _compare),
}
