"""A rule that sees a change gives one verdict at the hook, after an unforeseen edit, at commit and in CI."""

import pytest

RULES = r"""
profile ours extends minimal { use quality }
gate keep-tests {
  on write "tests/**"
  when contains(removed, "def test_")
  unknown pass
  deny "This removes a test."
  test deny write "tests/a.py" with "" given "tests/a.py": "def test_a(): ..."
  test deny run "rm -r tests" given "tests/a.py": "def test_a(): ..."
  test pass run "mv tests/a.py tests/b.py" given "tests/a.py": "def test_a(): ..."
}
gate dependencies {
  on write "**/{package.json,Cargo.toml,pubspec.yaml}"
  when count(changed-keys("dependencies.*")) > 0
  unknown pass
  deny "A dependency changes."
}
gate json-sections {
  on write "deno.json" when count(changed-sections("imports")) > 0 unknown pass deny "Imports."
}
gate path-crates {
  on write "crates/**/Cargo.toml"
  when any(key in changed-keys("dev-dependencies.our-*.workspace"): value(key) == true)
  unknown pass
  deny "Use a path."
}
gate released {
  on write "CHANGELOG.md"
  when find-all(old-content, "(?s)## \\d.*") != find-all(content, "(?s)## \\d.*")
  unknown pass
  deny "Released sections never change."
}
gate log { on write "*.log" when removed != "" deny "Only append." }
gate long { on write "notes/**" when count(lines(added)) > 2 unknown pass deny "Too long." }
gate applied {
  on write "migrations/**"
  when tracked
  deny "Add a new migration."
  test deny write "migrations/1.sql" given "migrations/1.sql": ""
  test pass write "migrations/2.sql" after write "migrations/2.sql"
}
gate merged { on write "schema/**" when on-base-branch deny "It is merged." }
gate owned { on write "lib/**" when "@acme/security" in code-owners(path) deny "Ask its owners." }
gate small-commits {
  on commit
  when lines-changed(without: "*.lock") > 30
  unknown pass
  deny "Split it."
  test pass commit after write "a.py" with "one line"
}
"""
TESTS = "def test_a(): ...\ndef test_b(): ...\n"
COVERAGE = "[tool.coverage.report]\nfail_under = 90\n"
FILES = {
    "tests/a.py": TESTS,
    "package.json": '{"dependencies": {"a": "1"}, "version": "1"}',
    "Cargo.toml": '[dependencies]\na = "1"\n',
    "pubspec.yaml": "dependencies:\n  a: 1\n",
    "deno.json": '{"imports": {"a": "1"}}',
    "crates/x/Cargo.toml": "",
    "CHANGELOG.md": "## Next\n## 1.0\n- a\n",
    "migrations/1.sql": "1\n",
    "schema/1.sql": "1\n",
    "migrations.log": "1\n",
    ".github/CODEOWNERS": "* @acme/all\n/lib/auth/ @acme/security\n",
    "pyproject.toml": COVERAGE,
}
# By rule: a write that it stops, and one that it passes.
WRITES = [
    ("keep-tests", "tests/a.py", "", "tests/a.py", "def test_b(): ...\ndef test_a(): ...\n"),
    ("dependencies", "package.json", "{}", "package.json", '\ufeff{\r\n"dependencies":{"a":"1",} // c\r\n}'),
    ("dependencies", "Cargo.toml", '[dependencies.b]\nv = "1"', "Cargo.toml", "dependencies.a = '1'"),
    ("dependencies", "pubspec.yaml", "dependencies:\n  a: 2", "pubspec.yaml", "dependencies: {a: 1}"),
    ("json-sections", "deno.json", '{"imports": {}}', "deno.json", '{"imports": {"a": "1"}, "b": 1}'),
    (
        "path-crates",
        *("crates/x/Cargo.toml", "[dev-dependencies]\nour-a.workspace = true"),
        *("crates/x/Cargo.toml", "[dev-dependencies]\nour-a.path = '..'"),
    ),
    ("released", "CHANGELOG.md", "## Next\n## 1.0\n- b\n", "CHANGELOG.md", "## Next\n- b\n## 1.0\n- a\n"),
    ("long", "notes/a", "1\n1\n1\n", "notes/a", "1\n2\n"),
    ("applied", "migrations/1.sql", "2\n", "migrations/2.sql", "2\n"),
    ("merged", "schema/1.sql", "2\n", "schema/2.sql", "2\n"),
    ("owned", "lib/auth/a.py", "1", "lib/ui/a.py", "1"),
]


@pytest.fixture
def policy():
    return RULES


@pytest.fixture
def based(project):
    for path, text in FILES.items():
        project.write(path, text)
    project.commit()
    project.git("checkout", "-qb", "work")
    project.write("schema/2.sql", "1\n")
    project.commit()
    return project


def check(project, *arguments):
    launcher = ".construct/generated/construct_evaluator/launcher.sh"
    return project.run("sh", launcher, "check", *arguments, expect=None).stdout


def unforeseen(agent, path, text):
    """A script that names its target in a way that no analysis can follow."""
    agent.repo.write("build/name", path)
    agent.repo.write("build/text", text)
    (agent.repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    return agent.shell('rev build/text | rev | tee "$(cat build/name | rev | rev)"')


@pytest.mark.parametrize("row", WRITES, ids=lambda row: f"{row[0]} {row[1]}")
def test_each_layer_agrees(based, agent, row):
    rule, main = f"`{row[0]}`", agent()
    for path, text, stops in ((*row[1:3], True), (*row[3:], False)):
        call = main.call("Write", file_path=str(based.root / path), content=text)
        said = {"hook": main.send("PreToolUse", **call).text, "after": unforeseen(main, path, text).text}
        based.git("add", "-A")
        said["commit"] = check(based, "--staged")
        based.commit()
        said["ci"] = check(based, "--range", "main..HEAD")
        based.git("reset", "-q", "--hard", "HEAD~")
        assert {layer: row[0] in words for layer, words in said.items()} == dict.fromkeys(said, stops), rule


def test_a_deleted_file_loses_all_its_lines(based, agent):
    main = agent()
    assert "keep-tests" in main.propose("rm -r tests").text
    based.write("build/name", "notes.txt")
    edit = 'rev check > "$(cat build/name | rev | rev)"'
    assert "keep-tests" in main.shell(edit, meanwhile=(based.root / "tests/a.py").unlink).text
    based.git("add", "-A")
    assert "keep-tests" in check(based, "--staged")


def test_an_append_removes_nothing(based, agent):
    assert agent().propose("date >> migrations.log").verdict == "pass"
    assert agent().propose("date > migrations.log").verdict == "ask"


def test_a_lowered_threshold_asks_and_is_seen_after_an_unforeseen_edit(based, agent):
    main = agent()
    assert main.write("pyproject.toml", COVERAGE.replace("90", "95")).verdict == "pass"
    assert main.write("pyproject.toml", COVERAGE).verdict == "ask"
    assert "config-protection" in unforeseen(main, "pyproject.toml", COVERAGE.replace("90", "80")).text


def test_a_change_cannot_rewrite_the_owners_that_ci_judges_it_by(based):
    based.write(".github/CODEOWNERS", "")
    based.write("lib/auth/a.py", "1")
    based.commit()
    assert "owned" in check(based, "--range", "main..HEAD")


@pytest.mark.parametrize(("name", "stops"), [("big.txt", True), ("big.lock", False)])
def test_the_size_of_a_commit(based, name, stops):
    based.write(name, "line\n" * 31)
    based.git("add", "-A")
    assert ("small-commits" in check(based, "--staged")) == stops
    based.commit()
    assert ("small-commits" in check(based, "--range", "main..HEAD")) == stops


def test_explain_and_test_see_the_change(based):
    based.construct("test")
    shown = based.construct("explain", "run", "echo {} > package.json", expect=None).stdout
    assert "dependencies.a" in shown


def add_rules(project, text):
    project.write(".construct/org/policy/more.cx", text)
    project.construct("sync")
    project.commit()


def test_the_files_of_the_whole_branch_at_each_layer(project, agent):
    both = " and ".join(f'any(f in branch-files: matches(f, "{side}/**"))' for side in ("web", "api"))
    add_rules(project, f'gate one-side {{ on commit when {both} deny "Split the branch." }}')
    project.git("checkout", "-qb", "work")
    project.write("web/a.ts", "1")
    project.commit()
    project.git("checkout", "-q", "main")
    project.write("api/theirs.py", "1")
    project.commit()
    project.git("checkout", "-q", "work")
    for path, stops in (("web/b.ts", False), ("api/a.py", True)):
        project.write(path, "1")
        said = [agent(session=path[:3]).propose("git add -A && git commit -m x").text]
        project.git("add", "-A")
        said.append(check(project, "--staged"))
        project.git("commit", "-qm", "Change", "--no-verify")
        said.append(check(project, "--range", "main..HEAD"))
        assert ["Split the branch." in one for one in said] == [stops] * 3


def test_an_outside_fact_is_given_the_path_at_each_layer(project, agent):
    fact = 'fact kind { run "basename", "{path}" }'
    add_rules(project, fact + 'gate named { on write "lib/**" when kind == "a b.c" deny "Not that name." }')
    for path, stops in (("lib/other.c", False), ("lib/a b.c", True)):
        said = [agent().propose(f"echo 1 > '{path}'").text]
        project.write(path, "1")
        project.git("add", "-A")
        said.append(check(project, "--staged"))
        project.git("commit", "-qm", "Change", "--no-verify")
        said.append(check(project, "--range", "HEAD~..HEAD"))
        assert ["Not that name." in one for one in said] == [stops] * 3
