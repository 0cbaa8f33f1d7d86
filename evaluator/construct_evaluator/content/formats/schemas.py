"""The formats that the hosts' schemas use, and a quick test that a document fits a schema.

A hook has no jsonschema. In a sync, only a document that fails this test pays for importing it.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

# Python refuses more than JavaScript does, such as `(?<name>`. Both refuse these.
_SHARED_ERRORS = ("nothing to repeat", "multiple repeat", "missing )", "unbalanced", "unterminated character")


class Format(NamedTuple):
    holds: Callable[[Any], bool]
    wanted: str


def compile_matcher(text: str) -> re.Pattern[str] | None:
    """None for a regular expression that Python cannot judge. Raises re.error for one that no host takes."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(text)
    except re.error as error:
        if error.msg.startswith(_SHARED_ERRORS) and "[^]" not in text:
            raise
    except (RecursionError, OverflowError):
        pass
    return None


def _is_matcher(value: Any) -> bool:
    if not isinstance(value, str) or value == "*":
        return True
    try:
        compile_matcher(value)
    except re.error:
        return False
    return not value.startswith("(?i)")


def _is_url(value: Any) -> bool:
    return not isinstance(value, str) or re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]*:", value) is not None


FORMATS = {
    "matcher": Format(_is_matcher, "a regular expression"),
    "url": Format(_is_url, "a whole URL"),
    # JSON Schema takes 30.0 for an integer, and hosts that are written in Rust do not.
    "digits": Format(lambda value: not isinstance(value, float), "a whole number, with no decimal point"),
}

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
_NOTES = frozenset({"shared", "code", "advice"})
# Each keyword, with the types that it applies to and its test of the demand and the value.
_KEYWORDS: dict[str, tuple[tuple[type, ...], Callable[[Any, Any], bool]]] = {
    "type": ((), lambda names, value: any(type(value) in _TYPES[name] for name in type_names(names))),
    "enum": ((), lambda choices, value: any(type(value) is type(one) and value == one for one in choices)),
    "format": ((), lambda name, value: FORMATS[name].holds(value)),
    "anyOf": ((), lambda branches, value: any(is_plainly_valid(one, value) for one in branches)),
    "allOf": ((), lambda branches, value: all(is_plainly_valid(one, value) for one in branches)),
    "minimum": ((int, float), lambda bound, value: value >= bound),
    "exclusiveMinimum": ((int, float), lambda bound, value: value > bound),
    "maximum": ((int, float), lambda bound, value: value <= bound),
    "minLength": ((str,), lambda least, value: len(value) >= least),
    "pattern": ((str,), lambda pattern, value: re.search(pattern, value) is not None),
    "maxItems": ((list,), lambda most, value: len(value) <= most),
    "items": ((list,), lambda inner, value: all(is_plainly_valid(inner, item) for item in value)),
    "required": ((dict,), lambda keys, value: all(key in value for key in keys)),
    "propertyNames": ((dict,), lambda inner, value: all(is_plainly_valid(inner, key) for key in value)),
}


def is_plainly_valid(schema: dict[str, Any], value: Any) -> bool:
    for keyword, demand in schema.items():
        if keyword in _KEYWORDS:
            types, holds = _KEYWORDS[keyword]
            if (not types or type(value) in types) and not holds(demand, value):
                return False
        elif keyword not in _NOTES and keyword not in ("properties", "additionalProperties"):
            return False
    named, other = schema.get("properties", {}), schema.get("additionalProperties", {})
    if not isinstance(value, dict) or not (named or other):
        return True
    return all(is_plainly_valid(named.get(key, other), inner) for key, inner in value.items())


def type_names(demand: str | list[str]) -> list[str]:
    return [demand] if isinstance(demand, str) else demand


def folded(schema: dict[str, Any], kept: Callable[[dict[str, Any]], dict[str, Any]]) -> list[Any]:
    """Each distinct part of a schema once, naming its own parts by number. Written out, one is 700 KB.

    `kept` gives what to keep of each object.
    """
    parts: list[Any] = []
    numbers: dict[str, int] = {}
    seen: dict[int, int] = {}

    def number(value: Any) -> int:
        if id(value) not in seen:
            part = [number(item) for item in value] if isinstance(value, list) else value
            if isinstance(value, dict):
                part = {key: number(inner) for key, inner in kept(value).items()}
            seen[id(value)] = numbers.setdefault(repr(part), len(parts))
            if seen[id(value)] == len(parts):
                parts.append(part)
        return seen[id(value)]

    number(schema)
    return parts


def unfolded(parts: list[Any]) -> Any:
    whole: list[Any] = []
    for part in parts:
        if isinstance(part, dict):
            whole.append({key: whole[number] for key, number in part.items()})
        else:
            whole.append([whole[number] for number in part] if isinstance(part, list) else part)
    return whole[-1]
