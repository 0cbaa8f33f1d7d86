"""A condition as a formula over an event.

What has no exact form, such as `regex`, becomes a free variable. That admits more events than can really
happen and never fewer, so "no such event" is a proof, while an event that is found must still be confirmed.
"""

import json
import operator
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import z3

from construct_compiler.analysis.rule_meaning import Node, canonical
from construct_compiler.analysis.solver.event import (
    NO,
    YES,
    Choice,
    Event,
    Items,
    Number,
    TextView,
    Truth,
    both,
    either,
    known,
)
from construct_compiler.analysis.solver.texts import Formula, Place
from construct_compiler.analysis.solver.triggers import has_option
from construct_compiler.source.language.vocabulary import facts, family

_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_PATH_LISTS = ("files", "changed-files", "created-files", "branch-files")
# Each is true if it is true of one of its arguments.
_ANY_OF = (
    *("asked", "read-earlier", "skill-loaded", "earlier", "alongside", "ran", "failed", "dispatched"),
    *("piped-to", "piped-from", "wrapped-in"),
)


class Inexact(Exception):
    """An expression has no exact form."""


@dataclass(frozen=True)
class Fixed:
    value: Any


@dataclass(frozen=True)
class Encoder:
    event: Event
    # The definition of each outside fact: one that is defined differently is another variable.
    outside: dict[str, Any]
    # For each call or fact that a witness could pin, its key and the label to pin it by.
    labels: dict[Hashable, str] = field(default_factory=dict)
    variables: dict[str, Any] = field(default_factory=dict)

    def truth(self, node: Node | None) -> Truth:
        if node is None:
            return known(YES)
        try:
            return self._truth(node)
        except Inexact:
            return self.event.value(("inexact", self._key(node)), "bool")  # type: ignore[no-any-return]

    def _truth(self, node: Node) -> Truth:
        match node:
            case ["not", inner]:
                return ~self.truth(inner)
            case ["and" | "or" as word, *parts]:
                return (both if word == "and" else either)(map(self.truth, parts))
            case ["all" | "any" as word, name, listed, body]:
                return self._quantified(word == "all", name, listed, body)
            case ["!=", left, right]:
                return ~self.truth(["==", left, right])
            case ["in", left, right]:
                item = self._value(left)
                return self._some(self._value(right), self._key(node), lambda one: _compare("==", item, one))
            case [str(word), left, right] if word in _ORDER:
                return _compare(word, self._value(left), self._value(right))
        return _compare("==", self._value(node), Fixed(True))

    def _quantified(self, every: bool, name: str, listed: Node, body: Node) -> Truth:
        def of(item: Any) -> Truth:
            truth = replace(self, variables={**self.variables, name: item}).truth(body)
            return ~truth if every else truth

        items = self._value(listed)
        if isinstance(items, Items) and any(isinstance(one, TextView) for one in self.variables.values()):
            raise Inexact  # Pairs of items may need more slots than there are questions.
        found = self._some(items, (every, self._key(body)), of)
        return ~found if every else found

    def _some(self, items: Any, question: Hashable, holds: Callable[[Any], Truth]) -> Truth:
        if isinstance(items, Fixed) and isinstance(items.value, list):
            return either(holds(Fixed(one)) for one in items.value)
        if not isinstance(items, Items):
            raise Inexact
        items.questions.add(question)
        found = either(both([known(items.count > at), holds(slot)]) for at, slot in enumerate(items.slots))
        return Truth(z3.And(found.yes, z3.Not(items.unknown)), z3.And(found.no, z3.Not(items.unknown)))

    def _value(self, node: Node) -> Any:
        match node:
            case ["const", value]:
                return Fixed(value)
            case ["var", name] if name in self.variables:
                return self.variables[name]
            case ["fact", name]:
                return self._fact(name)
            case ["call", name, arguments, named, label]:
                return self._call(node, name, arguments, named, label)
            case ["var" | "get" | "outside" | "with" | "join" | "escaped" | "list", *_]:
                raise Inexact
        return self.truth(node)

    def _fact(self, name: str) -> Any:
        event = self.event
        if name not in facts():  # An earlier release's, which the evaluator takes to be false.
            return Fixed(False)
        if event.kind not in facts()[name].effects:
            return Fixed(facts()[name].for_evaluator()["empty"])
        derived: dict[str, Callable[[], Any]] = {
            "agent": lambda: TextView(event.agent),
            "layer": lambda: event.layer,
            "effect": lambda: Fixed(event.kind),
            "action": lambda: event.action,
            "recursive": lambda: known(event.recursive),
            "located": lambda: known(z3.Not(event.place.unknown)),
            "program": lambda: TextView(event.program),
            "operands": lambda: event.operands,
            **dict.fromkeys(("path", "absolute", "name", "zone"), lambda: TextView(event.place, name)),
        }
        return derived[name]() if name in derived else self._free(("fact", name), name, name)

    def _free(self, key: Hashable, name: str, label: str) -> Any:
        kind = "paths" if name in _PATH_LISTS else family(facts()[name].shape)
        if kind in ("any", "object"):
            raise Inexact
        self.labels[key] = label
        return self.event.value(key, kind)

    def _call(self, node: Node, name: str, arguments: list[Node], named: dict[str, Node], label: str) -> Any:
        if self.event.kind not in facts()[name].effects:
            return Fixed(facts()[name].for_evaluator()["empty"])
        if name in ("like", "contains", "matches"):
            return _tested(name, self._value(arguments[0]), self._strings(arguments[1:]))
        if name in ("lower", "count"):
            return _derived(name, self._value(arguments[0]))
        if name == "has":
            return either(has_option(option, self.event) for option in self._strings(arguments))
        if name == "changed":
            globs = self._strings(arguments) if arguments else ["**"]
            return self._touches(self._fact("changed-files"), globs)
        if name == "passed":
            commands = tuple(sorted(self._strings(arguments)))
            later = self.event.value(("written after", commands), "paths")
            since = self._strings([named["since"]]) if named else []
            return both([self.event.value(("succeeded", commands), "bool"), ~self._touches(later, since)])
        if name == "env":
            return self.event.value(("env", *self._strings(arguments)), "string")
        if name == "regex":
            raise Inexact
        whole = self._free(("call", name, self._key(node)), name, label)
        if name in _ANY_OF and all(one[0] == "const" for one in arguments) and self._strings(arguments):
            some = either(self.event.value(("of one", name, one), "bool") for one in self._strings(arguments))
            self.event.constraints += [whole.yes == some.yes, whole.no == some.no]
        return whole

    def _touches(self, files: Items, globs: list[str]) -> Truth:
        return self._some(files, tuple(globs), lambda file: _tested("matches", file, globs))

    def _strings(self, nodes: list[Node]) -> list[str]:
        return [one for node in nodes for one in self._flattened(node) if isinstance(one, str) and one]

    def _flattened(self, node: Node) -> Iterator[Any]:
        value = self._value(node)
        if not isinstance(value, Fixed):
            raise Inexact
        yield from value.value if isinstance(value.value, list) else [value.value]

    def _key(self, node: Node) -> str:
        return json.dumps(canonical(node, self.outside, self.variables), default=_identity)


def _identity(value: Any) -> Any:
    if isinstance(value, Fixed):
        return value.value
    return id(value.text if isinstance(value, TextView) else value)


def _tested(function: str, subject: Any, patterns: list[str]) -> Truth:
    if not isinstance(subject, TextView):
        raise Inexact
    text, view, fold = subject.text, subject.view, subject.fold
    if function == "like":
        return known(text.like(patterns, view, fold), text.unknown)
    if function == "contains":
        return known(z3.Or([text.contains(part, view, fold) for part in patterns]), text.unknown)
    if isinstance(text, Place) and view in ("path", "absolute") and not fold:
        return known(text.matches(patterns), text.unknown)
    raise Inexact


def _derived(function: str, value: Any) -> Any:
    if function == "lower" and isinstance(value, TextView):
        return replace(value, fold=True)
    if function == "count" and isinstance(value, Items):
        value.questions.add("count")
        return Number(value.count, value.unknown)
    raise Inexact


def _compare(word: str, left: Any, right: Any) -> Truth:
    if word == "==" and isinstance(left, Fixed):
        left, right = right, left
    numbers = [_number(side) for side in (left, right)]
    if numbers[0] and numbers[1]:
        holds = _ORDER[word](numbers[0].value, numbers[1].value)
        return known(holds, z3.Or(numbers[0].unknown, numbers[1].unknown))
    if word != "==" or not isinstance(right, Fixed):
        raise Inexact
    return _equal(left, right.value)


def _number(value: Any) -> Number | None:
    if isinstance(value, Fixed) and type(value.value) in (int, float):
        return Number(z3.RealVal(value.value), NO)
    return value if isinstance(value, Number) else None


def _equal(left: Any, value: Any) -> Truth:
    formula: Formula
    if isinstance(left, Fixed):
        formula = YES if type(left.value) is type(value) and left.value == value else NO
    elif isinstance(left, Choice) and isinstance(value, str):
        formula = left.options.get(value, NO)
    elif isinstance(left, Truth) and isinstance(value, bool):
        return left if value else ~left
    elif isinstance(left, TextView) and isinstance(value, str):
        return known(left.text.equals(value, left.view, left.fold), left.text.unknown)
    else:
        raise Inexact
    return known(formula)
