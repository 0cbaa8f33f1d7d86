import ast
import json
import os
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from construct_evaluator.bundle.format import BUNDLE_PATH, BundleError
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.system import jsonio
from tests.support.policy import document_of
from tests.support.repo import CHECKOUT


def gate_ids(root):
    return [gate["id"] for gate in [load_bundle(str(root)).gate(0)]]


def test_the_cache_never_outlives_the_bundle(repo):
    for name in ("first", "other"):
        repo.write(BUNDLE_PATH, json.dumps(document_of(f'gate {name} {{ on run "make" deny "No." }}')))
        assert gate_ids(repo.root) == gate_ids(repo.root) == [name]
    [cache] = (repo.state / "cache").iterdir()
    cache.write_bytes(cache.read_bytes()[:100])
    assert gate_ids(repo.root) == ["other"]
    (repo.root / BUNDLE_PATH).unlink()
    with pytest.raises(BundleError, match="cannot be read"):
        gate_ids(repo.root)


def test_two_bundles_of_one_size_within_one_tick_of_the_clock(repo, monkeypatch):
    stat, fstat = os.stat, os.fstat

    def timeless(status):
        return os.stat_result(status, {"st_mtime": status.st_mtime})  # It has no times in nanoseconds.

    monkeypatch.setattr(os, "stat", lambda *given, **options: timeless(stat(*given, **options)))
    monkeypatch.setattr(os, "fstat", lambda file: timeless(fstat(file)))
    for verdict in ("warn", "deny"):
        repo.write(BUNDLE_PATH, json.dumps(document_of(f'gate g {{ on run "make" {verdict} "No." }}')))
        assert load_bundle(str(repo.root)).gate(0)["verdict"] == verdict


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: "{}", "no rules"),
        (
            lambda text: text.replace('"verdict": "deny"', '"verdict": "warn"'),
            "changed after it was compiled",
        ),
        (lambda text: re.sub(r'"hash": "\w+",', "", text, count=1), "changed after it was compiled"),
        (lambda text: text.replace('"format": 3', '"format": 4', 1), "format 4"),
    ],
)
def test_a_bundle_that_no_policy_compiles_to_is_refused(repo, change, cause):
    repo.write(BUNDLE_PATH, change(json.dumps(document_of('gate g { on run "make" deny "No." }'))))
    with pytest.raises(BundleError, match=cause):
        load_bundle(str(repo.root))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
)


@given(json_values)
def test_json_agrees_with_the_standard_module(value):
    assert jsonio.dumps(value) == json.dumps(value, separators=(",", ":"))
    assert jsonio.loads(json.dumps(value, indent=1, ensure_ascii=False)) == value


def test_json_works_on_a_python_whose_c_scanner_takes_other_arguments(monkeypatch):
    monkeypatch.delattr(jsonio._Options, "object_hook")
    monkeypatch.setattr(jsonio, "make_encoder", lambda one_argument: None)
    assert jsonio.dumps(jsonio.loads('{"b": [1], "a": "é"}'), sort_keys=True) == '{"a":"\\u00e9","b":[1]}'


def test_the_evaluator_is_python_39_on_the_standard_library():
    for file in (CHECKOUT / "evaluator").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(), feature_version=(3, 9))):
            names = [one.name for one in node.names] if isinstance(node, ast.Import) else []
            assert "construct_evaluator" not in str(names), f"{file}: the loader takes only `from` imports"
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            for name in names:
                assert name.split(".")[0] in {*sys.stdlib_module_names, "construct_evaluator"}, file
