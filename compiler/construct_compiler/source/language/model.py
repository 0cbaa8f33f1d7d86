"""The typed model of a policy. Every node keeps the span of the text that it came from."""

from dataclasses import KW_ONLY, field
from datetime import date
from functools import cached_property
from typing import Any, Literal

from construct_compiler.base.diagnostics import Diagnostic, Span
from construct_compiler.base.structs import Struct
from construct_compiler.source.records.kinds import model_of
from construct_compiler.source.tiers import TierName

Shape = dict[str, Any]
Location = tuple[str | int, ...]
SHAPE_TYPES = ("string", "number", "bool", "path", "any")


class Node(Struct):
    span: Span


class Word(Node):
    """A name, or the value of a string."""

    text: str
    quoted: bool = False


class Expr(Node):
    """A condition, or a part of one."""


class Constant(Expr):
    value: bool | int | float | str | None


class Reference(Expr):
    name: str


class ListOf(Expr):
    items: list[Expr]


class Template(Expr):
    """`f"text {value}"`: fixed text, and the values between it."""

    parts: list[str | Expr]


class Get(Expr):
    target: Expr
    field: Word


class Call(Expr):
    function: Word
    arguments: list[Expr]
    named: list[tuple[Word, Expr]]


class Not(Expr):
    operand: Expr


class Logic(Expr):
    operator: Literal["and", "or"]
    parts: list[Expr]


class Compare(Expr):
    operator: str
    left: Expr
    right: Expr


class Quantifier(Expr):
    operator: str
    variable: str
    items: Expr
    body: Expr


class Action(Node):
    """One thing that a test does: `write "a.json" with "{"`."""

    effect: Word
    subject: str | None = None
    text: str | None = None
    exits: int = 0


class Step(Node):
    """An action, and the verdict that it must get, if it is asserted."""

    verdict: Word | None
    agent: Word | None
    action: Action


class Pin(Node):
    """`given name: value` pins a fact, and `given "path": text` puts a file there."""

    name: Word
    value: Expr


class Test(Node):
    """A `test` line or a scenario: steps taken in order, in a world of their own."""

    given: list[Pin]
    steps: list[Step]


class Declaration(Node):
    name: Word
    _: KW_ONLY
    final: bool = False
    tier: TierName
    # The built-in pack that it is in, if any.
    pack: str | None = None

    @property
    def id(self) -> str:
        return self.name.text

    @property
    def kind(self) -> str:
        """The keyword that starts it."""
        return type(self).__name__.lower()


class Let(Declaration):
    value: Expr
    # Written with `+=`. Merging then sets `earlier` to the declaration that it adds to.
    adds: bool = False
    earlier: "Let | None" = None


class Disable(Declaration):
    reason: str
    until: date | None


class Adjust(Declaration):
    """Its name is that of a rule or a pack, or `all`."""

    to: Word
    reason: str
    until: date | None


class Scenario(Declaration):
    test: Test


class Rule(Declaration):
    hint: Word | Template | None
    on_unknown: Word | None
    observe: bool
    tests: list[Test]


class On(Node):
    """`on write "a"`, or the like in a fence. With no patterns it matches every such effect."""

    effect: Word
    patterns: list[Expr] | None


class Gate(Rule):
    agents_only: bool
    on: list[On]
    # All must hold. An `unless` line is here as its negation.
    conditions: list[Expr]
    verdict: str
    message: Word | Template


class Trigger(Rule):
    """What is run, or what the agent is told, after a tool call."""

    on: list[On]
    conditions: list[Expr]
    program: list[Expr] | None
    tell: Word | Template | None
    timeout: Constant | None


class FenceLine(On):
    verdict: str


class Fence(Rule):
    specialists: list[Word]
    lines: list[FenceLine]


class Check(Node):
    """A `require` or an `ensure`."""

    name: Word
    message: str
    condition: Expr


class Contract(Rule):
    producers: list[Word]
    consumer: Word
    conditions: list[Expr]
    input: Shape | None
    output: Shape | None
    requires: list[Check]
    ensures: list[Check]
    advice: list[str]


class Entry(Node):
    key: Word
    values: list[Expr]
    block: list["Entry"] | None


class Filled(Struct):
    """A record's data, where each part of it was written, and the names that it refers to."""

    kind: str
    parent: "Filled | None"
    # As written, over that of the record which it extends.
    data: dict[str, Any] = field(default_factory=dict)
    # As the bundle holds it, with defaults. None if the record has errors.
    value: dict[str, Any] | None = None
    spans: dict[Location, Span] = field(default_factory=dict)
    conditions: dict[Location, Expr] = field(default_factory=dict)
    references: list[tuple[str, Word]] = field(default_factory=list)
    lets: set[str] = field(default_factory=set)

    @cached_property
    def model(self) -> Any:
        """`value`, typed. This loads pydantic, which compiling the built-in policy does without."""
        return None if self.value is None else model_of(self.kind).model_validate(self.data)

    def span_at(self, *location: str | int) -> Span:
        """The place of a field, such as `("steps", "review", "by")`, or of the nearest one that holds it."""
        holders = (location[:size] for size in range(len(location), -1, -1))
        return next(self.spans[holder] for holder in holders if holder in self.spans)


class Record(Declaration):
    """A profile, a team or another kind of data: see `records/parts.py`."""

    kind_word: Word
    extends: Word | None
    entries: list[Entry]
    # A built-in record is filled ahead of time. That is used unless a later tier replaces what it refers to.
    prefilled: Filled | None = None

    @property
    def kind(self) -> str:
        return self.kind_word.text


class Parsed(Struct):
    """What one file, or one tier, declares."""

    declarations: list[Declaration] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # Names whose declaration could not be read. A use of one is not a second error.
    broken: set[str] = field(default_factory=set)
