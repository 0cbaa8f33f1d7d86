"""Fills the pydantic model of each record from its entries, and points every error at its entry."""

import pkgutil
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from construct_compiler import records
from construct_compiler.diagnostics import Span, suggest
from construct_compiler.language.expressions import Context, lower_condition
from construct_compiler.language.model import Entry, Expr, Record, Reference, Word
from construct_compiler.language.vocabulary import ANY
from construct_compiler.records.base import Adds, IsCondition, Names, Part

Location = tuple[str | int, ...]
_MAX_EXTENDS = 50


@cache
def record_kinds() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(records.__path__) if module.name != "base"]


@dataclass
class Filled:
    """A record's data, where each part of it was written, and what it refers to."""

    data: dict[str, Any] = field(default_factory=dict)
    spans: dict[Location, Span] = field(default_factory=dict)
    references: list[tuple[str, Word]] = field(default_factory=list)
    model: Any = None

    def span_at(self, *location: str | int) -> Span:
        """The place of a field, such as `("steps", "review", "by")`, or of the nearest one that holds it."""
        return next(
            self.spans[location[:size]]
            for size in range(len(location), -1, -1)
            if location[:size] in self.spans
        )


class RecordReader:
    def __init__(self, versions: dict[tuple[str, str], list[Record]], context: Context) -> None:
        """`versions` has each record's declarations in tier order; the last is in force."""
        self.versions = versions
        self.context = context
        self._filled: dict[int, Filled] = {}

    def read(self, record: Record, extending: tuple[Record, ...] = ()) -> Filled:
        if id(record) not in self._filled:
            kind: type[Part] = import_module(f"{records.__name__}.{record.kind}").Model
            filled, errors = Filled(), len(self.context.diagnostics)
            filled.data = _Filler(filled, self.context).fill(kind, record.entries, ())
            parent = self._parent(record, extending)
            if parent:
                inherited = self.read(parent, (*extending, record))
                filled.data = _extended(kind, inherited.data, filled.data)
                filled.spans = inherited.spans | filled.spans
            filled.spans[()] = record.name.span
            if errors == len(self.context.diagnostics):
                self._validate(kind, filled)
            self._filled[id(record)] = filled
        return self._filled[id(record)]

    def _parent(self, record: Record, extending: tuple[Record, ...]) -> Record | None:
        # A profile that names no parent must not lose the default gates.
        name = record.extends.text if record.extends else "minimal" if record.kind == "profile" else None
        versions = self.versions.get((record.kind, name or ""), [])
        # A record that extends its own id builds on the one that it replaces.
        candidates = (
            versions[: [id(one) for one in versions].index(id(record))] if name == record.id else versions
        )
        if not record.extends:
            return (
                candidates[-1] if candidates and not any(candidates[-1] is one for one in extending) else None
            )
        span = record.extends.span
        if not candidates and name not in self.context.lets.broken:
            known = [other for kind, other in self.versions if kind == record.kind and other != record.id]
            advice = suggest(record.extends.text, known) or f"there are {', '.join(known) or 'none'}"
            self.context.fail("unknown-name", f"there is no {record.kind} `{name}` to extend", span, advice)
        elif candidates and (
            any(candidates[-1] is one for one in extending) or len(extending) > _MAX_EXTENDS
        ):
            self.context.fail(
                "circular-extends", f"`{record.id}` ends up extending itself", span, "break the circle"
            )
        elif candidates:
            return candidates[-1]
        return None

    def _validate(self, kind: type[Part], filled: Filled) -> None:
        try:
            filled.model = kind.model_validate(filled.data)
        except ValidationError as error:
            for details in error.errors():
                message, advice = _explained(details)
                self.context.fail("bad-record", message, filled.span_at(*details["loc"]), advice)


def _explained(details: ErrorDetails) -> tuple[str, str | None]:
    key = next(
        (str(step).replace("_", "-") for step in reversed(details["loc"]) if isinstance(step, str)), ""
    )
    if details["type"] == "missing":
        return f"`{key}` is missing", f"add a `{key}` line"
    if details["type"] == "value_error":
        message, _, advice = str(details["ctx"]["error"]).partition("\n")
        return message, advice or None
    if details["type"] == "literal_error":
        expected = details["ctx"]["expected"]
        advice = suggest(str(details["input"]), expected.split("'")[1::2]) or f"use {expected}"
        return f"`{details['input']}` is not valid for `{key}`", advice
    return f"`{key}` is not valid: {details['msg'][0].lower()}{details['msg'][1:]}", None


def _extended(kind: type[Part], parent: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = parent | own
    for name in parent.keys() & own.keys():
        if any(isinstance(mark, Adds) for mark in kind.model_fields[name].metadata):
            old, new = parent[name], own[name]
            merged[name] = (
                old | new if isinstance(old, dict) else old + [one for one in new if one not in old]
            )
    return merged


def _unwrapped(annotation: Any, marks: list[Any]) -> tuple[Any, list[Any]]:
    """A type without its `Annotated` and `| None`, and the marks that it carried."""
    arguments = get_args(annotation)
    if get_origin(annotation) is Annotated:
        return _unwrapped(arguments[0], [*marks, *arguments[1:]])
    if get_origin(annotation) in (Union, UnionType) and NoneType in arguments:
        return _unwrapped(next(one for one in arguments if one is not NoneType), marks)
    return annotation, marks


@cache
def _fields(kind: type[Part]) -> dict[str, tuple[Any, list[Any]]]:
    kind.model_rebuild()
    return {name: _unwrapped(field.annotation, field.metadata) for name, field in kind.model_fields.items()}


@cache
def _is_part(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Part)


@dataclass
class _Filler:
    filled: Filled
    context: Context

    def fill(self, kind: type[Part], entries: list[Entry], location: Location) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for entry in entries:
            name = entry.key.text.replace("-", "_")
            if name in _fields(kind):
                self._put(data, name, *_fields(kind)[name], entry, (*location, name))
            else:
                keys = [key.replace("_", "-") for key in kind.model_fields]
                advice = suggest(entry.key.text, keys) or f"the keys here are {', '.join(keys)}"
                self.context.fail(
                    "unknown-key", f"`{entry.key.text}` is not a key here", entry.key.span, advice
                )
        return data

    def _put(
        self, data: dict[str, Any], key: str, kind: Any, marks: list[Any], entry: Entry, location: Location
    ) -> None:
        self.filled.spans.setdefault(location, entry.span)
        condition = next((mark for mark in marks if isinstance(mark, IsCondition)), None)
        if get_origin(kind) is dict and entry.values:
            key_type, value_type = get_args(kind)
            name = str(self._scalar(entry.values[0], _unwrapped(key_type, [])[1]))
            self.filled.spans.setdefault((*location, name), entry.values[0].span)
            rest = replace(entry, values=entry.values[1:])
            self._put(data.setdefault(key, {}), name, *_unwrapped(value_type, []), rest, (*location, name))
        elif get_origin(kind) is list and not condition:
            self._add(data.setdefault(key, []), *_unwrapped(get_args(kind)[0], []), entry, location)
        elif key in data:
            self.context.fail("duplicate", f"`{key}` is here twice", entry.key.span, "keep one")
        elif _is_part(kind) and self._has_form(entry, block=True):
            data[key] = self.fill(kind, entry.block or [], location)
        elif _is_part(kind) or not self._has_form(entry, block=False, single=True):
            return
        elif condition:
            context = replace(self.context, variables=dict.fromkeys(condition.variables, ANY), leaves=[])
            data[key] = lower_condition(entry.values[0], context)
        else:
            data[key] = self._scalar(entry.values[0], marks)

    def _add(self, items: list[Any], kind: Any, marks: list[Any], entry: Entry, location: Location) -> None:
        if not self._has_form(entry, block=_is_part(kind)):
            return
        if _is_part(kind):
            self.filled.spans[(*location, len(items))] = entry.key.span
            items.append(self.fill(kind, entry.block or [], (*location, len(items))))
        for expr in entry.values:
            self.filled.spans[(*location, len(items))] = expr.span
            value = self._scalar(expr, marks)
            items += value if isinstance(value, list) else [value]

    def _has_form(self, entry: Entry, block: bool, single: bool = False) -> bool:
        if block:
            fits, needed = entry.block is not None and not entry.values, "a block in braces"
        else:
            fits = entry.block is None and (len(entry.values) == 1 if single else bool(entry.values))
            needed = "one value" if single else "values, separated by commas"
        if not fits:
            self.context.fail("bad-record", f"`{entry.key.text}` takes {needed}", entry.key.span, None)
        return fits

    def _scalar(self, expr: Expr, marks: list[Any]) -> Any:
        """A bare name is that word. In brackets it is a `let`."""
        value = expr.name if isinstance(expr, Reference) else self.context.lets.constant(expr)
        for mark in marks:
            if isinstance(mark, Names):
                names = value if isinstance(value, list) else [value]
                self.filled.references += [(mark.kind, Word(span=expr.span, text=str(one))) for one in names]
        return value
