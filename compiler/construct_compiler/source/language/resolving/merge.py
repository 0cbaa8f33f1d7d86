"""Merges the declarations of the tiers, by kind and id."""

from dataclasses import field, replace
from typing import TypeVar

from construct_compiler.base.diagnostics import Diagnostic
from construct_compiler.base.spelling import suggest
from construct_compiler.base.structs import Struct
from construct_compiler.source.language.model import Adjust, Declaration, Disable, Let, Parsed, Record, Rule
from construct_compiler.source.language.syntax.keywords import DECLARATIONS
from construct_compiler.source.records.kinds import record_kinds

_Kind = TypeVar("_Kind", bound=Declaration)


class Merged(Struct):
    # Each id's declarations in tier order. The last is in force.
    versions: dict[tuple[str, str], list[Declaration]] = field(default_factory=dict)
    broken: set[str] = field(default_factory=set)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # The declarations of each tier that has been added.
    tiers: list[set[Declaration]] = field(default_factory=list)

    def tier_number(self, declaration: Declaration) -> int:
        return next(number for number, tier in enumerate(self.tiers) if declaration in tier)

    def as_left_by(self, number: int) -> "Merged":
        """The declarations in force once that tier had been added."""
        later = set[Declaration]().union(*self.tiers[number + 1 :])
        if not any(isinstance(one, Let | Record) for one in later):
            return self
        kept = {key: [one for one in found if one not in later] for key, found in self.versions.items()}
        versions = {key: found for key, found in kept.items() if found}
        return Merged(versions, self.broken, [], self.tiers[: number + 1])

    def in_force(self, kind: type[_Kind]) -> list[_Kind]:
        return [found[-1] for found in self.versions.values() if isinstance(found[-1], kind)]

    def add(self, tier: Parsed) -> None:
        """A later tier replaces an id unless it was `final`. The user tier replaces nothing."""
        self.diagnostics += tier.diagnostics
        self.broken |= tier.broken
        self.tiers.append(set(tier.declarations))
        seen: dict[tuple[str, str], Declaration] = {}
        additions = [one for one in tier.declarations if isinstance(one, Let) and one.adds]
        for declaration in tier.declarations:
            if declaration in additions:
                continue
            key = (declaration.kind, declaration.id)
            earlier = self.versions.get(key, [None])[-1]
            refusal = _refusal(declaration, seen.get(key), earlier)
            seen[key] = declaration
            if refusal:
                self.diagnostics.append(refusal)
            elif earlier and declaration.tier == "user" and isinstance(declaration, Rule):
                # It is kept under a key of its own, so that both rules hold and the stricter wins.
                self.versions[f"own {declaration.kind}", declaration.id] = [declaration]
            else:
                self.versions.setdefault(key, []).append(declaration)
        # These come last, so that it does not matter in which of the tier's files the list is declared.
        for addition in additions:
            self._add_to_list(addition)

    def _add_to_list(self, addition: Let) -> None:
        lets = {let.id: let for let in self.in_force(Let)}
        earlier, span = lets.get(addition.id), addition.name.span
        if earlier is None:
            if addition.id not in self.broken:
                message = f"there is no list `{addition.id}` to add to"
                advice = suggest(addition.id, lets) or "declare it with `=`"
                self.diagnostics.append(Diagnostic("unknown-name", message, span, advice))
            self.broken.add(addition.id)
        elif earlier.final and earlier not in self.tiers[-1]:
            message = f"the let `{addition.id}` was declared `final` at {earlier.span}"
            advice = "declare a list and a rule of your own: then both hold"
            self.diagnostics.append(Diagnostic("final-replaced", message, span, advice))
        else:
            longer = replace(addition, earlier=earlier, final=addition.final or earlier.final)
            self.tiers[-1].add(longer)
            self.versions["let", addition.id].append(longer)


def _refusal(new: Declaration, twin: Declaration | None, earlier: Declaration | None) -> Diagnostic | None:
    what, span = f"the {new.kind} `{new.id}`", new.name.span
    if isinstance(new, Record) and new.kind not in record_kinds():
        kinds = [*DECLARATIONS, *record_kinds()]
        advice = suggest(new.kind, kinds) or f"a declaration starts with {', '.join(kinds)}"
        return Diagnostic("unknown-keyword", f"`{new.kind}` is not a keyword", new.kind_word.span, advice)
    if twin:
        return Diagnostic(
            "duplicate", f"{what} is also declared at {twin.span}", span, "rename or remove one"
        )
    if new.tier == "user":
        if isinstance(new, Disable):
            advice = "disable it in the project's policy, where the team can review that"
            return Diagnostic(
                "user-tier-loosens", "your own policy may only add and tighten", new.span, advice
            )
        if earlier and not isinstance(new, Rule | Adjust):
            message = f"{what} is ignored, because the team has one of that name"
            advice = "rename it: the user tier only adds"
            return Diagnostic("user-tier-replaces", message, span, advice, "warning")
    elif earlier and earlier.final:
        message = f"{what} was declared `final` at {earlier.span}"
        return Diagnostic("final-replaced", message, span, "give yours another id: then both hold")
    return None
