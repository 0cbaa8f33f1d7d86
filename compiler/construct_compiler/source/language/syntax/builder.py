"""Lowers lark's tree to the typed model, and reports what the grammar let through on purpose."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from lark import Token, Tree

from construct_compiler.base.diagnostics import Diagnostic, Source, Span
from construct_compiler.base.spelling import suggest
from construct_compiler.source.language import model
from construct_compiler.source.language.model import SHAPE_TYPES, Expr, Shape, Word
from construct_compiler.source.language.syntax.keywords import SYNONYMS
from construct_compiler.source.language.syntax.strings import string_value, template
from construct_compiler.source.tiers import TierName

# One line of a rule's body: which kind it is, where it stands, and what it says.
Line = tuple[str, Span, Any]

_SEQUENCES = ("names", "patterns", "values", "block", "parameters", "history", "given")
# The lines that a rule may have only once, each with what else can be done.
_ONCE = {
    **dict.fromkeys(("hint", "unknown", "input", "output", "tell", "timeout"), ""),
    "verdict": ", or write two gates",
    "run": ", or write two triggers: they run in the order written",
}

# The grammar's rules that need no check. Each is built from the node's span and its built children.
_PLAIN_RULES: dict[str, Callable[..., Any]] = {
    "word": lambda span, token: Word(span, str(token)),
    "string": lambda span, token: Word(span, string_value(token), quoted=True),
    **dict.fromkeys(_SEQUENCES, lambda _, *items: list(items)),
    **dict.fromkeys(("grouped", "actor"), lambda _, inner: inner),
    # Expressions
    "reference": lambda span, name: model.Reference(span, name.text),
    "list": lambda span, *items: model.ListOf(span, list(items)),
    "get": model.Get,
    "logic": lambda span, *parts: model.Logic(span, parts[1].value, list(parts[::2])),
    "negated": lambda span, _, operand: model.Not(span, operand),
    "argument": lambda _, first, second: (first, second),
    # Shapes
    "choice_shape": lambda _, *choices: {"choices": [choice.text for choice in choices]},
    "list_shape": lambda _, items: {"items": items},
    "field": lambda _, name, optional, shape: (name, {**shape, "optional": True} if optional else shape),
    # Lines of a rule
    "on": lambda span, effect, patterns: ("on", span, model.On(span, effect, patterns)),
    "when": lambda span, condition: ("when", span, condition),
    "unless": lambda span, condition: ("when", span, model.Not(condition.span, condition)),
    "hint": lambda span, text: ("hint", span, text),
    "program": lambda span, words: ("run", span, words),
    "tell": lambda span, text: ("tell", span, text),
    "on_unknown": lambda span, verdict: ("unknown", span, verdict),
    "observe": lambda span: ("observe", span, True),
    "advice": lambda span, text: ("advise", span, text.text),
    "packet": lambda span, side, shape: (str(side), span, shape),
    "check": lambda span, kind, name, why, test: (str(kind), span, model.Check(span, name, why.text, test)),
    # Tests and records
    "pin": model.Pin,
    "entry": model.Entry,
    "block_entry": lambda span, key, block: model.Entry(span, key, [], block),
}


class Builder:
    """Any other rule `x` is built by the method `_x`. `base` is where the parsed text starts in `source`."""

    def __init__(self, source: Source, base: int, tier: TierName, pack: str | None) -> None:
        self.source = source
        self.base = base
        self.origin: dict[str, Any] = {"tier": tier, "pack": pack}
        self.diagnostics: list[Diagnostic] = []
        # Set when lines with syntax errors were left out. A line that is missing is then not reported.
        self.damaged = False

    def lower(self, node: Tree[Token] | Token | None) -> Any:
        if not isinstance(node, Tree):
            return node
        span = self.source.span(self.base + node.meta.start_pos, self.base + node.meta.end_pos)
        build = _PLAIN_RULES.get(node.data) or getattr(self, f"_{node.data}")
        return build(span, *map(self.lower, node.children))

    def _token_word(self, token: Token) -> Word:
        start = self.base + (token.start_pos or 0)
        return Word(self.source.span(start, start + len(token)), str(token))

    def _report(self, code: str, message: str, span: Span, advice: str | None) -> None:
        self.diagnostics.append(Diagnostic(code, message, span, advice))

    def _constant(self, span: Span, value: Word | Token) -> Expr:
        if isinstance(value, Word):
            return model.Constant(span, value.text)
        if value.type == "NUMBER":
            return model.Constant(span, float(value) if "." in value else int(value))
        return model.Constant(span, {"true": True, "false": False, "null": None}[value])

    def _template(self, span: Span, token: Token) -> Expr:
        def lower_hole(tree: Tree[Token], start: int) -> Expr:
            base, self.base = self.base, start
            expr: Expr = self.lower(tree.children[0])
            self.base = base
            return expr

        return template(span, lower_hole, self.diagnostics)

    def _timeout(self, span: Span, seconds: Token) -> Line:
        return "timeout", span, self._constant(self._token_word(seconds).span, seconds)

    def _compare(self, span: Span, left: Expr, operator: Token, right: Expr) -> Expr:
        if operator == "=":
            self._report("syntax", "`=` does not compare", self._token_word(operator).span, "write `==`")
        return model.Compare(span, "==" if operator == "=" else str(operator), left, right)

    def _not_in(self, span: Span, left: Expr, _: Token, operator: Token, right: Expr) -> Expr:
        return model.Not(span, self._compare(span, left, operator, right))

    def _call(self, span: Span, function: Word, *arguments: tuple[Expr, Expr | None]) -> Expr:
        if function.text in ("all", "any"):
            return self._quantifier(span, function.text, arguments)
        named = []
        for label, value in arguments:
            if value and isinstance(label, model.Reference):
                named.append((Word(label.span, label.name), value))
            elif value:
                self._report("syntax", "only a name may stand before `:`", label.span, "write `name: value`")
        positional = [first for first, second in arguments if second is None]
        return model.Call(span, function, positional, named)

    def _quantifier(self, span: Span, operator: str, arguments: Sequence[tuple[Expr, Expr | None]]) -> Expr:
        match arguments:
            case [(model.Compare(operator="in", left=model.Reference() as item) as test, Expr() as body)]:
                return model.Quantifier(span, operator, item.name, test.right, body)
        advice = f"write `{operator}(x in list: condition)`"
        self._report("syntax", f"`{operator}` needs a list and a condition", span, advice)
        return model.Constant(span, True)

    def _named_shape(self, span: Span, name: Word) -> Shape:
        if name.text in SHAPE_TYPES:
            return {"type": name.text}
        advice = suggest(SYNONYMS.get(name.text, name.text), SHAPE_TYPES)
        advice = advice or f"use {', '.join(SHAPE_TYPES)}, quoted choices, `[type]` or `{{ fields }}`"
        self._report("unknown-type", f"`{name.text}` is not a type", span, advice)
        return {"type": "any"}

    def _fields(self, span: Span, *fields: tuple[Word, Shape]) -> Shape:
        self._distinct([name for name, _ in fields], "field")
        return {"fields": {name.text: shape for name, shape in fields}}

    def _distinct(self, names: list[Word], what: str) -> None:
        seen: set[str] = set()
        for name in names:
            if name.text in seen:
                self._report("duplicate", f"the {what} `{name.text}` is here twice", name.span, "keep one")
            seen.add(name.text)

    def _lacks(self, name: Word, what: str, advice: str) -> None:
        if not self.damaged:
            self._report("incomplete-rule", f"`{name.text}` has no {what}", name.span, advice)

    def _action(
        self, span: Span, effect: Word, subject: Word | None, text: Word | None, exits: Token | None
    ) -> model.Action:
        about, written = subject.text if subject else None, text.text if text else None
        return model.Action(span, effect, about, written, int(float(exits or 0)))

    def _step(
        self, span: Span, verdict: Token | None, agent: Word | None, action: model.Action
    ) -> model.Step:
        return model.Step(span, self._token_word(verdict) if verdict else None, agent, action)

    def _test(
        self, span: Span, verdict: Word, agent: Word | None, action: model.Action, *clauses: list[Any]
    ) -> Line:
        given = [one for clause in clauses for one in clause if isinstance(one, model.Pin)]
        history = [one for clause in clauses for one in clause if isinstance(one, model.Action)]
        steps = [model.Step(done.span, None, agent, done) for done in history]
        steps.append(model.Step(span, verdict, agent, action))
        return "test", span, model.Test(span, given, steps)

    def _scenario(self, span: Span, name: Word, *lines: model.Step | list[model.Pin]) -> model.Scenario:
        steps = [line for line in lines if isinstance(line, model.Step)]
        given = [pin for line in lines if isinstance(line, list) for pin in line]
        if not any(step.verdict for step in steps):
            advice = "put `pass`, `warn`, `ask` or `deny` before a step"
            self._lacks(name, "step that asserts a verdict", advice)
        return model.Scenario(span, name, model.Test(span, given, steps), **self.origin)

    def _fence_line(self, span: Span, verdict: Token, effect: Word, patterns: list[Expr] | None) -> Line:
        return "line", span, model.FenceLine(span, effect, patterns, str(verdict))

    def _verdict(self, span: Span, verdict: Token, message: Word | model.Template | None = None) -> Line:
        if verdict == "allow":
            advice = "put the exception in the gate that forbids it, with `unless`"
            self._report("gate-allows", "a gate cannot allow", self._token_word(verdict).span, advice)
        elif not message or (isinstance(message, Word) and not message.text.strip()):
            advice = f'tell the agent why: `{verdict} "Reason."`'
            self._report("incomplete-rule", f"`{verdict}` needs a reason", span, advice)
        return "verdict", span, (str(verdict), message or Word(span, ""))

    def _body(
        self, span: Span, final: Token | None, name: Word, lines: tuple[Line, ...]
    ) -> tuple[dict[str, Any], dict[str, list[Any]]]:
        """The fields that every rule has, and the rule's lines by kind."""
        body: dict[str, list[Any]] = defaultdict(list)
        for kind, place, value in lines:
            if body[kind] and kind in _ONCE:
                advice = "keep one" + _ONCE[kind]
                self._report("duplicate", f"`{name.text}` already has its {kind}", place, advice)
            body[kind].append(value)
        common = {
            "hint": next(iter(body["hint"]), None),
            "on_unknown": next(iter(body["unknown"]), None),
            "observe": bool(body["observe"]),
            "tests": body["test"],
        }
        return {"span": span, "name": name, "final": bool(final), **common, **self.origin}, body

    def _gate(
        self, span: Span, final: Token | None, name: Word, audience: Word | None, *lines: Line
    ) -> model.Gate:
        common, body = self._body(span, final, name, lines)
        if audience and audience.text != "agents":
            advice = f'for one specialist, write a fence or `when agent == "{audience.text}"`'
            advice = suggest(audience.text, ["agents"]) or advice
            self._report("syntax", "a gate is for everyone, or `for agents`", audience.span, advice)
        if not body["on"]:
            self._lacks(name, "`on` line", 'say what it watches, as in `on write "vendor/**"`')
        if not body["verdict"]:
            self._lacks(name, "verdict", 'add `deny "Reason."`, or `ask` or `warn`')
        verdict, message = next(iter(body["verdict"]), ("deny", Word(span, "")))
        return model.Gate(
            agents_only=bool(audience),
            on=body["on"],
            conditions=body["when"],
            verdict=verdict,
            message=message,
            **common,
        )

    def _trigger(self, span: Span, final: Token | None, name: Word, *lines: Line) -> model.Trigger:
        common, body = self._body(span, final, name, lines)
        if not body["on"]:
            self._lacks(name, "`on` line", 'say what it follows, as in `on write "**/*.py"`')
        if not (body["run"] or body["tell"]):
            self._lacks(name, "`run` or `tell` line", 'add one, as in `run "ruff", "check", "{path}"`')
        program, tell, timeout = (next(iter(body[kind]), None) for kind in ("run", "tell", "timeout"))
        return model.Trigger(
            on=body["on"], conditions=body["when"], program=program, tell=tell, timeout=timeout, **common
        )

    def _fence(
        self, span: Span, final: Token | None, name: Word, specialists: list[Word], *lines: Line
    ) -> model.Fence:
        common, body = self._body(span, final, name, lines)
        if not body["line"]:
            self._lacks(name, "`allow`, `deny` or `ask` line", "`allow write none` makes it read-only")
        return model.Fence(specialists=specialists, lines=body["line"], **common)

    def _contract(
        self, span: Span, final: Token | None, name: Word, producers: list[Word], consumer: Word, *lines: Line
    ) -> model.Contract:
        common, body = self._body(span, final, name, lines)
        self._distinct([check.name for check in body["require"] + body["ensure"]], "condition")
        return model.Contract(
            producers=producers,
            consumer=consumer,
            conditions=body["when"],
            input=next(iter(body["input"]), None),
            output=next(iter(body["output"]), None),
            requires=body["require"],
            ensures=body["ensure"],
            advice=body["advise"],
            **common,
        )

    def _let(self, span: Span, final: Token | None, name: Word, sign: Token, value: Expr) -> model.Let:
        return model.Let(span, name, value, sign == "+=", final=bool(final), **self.origin)

    def _disable(
        self, span: Span, name: Word, reason: Word | None, until: Word | Token | None
    ) -> model.Disable:
        why = self._reason(name, "disabled", reason)
        return model.Disable(span, name, why, self._date(until), **self.origin)

    def _adjust(
        self, span: Span, name: Word, to: Word | None, reason: Word | None, until: Word | Token | None
    ) -> model.Adjust:
        if not to:
            self._lacks(name, "new verdict", "add `to deny`, `to ask`, `to warn` or `to observe`")
        why = self._reason(name, "adjusted", reason)
        return model.Adjust(span, name, to or Word(span, "deny"), why, self._date(until), **self.origin)

    def _reason(self, name: Word, what: str, reason: Word | None) -> str:
        if not reason or not reason.text.strip():
            self._lacks(name, f"reason to be {what}", 'add `because "Reason."`')
        return reason.text if reason else ""

    def _date(self, until: Word | Token | None) -> date | None:
        if until is None:
            return None
        written = self._token_word(until) if isinstance(until, Token) else until
        try:
            return date.fromisoformat(written.text)
        except ValueError:
            message = f"`{written.text}` is not a date"
            self._report("bad-date", message, written.span, "write it as YYYY-MM-DD")
            return None

    def _record(
        self,
        span: Span,
        final: Token | None,
        kind: Word,
        name: Word,
        parameters: list[Word] | None,
        extends: Word | None,
        entries: list[model.Entry],
    ) -> model.Record:
        if parameters and kind.text != "fact":
            self._report("syntax", f"a {kind.text} takes no arguments", parameters[0].span, "remove them")
        elif parameters:
            self._distinct(parameters, "parameter")
            names: list[Expr] = [model.Reference(one.span, one.text) for one in parameters]
            entries = [model.Entry(name.span, Word(name.span, "takes"), names, None), *entries]
        return model.Record(span, name, kind, extends, entries, final=bool(final), **self.origin)
