"""Checks the names and types of a condition, and lowers it to the bundle's form."""

import json
from dataclasses import replace
from itertools import chain
from typing import Any

from construct_compiler.base.diagnostics import Span
from construct_compiler.base.spelling import suggest
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.doubtful_searches import check_search
from construct_compiler.source.language.checking.fixed_values import check_argument, check_compared
from construct_compiler.source.language.checking.scope import Lowered, Scope
from construct_compiler.source.language.checking.templates import for_parameter, joined
from construct_compiler.source.language.model import Expr, Shape
from construct_compiler.source.language.vocabulary import (
    ANY,
    BOOL,
    STRING,
    Fact,
    facts,
    family,
    in_words,
    names_to_offer,
    shape_of,
)
from construct_evaluator.model.marks import parameters_of

_AS_CONDITION = {"list": "count({}) > 0", "string": '{} != ""', "number": "{} > 0"}
_LITERALS = ("true", "false", "null")
# With nothing to look for, these would always be false.
_NEED_PATTERNS = (
    *("matches", "like", "contains", "has", "option", "option-values", "nearest", "passed", "ran"),
    *("asked", "read-earlier", "skill-loaded", "failed", "earlier", "alongside"),
)


def lower_conditions(conditions: list[Expr], scope: Scope) -> list[Any] | None:
    parts = [lower_condition(condition, scope) for condition in conditions]
    return None if not parts else parts[0] if len(parts) == 1 else ["and", *parts]


def lower_condition(expr: Expr, scope: Scope) -> list[Any]:
    node, shape = _lower(expr, scope)
    if family(shape) not in ("bool", "any"):
        test = _AS_CONDITION.get(family(shape), "{} != null").format(text_of(expr))
        message = f"a condition is true or false, and this is {in_words(shape)}"
        scope.fail("type-mismatch", message, expr.span, f"compare it, as in `{test}`")
    if not isinstance(expr, model.Logic | model.Not):
        scope.leaves.append((expr.span, node))
    return node


def lower_text(expr: Expr, user: str, scope: Scope) -> list[Any]:
    """A value that `user` will put in a text or pass to a program."""
    node, shape = _lower(expr, scope)
    if family(shape) == "object":
        scope.fail("type-mismatch", f"{user} needs text, and this is an object", expr.span, "name a field")
    return node


def _lower(expr: Expr, scope: Scope) -> Lowered:
    match expr:
        case model.Template():
            parts = [
                one if isinstance(one, str) else lower_text(one, "a template", scope) for one in expr.parts
            ]
            return joined(parts), STRING
        case model.Reference():
            return _reference(expr, scope)
        case model.ListOf():
            return _list(expr, scope)
        case model.Get():
            return _get(expr, scope)
        case model.Call():
            return _call(expr, scope)
        case model.Not():
            return ["not", lower_condition(expr.operand, scope)], BOOL
        case model.Logic():
            return [expr.operator, *(lower_condition(part, scope) for part in expr.parts)], BOOL
        case model.Compare():
            return _compare(expr, scope)
        case model.Quantifier():
            return _quantifier(expr, scope)
    assert isinstance(expr, model.Constant)
    return ["const", expr.value], shape_of(expr.value)


def _reference(expr: model.Reference, scope: Scope) -> Lowered:
    name, fact = expr.name, facts().get(expr.name)
    if name in scope.variables:
        return ["var", name], scope.variables[name]
    is_hidden = (name in scope.outside or name in scope.lets.declared) and not _is_built_in(expr.span)
    if fact and fact.params is None and not is_hidden:
        _check_available(fact, expr.span, scope)
        return ["fact", name], fact.shape
    if name in scope.outside:
        return _outside(name, [], expr.span, scope)
    if name in scope.lets.declared or name in scope.lets.broken:
        value = scope.lets.lookup(name, expr.span)
        return ["const", value], shape_of(value)
    if fact:
        message = f"`{name}` is a function"
        return scope.fail("type-mismatch", message, expr.span, f"call it: `{fact.signature}`")
    here = [one for one in facts().values() if one.params is None and _available(one, scope)]
    known = chain(names_to_offer(here, name), scope.variables, scope.outside, scope.lets.declared, _LITERALS)
    advice = suggest(name, known, scope.diagnostics)
    visible = sorted([*names_to_offer(here), *scope.variables])
    advice = advice or f"put text in double quotes, or name one of {', '.join(visible)}"
    return scope.no_fact(name, "unknown-fact", f"there is no fact or `let` named `{name}`", expr.span, advice)


def _is_built_in(span: Span) -> bool:
    return span.path.startswith("builtin:")


def _outside(name: str, given: list[Expr], span: Span, scope: Scope) -> Lowered:
    data = scope.fact_data(name)
    takes = data.get("takes", [])
    if len(given) != len(takes):
        message = f"`{name}` has too {'few' if len(given) < len(takes) else 'many'} arguments"
        usage = f"write `{name}({', '.join(takes)})`" if takes else f"write `{name}` alone"
        return scope.fail("wrong-arguments", message, span, usage)
    arguments = []
    for expr in given:
        node, shape = _lower(expr, scope)
        if family(shape) != "number":
            _expect("string", shape, expr, f"`{name}`", scope)
        arguments.append(node)
    if "path" in parameters_of(data)[len(takes) :]:
        if not _available(facts()["path"], scope):
            message = f"`{name}` is given `{{path}}`, and a `{scope.effects[0]}` has no `path`"
            scope.fail("wrong-effect", message, span, f"declare it as `fact {name}(path)`, and pass it one")
        arguments.append(["fact", "path"])
    return ["with", ["outside", name], *arguments] if arguments else ["outside", name], ANY


def _available(fact: Fact, scope: Scope) -> bool:
    """In a gate on several effects, a fact is empty for those that lack it."""
    return not scope.effects or any(effect in fact.effects for effect in scope.effects)


def _check_available(fact: Fact, span: Span, scope: Scope) -> None:
    if not _available(fact, scope):
        advice = f"it belongs to {', '.join(f'`{effect}`' for effect in fact.effects)}"
        scope.fail("wrong-effect", f"a `{scope.effects[0]}` has no `{fact.name}`", span, advice)


def _list(expr: model.ListOf, scope: Scope) -> Lowered:
    items = [_lower(item, scope) for item in expr.items]
    if all(node[0] == "const" for node, _ in items):
        value = [one for node, _ in items for one in (node[1] if isinstance(node[1], list) else [node[1]])]
        return ["const", value], shape_of(value)
    return ["list", *(node for node, _ in items)], {"items": ANY}


def _get(expr: model.Get, scope: Scope) -> Lowered:
    node, shape = _lower(expr.target, scope)
    name = expr.field.text
    inner = shape.get("items", shape)
    if family(inner) == "any":
        return ["get", node, name], ANY
    fields = inner.get("fields", {})
    if name not in fields:
        advice = suggest(name, fields) or (f"its fields are {', '.join(fields)}" if fields else None)
        message = f"`{text_of(expr.target)}` has no field `{name}`"
        return scope.fail("unknown-field", message, expr.field.span, advice)
    return ["get", node, name], {"items": fields[name]} if "items" in shape else fields[name]


def _quantifier(expr: model.Quantifier, scope: Scope) -> Lowered:
    items, shape = _lower(expr.items, scope)
    _expect("list", shape, expr.items, f"`{expr.operator}`", scope)
    variables = {**scope.variables, expr.variable: shape.get("items", ANY)}
    body = lower_condition(expr.body, replace(scope, variables=variables, leaves=[]))
    return [expr.operator, expr.variable, items, body], BOOL


def _compare(expr: model.Compare, scope: Scope) -> Lowered:
    (left, left_shape), (right, right_shape) = _lower(expr.left, scope), _lower(expr.right, scope)
    operator = f"`{expr.operator}`"
    if expr.operator == "in":
        advice = "to search text, use `contains(text, part)`" if family(right_shape) == "string" else None
        _expect("list", right_shape, expr.right, operator, scope, advice)
        right_shape = right_shape.get("items", ANY)
    families = {family(left_shape), family(right_shape)}
    if expr.operator not in ("==", "!=", "in"):
        _expect("number", left_shape, expr.left, operator, scope)
        _expect("number", right_shape, expr.right, operator, scope)
    elif len(families) > 1 and "any" not in families:
        message = f"this compares {in_words(left_shape)} with {in_words(right_shape)}"
        advice = "to look in a list, use `in`" if "list" in families else None
        scope.fail("type-mismatch", message, expr.span, advice)
    else:
        check_compared((left, left_shape), right, expr.right.span, scope)
        check_compared((right, right_shape), left, expr.left.span, scope)
    return [expr.operator, left, right], BOOL


def _expect(kind: str, shape: Shape, expr: Expr, user: str, scope: Scope, advice: str | None = None) -> None:
    while kind == "strings" and "items" in shape:
        shape = shape["items"]
    wanted = "string" if kind == "strings" else kind
    if "any" not in (wanted, family(shape)) and family(shape) != wanted:
        needed = {"strings": "a string or a list of strings", "bool": "true or false"}.get(kind, f"a {kind}")
        if family(shape) == "list":
            advice = advice or f"ask of each item, as in `any(x in {text_of(expr)}: ...)`"
        message = f"{user} needs {needed}, and this is {in_words(shape)}"
        scope.fail("type-mismatch", message, expr.span, advice)


def _call(expr: model.Call, scope: Scope) -> Lowered:
    name, span = expr.function.text, expr.function.span
    function = facts().get(name)
    if name in scope.outside and (
        function is None or (scope.fact_data(name).get("takes") and not _is_built_in(span))
    ):
        for label, _ in expr.named:
            scope.fail("wrong-arguments", f"`{name}` takes its arguments in order", label.span, "remove this")
        return _outside(name, expr.arguments, expr.span, scope)
    if function is None or function.params is None:
        here = [one for one in facts().values() if one.params is not None and _available(one, scope)]
        known = [*names_to_offer(here, name), *scope.outside, "all", "any"]
        advice = f"it is a fact: write `{name}` alone" if function else suggest(name, known)
        advice = advice or f"the functions here are {', '.join(sorted(names_to_offer(here)))}"
        return scope.no_fact(name, "unknown-function", f"there is no function `{name}`", span, advice)
    _check_available(function, span, scope)
    usage = f"write `{function.signature}`"
    parameters = list(function.positional.items())
    extra = len(expr.arguments) - len(parameters)
    too_few = extra < (1 if name in _NEED_PATTERNS else 0)
    if too_few or (extra and not function.rest):
        message = f"`{name}` has too {'few' if too_few else 'many'} arguments"
        return scope.fail("wrong-arguments", message, expr.span, usage)
    parameters += [(function.rest or "", "strings")] * extra
    arguments = [
        _argument(one, *kind, name, scope) for one, kind in zip(expr.arguments, parameters, strict=True)
    ]
    for sought, written in zip(arguments[1:], expr.arguments[1:], strict=True):
        check_search(name, arguments[0], sought, written.span, scope)
    named = {}
    for label, value in expr.named:
        if label.text in named:
            scope.fail("duplicate", f"the argument `{label.text}` is here twice", label.span, "keep one")
        elif label.text in function.named:
            named[label.text] = _argument(value, label.text, function.named[label.text], name, scope)
        else:
            message = f"`{name}` has no argument `{label.text}`"
            scope.fail("wrong-arguments", message, label.span, suggest(label.text, function.named) or usage)
    return ["call", name, arguments, named, text_of(expr)], function.shape


def _argument(expr: Expr, parameter: str, kind: str, function: str, scope: Scope) -> list[Any]:
    node, shape = _lower(expr, scope)
    _expect(kind, shape, expr, f"`{function}`", scope)
    if (function, parameter, family(shape)) == ("contains", "text", "any"):
        # A tool's input or a file's value may be a list or a table, and is then searched as it is written.
        return ["join", node]
    # A template is checked with a letter in place of each value.
    sample = joined([one if one[0] == "const" else "x" for one in node[1:]]) if node[0] == "join" else node
    check_argument(parameter, sample, expr.span, scope)
    return for_parameter(parameter, node)


def text_of(expr: Expr) -> str:
    """An expression in one spelling, whatever its layout was."""
    match expr:
        case model.Reference():
            return expr.name
        case model.Template():
            return expr.span.text
        case model.ListOf():
            return f"[{', '.join(map(text_of, expr.items))}]"
        case model.Get():
            return f"{_operand(expr.target)}.{expr.field.text}"
        case model.Call():
            named = [f"{label.text}: {text_of(value)}" for label, value in expr.named]
            return f"{expr.function.text}({', '.join([*map(text_of, expr.arguments), *named])})"
        case model.Not():
            return f"not {_operand(expr.operand)}"
        case model.Logic():
            return f" {expr.operator} ".join(map(_operand, expr.parts))
        case model.Compare():
            return f"{_operand(expr.left)} {expr.operator} {_operand(expr.right)}"
        case model.Quantifier():
            return f"{expr.operator}({expr.variable} in {_operand(expr.items)}: {text_of(expr.body)})"
    assert isinstance(expr, model.Constant)
    return json.dumps(expr.value, ensure_ascii=False)


def as_written(text: model.Word | model.Template) -> str:
    """A message, with each value of a template in its braces."""
    if isinstance(text, model.Word):
        return text.text
    return "".join(part if isinstance(part, str) else f"{{{text_of(part)}}}" for part in text.parts)


def _operand(expr: Expr) -> str:
    is_compound = isinstance(expr, model.Logic | model.Compare | model.Not)
    return f"({text_of(expr)})" if is_compound else text_of(expr)
