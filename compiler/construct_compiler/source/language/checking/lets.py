"""Works out the value of each `let`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from construct_compiler.base.diagnostics import Diagnostic, Span
from construct_compiler.base.spelling import suggest
from construct_compiler.source.language.model import Constant, Expr, Let, ListOf, Reference

MAX_LIST_ITEMS = 100_000
_MAX_DEPTH = 50


def as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


class Lets:
    def __init__(
        self,
        lets: Iterable[Let],
        broken: set[str],
        diagnostics: list[Diagnostic],
        seen_by: Callable[[Let], "Lets"] | None = None,
    ) -> None:
        """`seen_by` gives the `Lets` in which to work one out. A `final` one sees no later tier."""
        self._seen_by = seen_by or (lambda let: self)
        self.declared = {let.id: let for let in lets}
        self.broken = broken
        self.diagnostics = diagnostics
        self._used: set[str] = set()
        self._known: dict[str, tuple[Any, set[str]]] = {}
        self._open: list[str] = []

    def values(self) -> dict[str, Any]:
        return {name: self.lookup(name, let.name.span) for name, let in self.declared.items()}

    @contextmanager
    def noting(self) -> Iterator[set[str]]:
        """Gathers each name that is looked up meanwhile, and the names that its value uses."""
        outer, self._used = self._used, set()
        yield self._used
        self._used = outer

    def lookup(self, name: str, span: Span) -> Any:
        """None if the name has no value, which has then been reported."""
        if name not in self.declared:
            if name not in self.broken:
                advice = suggest(name, self.declared, self.diagnostics)
                advice = advice or "declare it with `let`, or put text in double quotes"
                self.diagnostics.append(Diagnostic("unknown-name", f"`{name}` is not declared", span, advice))
            return None
        if name in self._open or len(self._open) > _MAX_DEPTH:
            cause = "itself" if name in self._open else f"more than {_MAX_DEPTH} levels of other names"
            advice = f"to add to an earlier list, write `let {name} += [...]`"
            self.diagnostics.append(Diagnostic("circular-let", f"`{name}` rests on {cause}", span, advice))
            return None
        if name not in self._known:
            self._open.append(name)
            with self.noting() as used:
                value = self._seen_by(self.declared[name])._value_of(self.declared[name])
            self._known[name] = value, {name, *used}
            self._open.pop()
        value, rests_on = self._known[name]
        self._used |= rests_on
        return value

    def _value_of(self, let: Let) -> Any:
        added: list[Expr] = []
        while let.earlier:
            added.append(let.value)
            let = let.earlier
        if not added:
            return self.constant(let.value)
        if isinstance(let.value, Constant) and not isinstance(let.value.value, str):
            message, advice = f"`{let.id}` is not a list", "replace its value with `=`"
            self.diagnostics.append(Diagnostic("type-mismatch", message, added[-1].span, advice))
        return self._flattened(ListOf(added[0].span, [let.value, *reversed(added)]))

    def constant(self, expr: Expr) -> Any:
        """The value of a string, number, name or list of those. Lists flatten."""
        match expr:
            case Constant():
                return expr.value
            case Reference():
                return self.lookup(expr.name, expr.span)
            case ListOf():
                return self._flattened(expr)
        advice = "use a string, a number, true, false, a list or another `let`"
        self.diagnostics.append(Diagnostic("not-constant", "this must be a fixed value", expr.span, advice))
        return None

    def _flattened(self, expr: ListOf) -> list[Any]:
        items: list[Any] = []
        for value in map(self.constant, expr.items):
            items += as_list(value)
            if len(items) > MAX_LIST_ITEMS:
                message = f"this list has over {MAX_LIST_ITEMS:,} items"
                advice = "use globs to shorten it"
                self.diagnostics.append(Diagnostic("too-large", message, expr.span, advice))
                return []
        return items
