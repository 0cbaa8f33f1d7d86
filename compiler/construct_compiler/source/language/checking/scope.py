"""The names that a rule or a condition can use, and where its problems are reported."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from construct_compiler.base.caching import read_builtin
from construct_compiler.base.diagnostics import Diagnostic, Span
from construct_compiler.base.resources import POLICY
from construct_compiler.base.spelling import closest
from construct_compiler.source.language.checking.lets import Lets
from construct_compiler.source.language.model import Shape
from construct_compiler.source.language.vocabulary import ANY

# An expression in the bundle's form, and its type.
Lowered = tuple[list[Any], Shape]
# Stricter than for a suggestion, so that a host's own `Explore` is not taken for `cx-explorer`.
_MISSPELT_RATIO = 0.88


@dataclass(frozen=True)
class Scope:
    lets: Lets
    # The names of the project's `fact` records, which other programs supply.
    outside: frozenset[str]
    diagnostics: list[Diagnostic]
    # Each name that a specialist goes by, in lower case, with its id.
    specialists: Mapping[str, str] = field(default_factory=dict)
    # An outside fact's entries, by its name.
    fact_data: Callable[[str], dict[str, Any]] = lambda name: {}
    effects: tuple[str, ...] = ()
    variables: dict[str, Shape] = field(default_factory=dict)
    # Gathers a condition's smallest true-or-false parts, for coverage.
    leaves: list[tuple[Span, list[Any]]] = field(default_factory=list)

    def fail(self, code: str, message: str, span: Span, advice: str | None) -> Lowered:
        self.diagnostics.append(Diagnostic(code, message, span, advice))
        return ["const", None], ANY

    def no_fact(self, name: str, code: str, message: str, span: Span, advice: str) -> Lowered:
        """As `fail`, but a fact that an earlier release had is reported as that."""
        if instead := retired("facts", name):
            return self.fail("retired", f"the fact `{name}` was retired", span, instead)
        return self.fail(code, message, span, advice)

    def warn(self, code: str, message: str, span: Span, advice: str) -> None:
        self.diagnostics.append(Diagnostic(code, message, span, advice, "warning"))

    def check_agent(self, name: str, span: Span) -> None:
        """A name in quotes may be a host's own agent, so only a near miss of a specialist is warned of."""
        if not name or name.lower() in self.specialists or "*" in name:
            return
        if close := closest(name, self.specialists, _MISSPELT_RATIO):
            advice = f"did you mean `{self.specialists[close]}`?"
            self.warn("unknown-specialist", f"there is no specialist `{name}`", span, advice)


def retired(kind: Literal["gates", "facts"], name: str) -> str | None:
    """What to write in place of a built-in name that an earlier release had."""
    advice: dict[str, str] = read_builtin(POLICY / "retired.yaml")[kind]
    return advice.get(name)
