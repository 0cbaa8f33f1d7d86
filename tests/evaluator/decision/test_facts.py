"""The declared facts, the functions that compute them, and the pages that show them fit together."""

import ast
import inspect
import json
import re
from collections import defaultdict
from importlib import import_module

import pytest

from construct_compiler.base.resources import POLICY
from construct_compiler.source.language.vocabulary import facts, names_to_offer
from construct_evaluator.decision.scope import provider_of
from scripts.fact_modules import module_of
from tests.release.kept import FIXTURES
from tests.support.repo import CHECKOUT

COMPUTED = [fact for fact in facts().values() if fact.has_provider]
RELEASED = json.loads((FIXTURES / "5820d14/dot-construct/generated/bundle.json.kept").read_text())
RETIRED = {"swept", "unchanged", "rewritten", "anchored"}


def functions_in(folder):
    """The source of each function and class, by name. Those of one name are joined."""
    bodies = defaultdict(str)
    for file in folder.rglob("*.py"):
        for node in ast.parse(file.read_text()).body if file.stem not in ("providers", "protocol") else ():
            if hasattr(node, "name"):
                bodies[node.name] += ast.unparse(node)
    return dict(bodies)


FUNCTIONS = functions_in(CHECKOUT / "evaluator/construct_evaluator/decision/facts")


def source_reached(name):
    """Of a function, and of all in any module of facts that it calls or asks the scope for."""
    reached = [name]
    for one in reached:
        named = re.findall(r"(?<![\w.])(\w+)\(|\.once\((\w+)|\.fact\('([\w-]+)'", FUNCTIONS[one])
        reached += {"".join(found).replace("-", "_") for found in named} & (FUNCTIONS.keys() - reached)
    return "\n".join(FUNCTIONS[one] for one in reached)


@pytest.mark.parametrize("fact", COMPUTED, ids=lambda fact: fact.name)
def test_a_computed_fact_has_a_function_that_takes_its_arguments(fact):
    function = getattr(import_module(module_of(fact)), fact.name.replace("-", "_"))
    given = [*fact.positional, *(["one", "two"] if fact.rest else [])]
    inspect.signature(function).bind("scope", *given, **fact.named, **fact.knows)
    assert callable(provider_of(fact.name))


@pytest.mark.parametrize("fact", COMPUTED, ids=lambda fact: fact.name)
def test_a_computed_fact_declares_every_table_that_it_reads(fact):
    """Or a later tier could change that table, and so take something from a `final` rule."""
    source = source_reached(fact.name.replace("-", "_"))
    # Any other use of the bundle would hide a table from this test.
    assert not re.search(r"\bbundle\b(?!\.(table\('\w+'\)|contracts\(|section\('specialists'\)))", source)
    read = set(re.findall(r"bundle\.table\('(\w+)'\)", source))
    if "actor.agent" in source or "bundle.contracts" in source:
        read.add("aliases")
    assert read == set(fact.tables)


def test_every_name_of_the_first_release_is_declared_as_it_was():
    for name, released in RELEASED["tables"]["facts"].items():
        if name not in RETIRED:
            now = facts()[name].for_evaluator()
            if name == "arguments":  # Every effect of a tool call has gained it.
                assert set(released["effects"]) < set(now["effects"])
                continue
            assert now | {"module": "module" in now} == released | {"module": "module" in released}, name


def test_a_fact_that_this_version_cannot_compute_is_an_error():
    with pytest.raises(LookupError, match="`from-a-later-version`"):
        provider_of("from-a-later-version")


def test_a_fact_of_one_pack_serves_that_pack_and_no_other():
    for fact in (fact for fact in facts().values() if not fact.is_general):
        used = rf"(?<![\w-]){fact.name}(?![\w-])"
        texts = {
            file: re.sub(r'(?s)""".*?"""|"[^"\n]*"|#[^\n]*', "", file.read_text())
            for file in POLICY.glob("packs/*/*.cx")
        }
        assert {file.parent.name for file, text in texts.items() if re.search(used, text)} == {fact.group}, (
            fact.name
        )


def test_every_fact_is_on_its_page():
    for fact in facts().values():
        page = "language" if fact.is_general else "builtin-policy"
        page = "documents" if fact.group == "documents" else page
        assert f"| `{fact.signature}` |" in (CHECKOUT / f"docs/{page}.md").read_text(), fact.name


def test_a_packs_fact_is_offered_only_for_a_slip_of_its_name():
    assert "multiplies" not in names_to_offer(facts().values())
    assert "multiplies" not in names_to_offer(facts().values(), "multi")
    assert "multiplies" in names_to_offer(facts().values(), "multiplis")
    assert "program" in names_to_offer(facts().values())
