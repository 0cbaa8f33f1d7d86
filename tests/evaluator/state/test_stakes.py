"""What commands would lose, in a real repository. The commands are only ever text. Model-labelled."""

import tarfile
import zipfile

import pytest

from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import Actor
from construct_evaluator.shell.lower import lower_command
from construct_evaluator.state.disk import LiveWorld
from construct_evaluator.state.folder.location import load_bundle
from tests.evaluator.shell.support import CASES, labelled
from tests.support.in_process import InProcessRepo

COMMITTED = (
    *("README.md", ".env.example", "src/app.py", "src/util/helpers.py", "docs/guide.md", "docs/index.md"),
    *("lib/clean.py", "lib/other.py", "web/index.js", "conf/local.ini", "staged.txt"),
)
EDITED = ("src/app.py", "src/util/helpers.py", "docs/guide.md", "docs/index.md", "conf/local.ini")
PRECIOUS = ("photos/a.jpg", "photos/b.jpg", 'odd/é "x"\n.txt', ".env", "db.sqlite3", "data/rows.csv")
REBUILT = (
    *("node_modules/x/index.js", "build/o.js", "web/.next/a.js", "web/dist/a.js", "run.log"),
    *("data/cmp/__pycache__/w.pyc", "myenv/pyvenv.cfg", "myenv/lib/a.py"),
)
IN_HOME = (".bashrc", ".ssh/id_ed25519", "Downloads/a.pdf", ".cache/ms-playwright/a", "work/notes/a.md")


def make_history(repo):
    for name in COMMITTED:
        repo.write(name, f"{name}\n")
    repo.write(".gitignore", ".env\ndata/\n*.sqlite3\nnode_modules\nbuild/\n.next\ndist\nmyenv\n")
    repo.git("checkout", "-qb", "feature/x")
    repo.commit("Before Construct")
    repo.git("tag", "unguarded")
    repo.construct("init", "--hosts", "claude")
    repo.git("config", "core.hooksPath", "no-hooks")
    repo.commit("Adopt Construct")
    for branch in ("spike", "squashed"):
        repo.git("checkout", "-qb", branch, "feature/x")
        repo.write(f"{branch}.txt", branch)
        repo.commit(branch)
    repo.git("checkout", "-q", "feature/x")
    repo.git("branch", "merged")
    repo.write("squashed.txt", "squashed")
    repo.commit("The same, squashed")
    repo.git("branch", "pushed")
    repo.write("unpushed.txt", "")
    repo.commit("Not pushed")


def leave_work(repo, home):
    repo.write("README.md", "put aside\n")
    repo.git("stash")
    for name in ("wt-clean", "wt-dirty", "wt-data"):
        repo.git("worktree", "add", "-q", "--detach", f"../{name}", "pushed")
    repo.write("../wt-clean/.env", "mine: .env\n")
    repo.write("../wt-dirty/src/app.py", "mine\n")
    repo.write("../wt-data/db.sqlite3", "only here\n")
    repo.git("clone", "-q", ".", str(home / "work/clone"))
    repo.git("update-index", "--skip-worktree", "conf/local.ini")
    for name in (*EDITED, *PRECIOUS, *REBUILT, "staged.txt"):
        repo.write(name, f"mine: {name}\n")
    repo.git("add", "staged.txt")
    for name in IN_HOME:
        repo.write(home / name, "mine\n")
    for name, member in (("app", "src/app.py"), ("lib", "lib/clean.py")):
        with tarfile.open(repo.root / f"build/{name}.tgz", "w:gz") as archive:
            archive.add(repo.root / "README.md", member)
        with zipfile.ZipFile(repo.root / f"build/{name}.zip", "w") as archive:
            archive.writestr(member, "new")


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    """A repository that is full of a person's work, a clone of it with none, and their home."""
    home = tmp_path_factory.mktemp("home").resolve()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        (home / ".gitconfig").write_text("[user]\n\tname = Test\n\temail = test@example.com\n")
        repo = InProcessRepo.create(tmp_path_factory.mktemp("stakes") / "repo")
        make_history(repo)
        leave_work(repo, home)
    return str(repo.root), str(home / "work/clone"), home


@pytest.fixture
def judged(places, monkeypatch):
    monkeypatch.setenv("HOME", str(places[2]))

    def judge(command, root=places[0]):
        bundle = load_bundle(root)
        world = LiveWorld(root, bundle)
        return decide(bundle, lower_command(command, root, world, bundle.table("commands")), world, Actor())

    return judge


def test_labelled_commands(judged):
    faults = []
    for heading, line in labelled(CASES / "stakes.txt"):
        spoke = {one.rule for one in judged(line).findings if one.verdict in ("ask", "deny")}
        if heading.removeprefix("stop ") not in (spoke or {"pass"}):
            faults.append(f"{heading}, but {sorted(spoke)} spoke: {line}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "command",
    ["git reset --hard", "git reset --hard HEAD~1", "git restore src/", "git clean -fdx", "git stash clear"],
)
def test_nothing_is_asked_of_a_clean_tree(judged, places, command):
    assert judged(command, places[1]).verdict == "pass"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("git reset --hard", "5 files with uncommitted changes, yours"),
        ("rm -rf photos", "2 files that git does not track, yours and not this session's: photos/a.jpg, "),
        ("rm photos/*", "2 files that git does not track"),
        ("cp .env.example .env", "1 file that git ignores and no tool rebuilds"),
        ("git branch -D spike", "1 commit of yours that only spike holds"),
        ("git stash drop", "your stash stash@{0}: WIP on feature/x"),
        ("git switch unguarded", ".claude/settings.json"),
    ],
)
def test_the_question_names_the_loss(judged, command, said):
    assert said in judged(command).text()


def test_a_git_that_fails_leaves_the_loss_unknown(judged, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    assert judged("rm lib/clean.py").verdict == "ask"
    assert judged("rm -rf node_modules; echo > new.txt; find . -name '*.pyc' -delete").verdict == "pass"


def test_a_folder_too_large_to_list_is_unknown(judged, monkeypatch):
    monkeypatch.setattr("construct_evaluator.state.stakes.files.MOST_ENTRIES", 1)
    assert "which is over 1 files" in judged("rm -rf data").text()
