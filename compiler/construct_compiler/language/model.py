"""The typed model of a policy. Every node keeps the span of the text that it came from."""

from datetime import date
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, InstanceOf

from construct_compiler.diagnostics import Span
from construct_compiler.tiers import TierName

Shape = dict[str, Any]


class Node(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    span: InstanceOf[Span]


class Word(Node):
    """A name, or the value of a string."""

    text: str
    quoted: bool = False


class Expr(Node):
    pass


class Constant(Expr):
    value: bool | int | float | str | None


class Reference(Expr):
    name: str


class ListOf(Expr):
    items: list[Expr]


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
    keyword: ClassVar[str]

    name: Word
    final: bool = False
    tier: TierName
    # The built-in pack that holds it, if one does.
    pack: str | None = None

    @property
    def id(self) -> str:
        return self.name.text

    @property
    def kind(self) -> str:
        return self.keyword


class Let(Declaration):
    keyword = "let"

    value: Expr


class Disable(Declaration):
    keyword = "disable"

    reason: str
    until: date | None


class Scenario(Declaration):
    keyword = "scenario"

    test: Test


class Rule(Declaration):
    hint: str | None
    on_unknown: Word | None
    observe: bool
    tests: list[Test]


class Trigger(Node):
    """`on write "a"`, or the like in a fence. With no patterns it matches every such effect."""

    effect: Word
    patterns: list[Expr] | None


class Gate(Rule):
    keyword = "gate"

    agents_only: bool
    triggers: list[Trigger]
    # All must hold. An `unless` line is here as its negation.
    conditions: list[Expr]
    verdict: str
    message: str


class FenceLine(Trigger):
    verdict: str


class Fence(Rule):
    keyword = "fence"

    specialists: list[Word]
    lines: list[FenceLine]


class Check(Node):
    """A `require` or an `ensure`."""

    name: Word
    message: str
    condition: Expr


class Contract(Rule):
    keyword = "contract"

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


class Record(Declaration):
    """A profile, a team or another kind of data: see `records/base.py`."""

    kind_word: Word
    extends: Word | None
    entries: list[Entry]

    @property
    def kind(self) -> str:
        return self.kind_word.text
