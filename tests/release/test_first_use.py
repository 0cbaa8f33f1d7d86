"""What a newcomer runs first: the demo and completion."""

import os
import re
import shutil

import pytest

from tests.support.repo import CHECKOUT, CONSTRUCT

PAGE = (CHECKOUT / "docs/getting-started.md").read_text()


@pytest.fixture(autouse=True)
def construct_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{CONSTRUCT.parent}:{os.environ['PATH']}")


def test_the_demo_shows_two_denials_a_pass_and_a_refused_commit(repo, tmp_path):
    checkout = tmp_path / "a checkout"
    for folder in ("scripts", "examples"):
        shutil.copytree(CHECKOUT / folder, checkout / folder)
    # An installation that is current, so that nothing is installed.
    (checkout / ".venv").symlink_to(CONSTRUCT.parents[1])
    (checkout / "pyproject.toml").touch()
    os.utime(checkout / "pyproject.toml", (0, 0))
    shown = repo.run(checkout / "scripts/demo").stdout
    assert re.findall(r"Denied by Construct \w+ `([\w-]+)`|^(Passed)", shown, re.MULTILINE) == [
        ("vendored-code", ""),
        ("writer", ""),
        ("", "Passed"),
        ("vendored-code", ""),
    ]
    assert repo.files() == {}


def test_the_example_passes_its_tests_and_lint(repo):
    shutil.copytree(CHECKOUT / "examples/demo", repo.root, dirs_exist_ok=True)
    assert "4 of your own" in repo.construct("test").stdout
    repo.construct("lint", "--strict")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sy", ["sync"]),
        ("sync --d", ["--dry-run"]),
        ("check --s", ["--staged"]),
        ("init --hosts claude,co", ["claude,codex", "claude,copilot"]),
        ("specialist sh", ["show"]),
        ("explain wr", ["write"]),
    ],
)
def test_completion_in_bash(repo, typed, offered):
    line = re.search(r"\| bash .* \| `(.*)` \|", PAGE)[1]
    words = f"COMP_WORDS=(construct {typed}); COMP_CWORD={len(typed.split())}"
    script = f'{line}; {words}; _construct_completion construct; echo "${{COMPREPLY[@]}}"'
    assert repo.run("bash", "-c", script).stdout.split() == offered
