"""What may be typed at a place in a policy file, and what a name there stands for.

It goes by the text around the cursor, because a file that is being typed seldom parses.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_letters, digits

from construct_compiler.base.diagnostics import Span
from construct_compiler.source.corpus.model import Corpus
from construct_compiler.source.language import model
from construct_compiler.source.language.checking.conditions import as_written
from construct_compiler.source.language.resolving.adjustments import EVERYTHING
from construct_compiler.source.language.resolving.policy import Policy
from construct_compiler.source.language.syntax.keywords import ADJUSTMENTS, DECLARATIONS, LINES, OUTCOMES
from construct_compiler.source.language.syntax.scanning import code_only
from construct_compiler.source.language.vocabulary import facts, family
from construct_compiler.source.records.kinds import model_of, record_kinds
from construct_compiler.source.tiers import builtin_packs
from construct_evaluator.model.effects import SUBJECTS
from construct_evaluator.model.verdicts import VERDICTS

_DECLARATION = re.compile(r"^(?:final +)?([a-z]+) +[\w-]+", re.MULTILINE)
_SPECIALIST_AFTER = (
    r"\b(for|from|to|as|dispatch|specialists|persona|owner|members|chain|triage|by) +([\w-]+, *)*$"
)
_IN_SHAPE = r"(?s)\b(input|output) *\{((?!\b(require|ensure|test|advise)\b).)*$"
_MAX_VALUE_SHOWN = 1000


@dataclass(frozen=True)
class Symbol:
    name: str
    kind: str
    detail: str = ""
    doc: str = ""
    span: Span | None = None
    # A fact that serves one built-in pack. Completion lists these last.
    is_rare: bool = False


@dataclass(frozen=True)
class Symbols:
    policy: Policy
    corpus: Corpus

    def at(self, text: str, offset: int) -> Symbol | None:
        """What the word at an offset names."""
        words = re.finditer(r"[\w-]+", code_only(text))
        word = next((found for found in words if found.start() <= offset <= found.end()), None)
        if word is None:
            return None
        offered = self.offered(text, word.start())
        every = [*offered, *self._declared(model.Declaration), *self._specialists(), *_facts(())]
        return next((one for one in every if one.name == word[0] and one.kind != "keyword"), None)

    def offered(self, text: str, offset: int) -> list[Symbol]:
        code = code_only(text)
        before = code[:offset].rstrip(ascii_letters + digits + "_-")
        line = before[before.rfind("\n") + 1 :]
        heading = next(reversed(list(_DECLARATION.finditer(before))), None)
        start = heading.start() if heading else 0
        kind = heading[1] if heading and before[start:].count("{") > before[start:].count("}") else ""
        following = _DECLARATION.search(code, max(offset, 1))
        body = code[start : following.start() if following else None]
        return list(self._after(line, kind) or self._inside(line, before[start:], kind, body))

    def _after(self, line: str, kind: str) -> list[Symbol]:
        """Where the words just typed leave only one kind of name."""
        if re.search(r"\b(test|unknown) +$", line):
            return _keywords(OUTCOMES if kind == "trigger" else VERDICTS)
        if re.match(r"adjust +$", line):
            packs = [Symbol(name, "pack") for name in builtin_packs()]
            return [*_keywords([EVERYTHING]), *packs, *self._declared(model.Rule)]
        if re.match(r"adjust +[\w-]+ +to +$", line):
            return _keywords(ADJUSTMENTS)
        if re.search(r"\b(on|allow|after|test +\w+( +as +[\w-]+)?) +$", line) or (
            kind in ("fence", "scenario") and re.search(r"\b(deny|ask|warn|pass) +$", line)
        ):
            return [
                Symbol(name, "effect", f"matched on its {subject}" if subject else "")
                for name, subject in SUBJECTS.items()
            ]
        if re.match(r"(final +)?gate .* for +$", line):
            return _keywords(["agents"])
        if re.search(_SPECIALIST_AFTER, line):
            return self._specialists()
        if re.search(r"\b(use|without) +([\w-]+, *)*$", line):
            return [Symbol(name, "pack") for name in builtin_packs()]
        if extending := re.match(r"(?:final +)?(\w+) .*extends +$", line):
            return [one for one in self._declared(model.Record) if one.detail == extending[1]]
        return self._declared(model.Rule) if re.match(r"disable +$", line) else []

    def _inside(self, line: str, declaration: str, kind: str, body: str) -> Iterator[Symbol]:
        in_shape = re.search(_IN_SHAPE, declaration)
        if not kind and not line.strip().removeprefix("final"):
            yield from _keywords(["final", *DECLARATIONS, *record_kinds()])
        elif in_shape and in_shape[0].count("{") > in_shape[0].count("}"):
            yield from _keywords(model.SHAPE_TYPES if ":" in line else ())
        elif re.search(r"\b(input|output)\.$", line):
            fields = re.findall(r"(\w+)\??:", body.partition("test ")[0])
            yield from (Symbol(name, "field") for name in fields)
        elif not line.strip(" {") and declaration.count("{") - declaration.count("}") == 1:
            yield from _keywords(LINES.get(kind) or _keys(kind))
        else:
            yield from self._declared(model.Let)
            if kind in ("gate", "trigger", "contract") and not re.match(r" *on ", line):
                effects = (
                    ("dispatch", "stop") if kind == "contract" else tuple(re.findall(r"\bon +(\w+)", body))
                )
                yield from _facts(effects)
                yield from (one for one in self._declared(model.Record) if one.detail == "fact")
                yield from _keywords(["and", "or", "not", "in", "all", "any"])
                if kind == "contract":
                    yield from _keywords(["input", "output"])

    def _declared(self, kind: type[model.Declaration]) -> list[Symbol]:
        found = [
            one
            for one in self.policy.merged.in_force(kind)
            if not isinstance(one, model.Disable | model.Adjust)
        ]
        return [Symbol(one.id, "name", one.kind, self._doc(one), one.name.span) for one in found]

    def _doc(self, declaration: model.Declaration) -> str:
        if isinstance(declaration, model.Let):
            return json.dumps(self.policy.lets.get(declaration.id), ensure_ascii=False)[:_MAX_VALUE_SHOWN]
        return as_written(declaration.message) if isinstance(declaration, model.Gate) else ""

    def _specialists(self) -> list[Symbol]:
        return [
            Symbol(one.id, "name", "specialist", one.description, one.span)
            for one in self.corpus.specialists.values()
        ]


def _keywords(words: Iterable[str]) -> list[Symbol]:
    return [Symbol(word, "keyword") for word in words]


def _keys(kind: str) -> list[str]:
    if kind not in record_kinds():
        return []
    return [name.replace("_", "-") for name in model_of(kind).model_fields]


def _facts(effects: tuple[str, ...]) -> list[Symbol]:
    return [
        Symbol(
            fact.name,
            "fact" if fact.params is None else "function",
            f"{fact.signature}: {' | '.join(fact.shape.get('choices', [family(fact.shape)]))}",
            fact.doc,
            is_rare=not fact.is_general,
        )
        for fact in facts().values()
        if not effects or set(effects) & set(fact.effects)
    ]
