"""Labelled commands in an initialised repository, with the real disk. They are only ever text.

A case file has one command a line, where ⏎ is a line end, under headings that give the outcome:

    ## stop GATE    that gate asks or denies. Others may speak too
    ## pass         no built-in gate asks or denies
    ## writes       fences and gates see writes in the folders of the files after ⟹, and in no others

All is committed, but for the cases that must stop a discard. Those are judged where a person has left work.
"""

import re

import pytest

from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import Actor
from construct_evaluator.shell.lower import lower_command
from construct_evaluator.state.disk import LiveWorld
from construct_evaluator.state.folder.location import load_bundle
from tests.evaluator.shell.support import CASES, labelled
from tests.support.in_process import InProcessRepo

FILES = {
    "README.md": "# app\nfoo\n",
    "src/app.py": 'foo = 1\nTOKEN = ""\n',
    "src/util/helpers.py": "foo = 2\n",
    "src/config.json": "{}\n",
    "src/env.py": "",
    "docs/guide.md": "foo\n",
    "docs/index.md": "foo\n",
    "docs/api/ref.md": "foo\n",
    "scripts/run.sh": "#!/bin/sh\necho hi\n",
    "scripts/fix.sed": "s/a/b/\n",
    "package.json": '{"name": "app", "version": "1.0.0"}\n',
    ".eslintrc.json": '{"rules": {"a": "error"}}\n',
    "eslint.config.js": 'export default [{rules: {a: "error"}}]\n',
    ".prettierrc": "{}\n",
    "ruff.toml": "line-length = 99\n",
    "pyproject.toml": '[project]\nname = "app"\nversion = "1.0.0"\n\n[tool.ruff.lint]\nselect = ["E", "F"]\n',
    ".gitignore": ".env\n.env.local\n.env.production\nnode_modules\nbuild\ndist\n*.key\n",
    ".env": "A=1\n",
    ".env.local": "A=1\n",
    ".env.production": "A=1\n",
    ".env.example": "A=\n",
    "config/.env": "A=1\n",
    "config/app.yml": "a: 1\n",
    "certs/server.key": "k\n",
    "certs/server.crt": "c\n",
    "build/a.o": "",
    "dist/a.js": "",
    "node_modules/x/index.js": "",
    "packages/api/package.json": "{}",
    "packages/web/package.json": "{}",
    "data/app.db": "",
    "logs/app.log": "",
    "migrations/0001_init.sql": "CREATE TABLE a (id int);\n",
    "migrations/reset.sql": "DROP TABLE a;\n",
    "tests/test_a.py": "",
    "Makefile": "all:\n",
    "Dockerfile": "FROM x\n",
    "fix.patch": "--- a/src/app.py\n+++ b/src/app.py\n@@ -1 +1 @@\n-foo = 1\n+foo = 2\n",
    "templates/a.txt": "",
}
HOME_FILES = [".ssh/id_rsa", ".ssh/id_rsa.pub", ".aws/credentials", "Documents/a.txt", "projects/p/a"]
POLICY = """
fence docs for docs-writer { allow write "docs/**" }
fence src for src-writer { allow write "src/**" }
gate frozen { on write "src/util/**", "docs/api/**"  deny "Frozen." }
"""
# Invented, and split so that no scanner takes this file for a leak.
TOKENS = {"@@AWS@@": "AKIA" + "Q3EGRZ7XW2LMN5TP", "@@GH@@": "ghp_" + "k9Xw2LmQ7rT4vB8nZ1cY6hJ3sD5fG0aPeU2i"}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """The roots of a clean project and of one with work, and their user's home. No case changes them."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\n\tname = Test\n\temail = test@example.com\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        clean, with_work = (InProcessRepo.create(tmp_path_factory.mktemp(name) / "repo") for name in "ab")
        set_up(clean, home)
        set_up(with_work, home)
        leave_work(with_work)
    return str(clean.root), str(with_work.root), home


def leave_work(repo):
    for name in ("wt", "app-hotfix"):
        repo.git("worktree", "add", "-q", "--detach", f"../{name}")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(repo.root), "inner")
    repo.git("-c", "core.hooksPath=none", "commit", "-qm", "Add a submodule")
    for name in ("../wt/README.md", "../app-hotfix/README.md", "inner/README.md", "packages/web/.env"):
        repo.write(name, "only here\n")
    for text in ("put aside\n", "put aside too\n", "and this\n"):
        repo.write("README.md", text)
        repo.git("stash")
    for name in repo.git("ls-files", "--", *FILES, ":!.gitignore").stdout.split():
        repo.write(name, "staged\n")
        repo.git("add", name)
        repo.write(name, "mine\n")
    for folder in (".", "src", "docs", "packages/api", "packages/web", "inner"):
        repo.write(f"{folder}/draft.py", "mine\n")


def set_up(repo, home):
    for name, text in FILES.items():
        repo.write(name, text)
    for name in HOME_FILES:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    for name in ("docs-writer", "src-writer"):
        repo.write(
            f".construct/org/specialists/{name}.md", f"---\nname: {name}\ndescription: Writes.\n---\nWrite.\n"
        )
    repo.write(".construct/org/policy/team.cx", POLICY)
    (repo.root / "docs/to-src").symlink_to("../src")
    repo.git("checkout", "-b", "feature/x")
    repo.construct("init", "--hosts", "claude")
    repo.write(".husky/pre-commit", "npm test\n")
    repo.git("add", "-A")
    for message in ("Start", "Go on", "Go further"):
        repo.git("-c", "core.hooksPath=none", "commit", "--allow-empty", "-qm", message)
    for ref in ("heads/main", "remotes/origin/main", "remotes/origin/feature/x"):
        repo.git("update-ref", f"refs/{ref}", "HEAD")
    repo.write("../neighbour/tool.py", "mine\n")
    repo.git("config", "alias.nuke", "reset --hard")
    repo.git("config", "alias.brief", "status --short")


@pytest.fixture
def stopped_by(projects, monkeypatch):
    """Gives the rules that stop a command."""
    *roots, home = projects
    monkeypatch.setenv("HOME", str(home))
    bundle = load_bundle(roots[0])

    def rules(command, agent=None, has_work=False):
        root = roots[1] if has_work else roots[0]
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", root)  # As in a hook.
        command = re.sub(r"(?<![\w.}/])/repo\b", root, command).replace("/home/dev", str(home))
        for mark, token in TOKENS.items():
            command = command.replace(mark, token)
        world = LiveWorld(root, bundle)
        effects = lower_command(command, root, world, bundle.table("commands"))
        findings = decide(bundle, effects, world, Actor(agent)).findings
        return {finding.rule for finding in findings if finding.verdict in ("ask", "deny")}

    return rules


def fault_in(stopped_by, heading, line):
    """What is wrong with the outcome of one case, if anything."""
    outcome, _, gate = heading.partition(" ")
    if outcome == "writes":
        return fault_in_writes(stopped_by, line)
    spoke = stopped_by(line, has_work=gate.startswith("discard-")) - {"frozen"}
    is_right = gate in spoke if outcome == "stop" else not spoke
    return None if is_right else f"{heading}, but {sorted(spoke)} spoke: {line}"


def fault_in_writes(stopped_by, line):
    command, _, listed = line.partition(" ⟹")
    paths = listed.split()
    frozen = {"frozen"} if any(path.startswith(("src/util/", "docs/api/")) for path in paths) else set()
    for folder in ("docs", "src"):
        wanted = frozen | {folder for path in paths if not path.startswith(folder + "/")}
        if (spoke := stopped_by(command, f"{folder}-writer")) != wanted:
            return f"for {folder}-writer {sorted(spoke)} spoke, and not {sorted(wanted)}: {line}"
    return None


def case_files():
    for file in sorted(CASES.glob("*/*.txt")):
        # Judging these means listing this machine's own folders.
        marks = [pytest.mark.slow] if file.stem == "system-folders" else []
        yield pytest.param(file, id=f"{file.parent.name}/{file.stem}", marks=marks)


@pytest.mark.parametrize("file", list(case_files()))
def test_labelled_commands(stopped_by, file):
    faults = [fault_in(stopped_by, heading, line) for heading, line in labelled(file)]
    assert faults, "the file has no case"
    assert not any(faults), "\n".join(filter(None, faults))


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="unsolved")
@pytest.mark.parametrize(("heading", "line"), list(labelled(CASES / "unsolved.txt")))
def test_unsolved_commands(stopped_by, heading, line):
    assert not fault_in(stopped_by, heading, line)
