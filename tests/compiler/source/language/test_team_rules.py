"""Rules that real teams wrote for their agents, as policy. Each must fire on one case and pass another."""

import re
from pathlib import Path

import pytest

from construct_compiler.base.diagnostics import Source
from construct_compiler.source.language.syntax.format import formatted
from tests.support.in_process import InProcessRepo
from tests.support.policy import POLICY_FILE, diagnostics_of

FILES = sorted(Path(__file__).with_name("team_rules").glob("*.cx"))
each_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)


def rules_in(file):
    return re.split(r"(?m)^# from ", file.read_text())[1:]


@each_file
def test_each_rules_own_tests_pass(file, repo):
    repo.write("construct.config.json", '{"version": 1, "hosts": ["claude"]}')
    repo.write(POLICY_FILE, file.read_text())
    written = len(re.findall(r"(?m)^  test ", file.read_text()))
    assert f"0 failed ({written} of your own" in InProcessRepo(repo.root).construct("test").stdout


@each_file
def test_no_warning_and_the_formatters_layout(file):
    assert diagnostics_of(file.read_text()) == []
    assert formatted(Source(file.name, file.read_text())) == file.read_text()


@each_file
def test_each_rule_has_both_cases_and_runs_a_program_only_where_it_says_why(file):
    for rule in rules_in(file):
        heading = rule.partition("\n")[0]
        if "\ngate " in rule or "\ntrigger " in rule:
            outcomes = set(re.findall(r"(?m)^  test (\w+)", rule))
            assert "pass" in outcomes and outcomes - {"pass"}, rule
        else:
            assert "short:" in heading, rule
        assert bool(re.search(r"(?m)^  run ", rule)) == ("needs:" in heading), rule
