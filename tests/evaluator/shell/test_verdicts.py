"""The default policy on commands whose verdict depends on their project. The commands are only ever text."""

import json

import pytest

from tests.evaluator.shell.support import judge


def test_a_sweep_passes_when_it_finds_none_of_our_files():
    assert judge("git grep -l old | xargs sed -i 's/old/new/'").verdict == "pass"


def test_cutting_values_does_not_excuse_a_secret_file_with_other_lines():
    assert [finding.rule for finding in judge("sed 's/=.*//' < .env").findings] == ["read-secret-file"]


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ('rm -rf "$X"', "delete-outside-project"),
        ('rm -rf "$TMPDIR"/*', "delete-outside-project"),
        ('rm -rf "${X:-}/"', "delete-outside-project"),
        ("echo 'oops", "unparsed-command"),
    ],
)
def test_what_cannot_be_known_asks(command, rule):
    decision = judge(command)
    assert (decision.verdict, {finding.rule for finding in decision.findings}) == ("ask", {rule})


def test_an_initialised_repository(repo):
    """With the real disk: symlinks, the manifest, a fence, a project's own table, and a person's commit."""
    repo.write("docs/a.md", "a\n")
    repo.write(
        ".construct/org/specialists/scribe.md", "---\nname: scribe\ndescription: Writes.\n---\nWrite.\n"
    )
    repo.write(".construct/org/policy/team.cx", 'fence scribe for scribe { allow write "docs/**" }\n')
    repo.write(".construct/org/policy/tables/commands.yaml", "stamp: {options: {write: [-o --output]}}\n")
    repo.construct("init", "--profile", "minimal")
    (repo.root / "docs/hooks").symlink_to("../.git/hooks")
    repo.commit("Set up the policy")

    def verdict(command, *options):
        done = repo.construct("explain", "--json", *options, "run", command, expect=None)
        return json.loads(done.stdout)["verdict"]

    assert verdict("echo > docs/hooks/commit-msg") == "deny"
    assert verdict("rm .claude/agents/scribe.md") == verdict("rm -r .claude/agents") == "deny"
    assert verdict("find . -name '*.pyc' -delete; rm docs/hooks; touch .claude/agents/mine.md") == "pass"
    assert verdict("printf x >> src/a.py", "--as", "scribe") == "deny"
    assert verdict("stamp --out=src/a.py", "--as", "scribe") == "deny"
    assert (
        verdict("jq -r .name package.json > /tmp/notes/name.txt; stamp -o docs/b", "--as", "scribe") == "pass"
    )
    sweep = "find . -name '*.md' {} -exec sed -i s/Write/Type/ {{}} +"
    assert (verdict(sweep.format("")), verdict(sweep.format("-not -path './.*/*'"))) == ("deny", "pass")
