"""The manual's reference tables, made from the source. `scripts/regenerate` writes them into the pages."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from construct_compiler.hosts.matrix import TABLES, host_rows
from construct_compiler.language.model import Gate, Let
from construct_compiler.language.sources import builtin_packs, parse_tier
from construct_compiler.language.vocabulary import Fact, facts, family
from construct_compiler.tiers import BUILTIN
from construct_evaluator.effects import SUBJECTS

Rows = list[list[str]]
_PLACE = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_MAX_EXAMPLE = 60


def _code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _fact_row(fact: Fact) -> list[str]:
    effects = "any" if len(fact.effects) == len(SUBJECTS) else ", ".join(fact.effects)
    kind = ", ".join(fact.shape["choices"]) if "choices" in fact.shape else family(fact.shape)
    return [f"`{fact.signature}`", effects, kind, fact.doc]


def _facts(functions: bool) -> Rows:
    chosen = [fact for fact in facts().values() if (fact.params is not None) == functions]
    chosen.sort(key=lambda fact: fact.module != "core")
    return [["Function" if functions else "Fact", "On", "Gives", "Meaning"], *map(_fact_row, chosen)]


def _gate_row(gate: Gate) -> list[str]:
    stopped = [
        test.steps[-1].action.span.text for test in gate.tests if not test.span.text.startswith("test pass")
    ]
    example = [
        one for one in stopped if len(one) <= _MAX_EXAMPLE and " " in one and not {"`", "\\"} & set(one)
    ][:1]
    notes = [gate.verdict, *["agents only"] * gate.agents_only, *["final"] * gate.final]
    return [f"`{gate.id}`", ", ".join(notes), gate.message, _code(example)]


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
    return [["File", "Lists"], *([f"[{path}](../{path})", _code(names)] for path, names in by_file.items())]


def _makers() -> dict[str, Callable[[], Rows]]:
    return {
        "facts": partial(_facts, False),
        "functions": partial(_facts, True),
        "lets": _lets,
        **{pack: partial(_gates, pack) for pack in builtin_packs()},
        **{name: partial(host_rows, name) for name in TABLES},
    }


def _markdown(rows: Rows) -> str:
    cells = [
        [cell.replace("|", "\\|") for cell in row] for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def with_tables(page: str) -> str:
    return _PLACE.sub(lambda found: found[1] + _markdown(_makers()[found[2]]()) + found[3], page)
