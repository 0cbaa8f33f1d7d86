"""The lists and records that a declaration sees. A `final` one sees them as its own tier left them."""

from collections.abc import Mapping
from typing import Any

from construct_compiler.base.diagnostics import Diagnostic
from construct_compiler.base.spelling import suggest
from construct_compiler.source.language.checking.lets import Lets
from construct_compiler.source.language.checking.scope import Scope
from construct_compiler.source.language.model import Declaration, Filled, Let, Record
from construct_compiler.source.language.resolving.merge import Merged
from construct_compiler.source.records.kinds import model_of

_MAX_EXTENDS = 50


class Namespace:
    def __init__(self, merged: Merged, diagnostics: list[Diagnostic], specialists: Mapping[str, str]) -> None:
        self.merged = merged
        self.facts = {record.id: record for record in merged.in_force(Record) if record.kind == "fact"}
        lets = Lets(
            merged.in_force(Let), merged.broken, diagnostics, lambda let: self.seen_by(let).scope.lets
        )
        self.scope = Scope(lets, frozenset(self.facts), diagnostics, specialists, self._fact_data)
        self._earlier: dict[int, Namespace] = {}
        self._filled: dict[Record, Filled] = {}

    def _fact_data(self, name: str) -> dict[str, Any]:
        return self.read(self.facts[name]).data

    def seen_by(self, declaration: Declaration) -> "Namespace":
        if not declaration.final:
            return self
        number = self.merged.tier_number(declaration)
        if number not in self._earlier:
            earlier = self.merged.as_left_by(number)
            if earlier is self.merged:
                self._earlier[number] = self
            else:
                self._earlier[number] = Namespace(earlier, self.scope.diagnostics, self.scope.specialists)
        return self._earlier[number]

    def read(self, record: Record, extending: tuple[Record, ...] = ()) -> Filled:
        """A record's data, over that of the one it extends."""
        if (seen := self.seen_by(record)) is not self:
            return seen.read(record, extending)
        if record not in self._filled:
            errors = len(self.scope.diagnostics)
            parent = self._parent(record, extending)
            inherited = self.read(parent, (*extending, record)) if parent else None
            self._filled[record] = self._prefilled(record, inherited) or self._fill(record, inherited, errors)
        return self._filled[record]

    def _prefilled(self, record: Record, inherited: Filled | None) -> Filled | None:
        filled, declared = record.prefilled, self.scope.lets.declared
        if not filled or filled.parent is not inherited or filled.lets & self.scope.outside:
            return None
        return filled if all(declared[name].tier == "builtin" for name in filled.lets) else None

    def _fill(self, record: Record, inherited: Filled | None, earlier_errors: int) -> Filled:
        # Imported late, since it loads pydantic.
        from construct_compiler.source.language.resolving.record_fields import Filler, extended, validate

        kind, filled = model_of(record.kind), Filled(record.kind, inherited)
        with self.scope.lets.noting() as filled.lets:
            filled.data = Filler(filled, self.scope).fill(kind, record.entries, ())
        if inherited:
            filled.data = extended(kind, inherited.data, filled.data)
            filled.spans = inherited.spans | filled.spans
            filled.conditions = inherited.conditions | filled.conditions
        filled.spans[()] = record.name.span
        if len(self.scope.diagnostics) == earlier_errors:
            validate(kind, filled, self.scope)
        return filled

    def _parent(self, record: Record, extending: tuple[Record, ...]) -> Record | None:
        if not record.extends:
            # A profile that names no parent must not lose the default gates.
            parent = self._named("minimal", record) if record.kind == "profile" else None
            return None if parent in extending else parent
        name, span = record.extends.text, record.extends.span
        parent = self._named(name, record)
        if parent and (parent in extending or len(extending) > _MAX_EXTENDS):
            message = f"`{record.id}` ends up extending itself"
            self.scope.fail("circular-extends", message, span, "break the circle")
            return None
        if not parent and name not in self.merged.broken:
            known = [
                other for kind, other in self.merged.versions if kind == record.kind and other != record.id
            ]
            advice = suggest(name, known, self.scope.diagnostics)
            advice = advice or f"there are {', '.join(known[:20]) or 'none'}"
            self.scope.fail("unknown-name", f"there is no {record.kind} `{name}` to extend", span, advice)
        return parent

    def _named(self, name: str, record: Record) -> Record | None:
        """A record that extends its own id builds on the one that it replaces."""
        versions = self.merged.versions.get((record.kind, name), [])
        earlier = versions[: versions.index(record)] if name == record.id else versions
        return next((one for one in reversed(earlier) if isinstance(one, Record)), None)
