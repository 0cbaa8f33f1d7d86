"""Tables of what a rule may ask, and of the built-in gates, lists and data tables."""

from collections.abc import Callable
from functools import partial
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from construct_compiler.source.language.checking.conditions import as_written
from construct_compiler.source.language.load import parse_tier
from construct_compiler.source.language.model import Gate, Let
from construct_compiler.source.language.vocabulary import Fact, facts, family
from construct_compiler.source.tables.entries import CommentEntry, SecretEntry
from construct_compiler.source.tiers import BUILTIN, builtin_packs
from construct_evaluator.model.effects import SUBJECTS
from scripts.manual.markdown import Rows, code

_MAX_EXAMPLE = 60


def _fact_row(fact: Fact) -> list[str]:
    effects = "any" if len(fact.effects) == len(SUBJECTS) else ", ".join(fact.effects)
    kind = ", ".join(fact.shape["choices"]) if "choices" in fact.shape else family(fact.shape)
    return [f"`{fact.signature}`", effects, kind, fact.doc]


def _facts(group: str) -> Rows:
    chosen = [fact for fact in facts().values() if fact.group == group]
    return [["Name", "On", "Gives", "Meaning"], *map(_fact_row, chosen)]


def _gate_row(gate: Gate) -> list[str]:
    stopped = [
        test.steps[-1].action.span.text for test in gate.tests if not test.span.text.startswith("test pass")
    ]
    example = [
        one for one in stopped if len(one) <= _MAX_EXAMPLE and " " in one and not {"`", "\\"} & set(one)
    ][:1]
    notes = [gate.verdict]
    if gate.agents_only:
        notes.append("agents only")
    if gate.final:
        notes.append("final")
    return [f"`{gate.id}`", ", ".join(notes), as_written(gate.message), code(example)]


def _gates(pack: str) -> Rows:
    gates = [
        one for one in parse_tier(BUILTIN, {}).declarations if isinstance(one, Gate) and one.pack == pack
    ]
    return [["Gate", "Verdict", "Says", "Example"], *map(_gate_row, gates)]


def _lets() -> Rows:
    by_file: dict[str, list[str]] = {}
    for one in parse_tier(BUILTIN, {}).declarations:
        if isinstance(one, Let):
            by_file.setdefault(one.span.path.removeprefix(BUILTIN.label), []).append(one.id)
    return [["File", "Lists"], *([f"[{path}](../{path})", code(names)] for path, names in by_file.items())]


def _fields(entry: type[BaseModel]) -> Rows:
    rows = [["Field", "Meaning"]]
    for name, field in entry.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        rows.append(
            [
                f"`{name}`",
                f"{field.description} One of {code(choices)}." if choices else field.description or "",
            ]
        )
    return rows


TABLES: dict[str, Callable[[], Rows]] = {
    **{f"{fact.group}-facts": partial(_facts, fact.group) for fact in facts().values()},
    "lets": _lets,
    "secret-fields": partial(_fields, SecretEntry),
    "comment-fields": partial(_fields, CommentEntry),
    **{pack: partial(_gates, pack) for pack in builtin_packs()},
}
