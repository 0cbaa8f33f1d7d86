"""Runs jsonschema, and words its errors without the value, which may be a credential."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from construct_compiler.base.diagnostics import in_words, listed, printable
from construct_compiler.base.formats.json_document import Steps
from construct_compiler.base.spelling import suggest
from construct_evaluator.content.formats.schemas import FORMATS, type_names

_NOUNS = {
    "boolean": "true or false, without quotes",
    "integer": "a whole number",
    "number": "a number",
    "string": "a string",
    "array": "a list",
    "object": "an object",
}
_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most"}
# The keys whose value says which branch of an `anyOf` an object is meant for.
_TAGS = ("type", "source")


class Violation(NamedTuple):
    steps: Steps
    code: str
    """The nearest `code` above it in the schema. With none, the host drops the whole file."""
    cause: str
    advice: str


def violations(schema: dict[str, Any], data: Any) -> list[Violation]:
    checker = FormatChecker(())
    for name, form in FORMATS.items():
        checker.checks(name)(form.holds)
    errors = Draft202012Validator(schema, format_checker=checker).iter_errors(data)
    found: dict[tuple[Steps, str], Violation] = {}
    for error in errors:
        for violation in _explain(error, schema):
            found.setdefault((violation.steps, violation.code), violation)
    return list(found.values())


def _explain(error: ValidationError, root: dict[str, Any]) -> Iterator[Violation]:
    if error.validator != "anyOf":
        yield _violation(error, root)
        return
    by_branch = groupby(error.context, lambda inner: inner.relative_schema_path[0])
    branches = [list(errors) for _, errors in by_branch]
    # If a branch's faults all have a code of their own, the host takes that branch and skips just the entry.
    outer = _nearest_code(error, root)
    meant = [branch for branch in branches if all(_nearest_code(inner, root) != outer for inner in branch)]
    meant = meant or [branch for branch in branches if not any(map(_rules_out, branch))]
    if meant:
        for inner in min(meant, key=_distance):
            yield from _explain(inner, root)
    else:
        yield _no_branch(error, outer)


def _rules_out(error: ValidationError) -> bool:
    """Whether the value is of another kind than this branch describes."""
    path = list(error.relative_path)
    if not path:
        return error.validator in ("type", "enum") or _missing(error) in _TAGS
    return len(path) == 1 and path[0] in _TAGS


def _distance(branch: list[ValidationError]) -> tuple[int, int]:
    """How far the value is from fitting a branch. The nearest one is taken for what was meant."""
    return sum(error.validator == "required" for error in branch), len(branch)


def _no_branch(error: ValidationError, code: str) -> Violation:
    steps = tuple(error.absolute_path)
    value: Any = error.instance
    branches: Any = error.validator_value
    for tag in _TAGS if isinstance(value, dict) else ():
        enums = (one.get("properties", {}).get(tag, {}).get("enum", ()) for one in branches)
        choices = [name for enum in enums for name in enum]
        if choices and tag in value:
            return _bad_choice((*steps, tag), code, value[tag], choices)
        if choices:
            advice = f"add it, as {_choices(choices)}"
            return Violation(steps, code, f"{_named(steps)} has no `{tag}`", advice)
    wanted = " or ".join(dict.fromkeys(map(_described, branches)))
    return Violation(steps, code, f"{_named(steps)} is not valid", f"make it {wanted}")


def _violation(error: ValidationError, root: dict[str, Any]) -> Violation:
    schema: Any = error.schema
    steps, code, keyword = tuple(error.absolute_path), _nearest_code(error, root), str(error.validator)
    cause = "is not valid"
    if "propertyNames" in error.absolute_schema_path:
        steps, keys = (*steps, str(error.instance)), schema["enum"]
        advice = suggest(str(error.instance), keys) or f"remove it; the keys here are {listed(keys)}"
        return Violation(steps, code, f"{_named(steps)} is not a key that it knows", advice)
    if keyword == "required":
        cause, advice = f"has no `{_missing(error)}`", f"make it {_described(schema)}"
    elif keyword in ("enum", "maxItems") and "advice" in schema:
        cause, advice = "is not allowed there", ""
    elif keyword == "enum":
        return _bad_choice(steps, code, error.instance, schema["enum"])
    elif keyword == "type":
        cause, advice = "has the wrong type", f"make it {_described(schema)}"
    elif keyword == "format":
        advice = f"make it {FORMATS[schema['format']].wanted}"
    elif keyword in _BOUNDS:
        cause, advice = "is out of range", f"make it {_BOUNDS[keyword]} {error.validator_value}"
    else:
        advice = "give it a value"
    return Violation(steps, code, f"{_named(steps)} {cause}", schema.get("advice", advice))


def _bad_choice(steps: Steps, code: str, value: Any, choices: list[Any]) -> Violation:
    near = isinstance(value, str) and suggest(value, [one for one in choices if isinstance(one, str)])
    advice = f"use {_choices(choices)}" + (f"; {near}" if near else "")
    return Violation(steps, code, f"{_named(steps)} has a value that it does not know", advice)


def _missing(error: ValidationError) -> str | None:
    """The first required key that is absent, if that is the error."""
    if error.validator != "required":
        return None
    keys: Any = error.validator_value
    value: Any = error.instance
    return str(next(key for key in keys if key not in value))


def _nearest_code(error: ValidationError, root: dict[str, Any]) -> str:
    code = ""
    node: Any = root
    for step in list(error.absolute_schema_path)[:-1]:
        node = node[step]
        if isinstance(node, dict) and isinstance(node.get("code"), str):
            code = node["code"]
    return code


def _described(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return _choices(schema["enum"])
    if "required" in schema:
        return "an object with " + " and ".join(f"`{key}`" for key in schema["required"])
    return " or ".join(_NOUNS[name] for name in type_names(schema["type"]) if name != "null")


def _choices(choices: list[Any]) -> str:
    names = [one if isinstance(one, str) else str(one).lower() for one in choices if one is not None]
    return in_words([f"`{name}`" for name in dict.fromkeys(names)], "or")


def _named(steps: Steps) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).removeprefix(".")
    return f"`{printable(path)}`" if steps else "it"
