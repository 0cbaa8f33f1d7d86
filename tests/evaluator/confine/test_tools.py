"""Everyday tools work in confinement."""

import os
import shutil
import sys

import pytest

from construct_evaluator.state.folder.location import load_bundle
from tests.support.hosts.tools import unavailable

SUITES = {
    "package.json": '{"name": "app", "scripts": {"test": "node tests/app.js"}}',
    "tests/app.js": 'require("assert").equal(6 * 7, 42); console.log("node passed")',
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
    "src/lib.rs": "#[test]\nfn multiplies() { assert_eq!(6 * 7, 42); }\n",
}
READING = "git status; git diff; git log -p; git show; git blame src/app.py; git grep answer; git stash list"


def test_test_runners_and_git_work_under_every_built_in_fence(as_each_user, monkeypatch):
    project = as_each_user
    # The system's own, since rustup finds no toolchain in a throw-away home.
    cargo = shutil.which("cargo", path=os.defpath) or unavailable("cargo is not installed")
    monkeypatch.setenv("RUSTC", cargo.removesuffix("cargo") + "rustc")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("npm_config_update_notifier", "false")
    for path, text in SUITES.items():
        project.write(path, text)
    fenced = load_bundle(str(project.root)).summary("fenced")
    assert len(fenced) >= 12
    for agent in fenced:
        for made in (".pytest_cache", "tests/__pycache__"):
            shutil.rmtree(project.root / made, ignore_errors=True)
        script = f"{sys.executable} -m pytest -q -Werror; npm test; {cargo} test --offline; {READING}"
        done = project.sh(script, agent=agent)
        assert all(words in done.stdout for words in ("1 passed in", "node passed", "multiplies ... ok"))
        assert "construct exec" not in done.stderr


def test_a_file_is_edited_by_way_of_another_name(project):
    project.sh("sed -i s/us/them/ SECURITY.md", agent="cx-security")
    assert project.read("SECURITY.md") == "Write to them.\n"
    assert project.git("status", "--porcelain").stdout == " M SECURITY.md\n"


def test_a_scratch_file_that_stays_is_moved_out(project, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    done = project.sh("echo kept > stray.tmp", agent="cx-security")
    assert "write stray.tmp" in done.stderr
    assert not (project.root / "stray.tmp").exists()
    assert [file.read_text() for file in tmp_path.glob("construct-strays-*/stray.tmp")] == ["kept\n"]


def test_build_output_is_open_only_if_git_ignores_it_and_does_not_track_it(project):
    project.write("build/tracked.txt", "a\n")
    project.git("add", "-f", "build/tracked.txt")
    project.sh("echo b > build/made.txt", agent="cx-reviewer")
    for script in ("echo b > build/tracked.txt", "mkdir dist; echo b > dist/made.txt"):
        assert "fence `reviewer`" in project.sh(script, agent="cx-reviewer", expect=None).stderr


def test_the_git_hook_still_judges_a_commit(as_each_user):
    project = as_each_user
    project.sh("echo more >> src/app.py; git commit -qam 'Add more'")
    assert project.git("log", "-1", "--format=%s").stdout == "Add more\n"
    done = project.sh("mkdir notes; echo TODO > notes/a; git add notes; git commit -qm Note", expect=1)
    assert "no-todo" in done.stderr
    assert "construct exec" not in done.stderr


def test_git_moves_the_work_tree_whole_but_does_not_edit_past_a_fence(project):
    project.git("switch", "-qc", "other")
    project.write("vendor/lib.c", "int other;\n")
    project.git("commit", "-qnam", "Other")
    project.sh("git switch -q main", agent="cx-reviewer")
    assert project.read("vendor/lib.c") == "int lib;\n"
    project.sh("git checkout other -- vendor/lib.c", agent="cx-reviewer", expect=None)
    assert project.read("vendor/lib.c") == "int lib;\n"


@pytest.mark.parametrize(("setting", "is_kept"), [("branch.main.remote", True), ("core.hooksPath", False)])
def test_git_may_set_only_what_names_no_program(project, setting, is_kept):
    project.exec("git", "config", setting, "elsewhere", expect=None)
    assert ("elsewhere" in project.read(".git/config")) == is_kept
    assert not (project.root / ".git/config.lock").exists()


def test_a_linked_work_tree_is_held_like_the_main_one(project, home):
    linked = home / "linked"
    project.git("worktree", "add", "-q", str(linked))
    done = project.sh(
        "echo b >> tests/test_app.py; git add tests; echo b > src/app.py", agent="cx-qa", cwd=linked, expect=2
    )
    assert "write src/app.py" in done.stderr
    assert project.git("status", "--porcelain", cwd=linked).stdout == "M  tests/test_app.py\n"


def test_a_project_adds_a_tools_cache(project, home):
    script = "mkdir -p ~/.mytool; echo a > ~/.mytool/a"
    assert "table `confinement`" in project.sh(script, expect=1).stderr
    project.write(
        ".construct/org/policy/tables/confinement.yaml", "mytool: {caches: [~/.mytool], programs: [sh]}"
    )
    project.construct("sync")
    project.sh(script)
    assert (home / ".mytool/a").exists()
