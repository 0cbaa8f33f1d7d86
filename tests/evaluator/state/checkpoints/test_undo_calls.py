"""Real destructive commands in scratch repositories, and `undo` after them."""

import json
import os
import random
import re
import shutil

import pytest

from construct_evaluator.system.layout import LAUNCHER

NAMES = ["a.txt", "with space", "-dash", "new\nline", "ünï.md", "st*r", 'quo"te', os.fsdecode(b"raw\xff")]
COMMANDS = [
    "git reset --hard",
    "git checkout -- .",
    "git restore --staged --worktree .",
    "git clean -fdx",
    "git reset --hard && git clean -fd",
    "rm -rf zone",
    "rm -rf zone/* photos .env",
    "find zone -type f -delete",
    "cp check .env && truncate -s 0 src/app.py",
    "mv .env src/app.py",
    "git stash -u && git stash drop",
    'rm -rf "$(echo zone | rev | rev)"',
]


def random_work(project, chance):
    def fill(path):
        size = chance.choice([0, 20, 3000, 1_200_000 if chance.random() < 0.1 else 9])
        project.write(path, chance.randbytes(size)).chmod(chance.choice([0o644, 0o755, 0o600, 0o640]))

    tracked = [f"zone/{folder}{name}" for folder in ("", "deep/er/") for name in chance.sample(NAMES, 4)]
    for path in tracked:
        fill(path)
    project.git("add", "zone")
    project.git("commit", "-qm", "More")
    for path in chance.sample(tracked, 5):
        fate = chance.choice(["edit", "stage", "stage and edit", "delete", "link"])
        if fate in ("delete", "link"):
            (project.root / path).unlink()
            if fate == "link":
                (project.root / path).symlink_to("nowhere")
            continue
        fill(path)
        if fate != "edit":
            project.git("--literal-pathspecs", "add", path)
        if fate == "stage and edit":
            fill(path)
    for name in chance.sample(NAMES, 3):
        fill(f"zone/{chance.choice(['new', 'data', 'deep/new'])}/{name}")
    (project.root / "zone/to-src").symlink_to("../src")
    (project.root / "zone/empty/too").mkdir(parents=True)
    (project.root / "zone/deep").chmod(chance.choice([0o700, 0o755]))


def differences(one, other):
    paths = (path for path in one.keys() | other.keys() if one.get(path) != other.get(path))
    return {path: (str(one.get(path))[:30], str(other.get(path))[:30]) for path in paths}


@pytest.mark.parametrize("seed", range(int(os.environ.get("CONSTRUCT_TEST_SEEDS", len(COMMANDS)))))
def test_undo_gives_back_every_byte_and_mode(work, main, run, picture, seed):
    chance, command = random.Random(seed), COMMANDS[seed % len(COMMANDS)]
    random_work(work, chance)
    if chance.random() < 0.5:
        main.send("UserPromptSubmit", prompt="Tidy up")
    before, index = picture(work.root), work.git("ls-files", "--stage").stdout
    run(main, command, reports_end=chance.random() < 0.5)
    after = picture(work.root)
    assert after != before
    work.git("gc", "-q", "--prune=now")
    done = json.loads(work.construct("undo", "--last", "--json").stdout)
    assert not (wrong := differences(picture(work.root), before)), ascii(wrong)
    assert set(work.git("ls-files", "--stage").stdout.split("\n")) ^ set(index.split("\n")) == set()
    work.construct("undo", done["undo"])
    assert picture(work.root) == after


def test_keeping_leaves_the_repository_alone(work, main, picture, listed):
    work.git("stash")
    work.write("src/app.py", "staged\n")
    work.git("add", "src/app.py")
    work.write("src/app.py", "on disk\n")

    def repository():
        return {path: held for path, held in picture(work.root / ".git").items() if "construct" not in path}

    before = repository()
    main.send("UserPromptSubmit", prompt="Go")
    main.propose("git reset --hard && git stash clear")
    assert repository() == before
    assert [one["kind"] for one in listed()] == ["prompt", "call"]


def test_stashes_and_branches_outlive_garbage_collection(work, main, run):
    for text in ("first", "second"):
        work.write("src/app.py", text)
        work.git("stash", "push", "-m", text)
    work.git("switch", "-qc", "idea")
    work.write("docs/guide.md", "an idea\n")
    work.git("commit", "-qam", "Idea")
    work.git("switch", "-q", "main")
    refs = work.git("show-ref").stdout, work.git("stash", "list").stdout
    run(main, "git stash clear && git branch -D idea")
    work.git("reflog", "expire", "--expire=now", "--all")
    work.git("gc", "-q", "--prune=now")
    undo = json.loads(work.construct("undo", "--last", "--json").stdout)["undo"]
    assert (work.git("show-ref").stdout, work.git("stash", "list").stdout) == refs
    assert work.git("show", "stash@{1}:src/app.py", "idea:docs/guide.md").stdout == "firstan idea\n"
    work.git("fsck")
    work.construct("undo", undo)
    assert (work.git("stash", "list").stdout, work.git("branch").stdout) == ("", "* main\n")


@pytest.mark.parametrize("moved_on", [False, True])
def test_a_branch_that_was_reset_goes_forward_but_never_over_later_commits(work, main, run, moved_on):
    work.write("docs/guide.md", "committed\n")
    work.git("commit", "-qm", "Guide", "docs")
    lost = work.git("rev-parse", "HEAD").stdout
    run(main, "git reset --hard HEAD~1")
    if moved_on:
        work.git("commit", "-qm", "Later", "--allow-empty")
    tip = work.git("rev-parse", "HEAD").stdout
    output = work.construct("undo", "--last").stdout
    assert "an_idea" in work.read("src/app.py")
    if moved_on:
        spare = re.search(r"on branch (restored-\S+),", output)[1]
        assert work.git("rev-parse", "HEAD", spare).stdout == tip + lost
    else:
        assert (work.git("rev-parse", "HEAD").stdout, work.read("docs/guide.md")) == (lost, "committed\n")


def test_a_nested_repository_comes_back_with_its_history(work, main, run, picture):
    work.write("vendor/lib/code.c", "int x;\n")
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Only here")):
        work.git(*arguments, cwd="vendor/lib")
    work.write("vendor/lib/notes", "untracked\n")
    before = picture(work.root)
    run(main, "rm -rf vendor")
    work.construct("undo", "--last")
    assert picture(work.root) == before


def test_a_removed_work_tree_comes_back(work, main, run, picture, tmp_path):
    tree = work.root / "trees/side"
    work.git("worktree", "add", "-q", tree)
    work.write(tree / "src/app.py", "work on the side\n")
    before = picture(tree)
    run(main, "git worktree remove --force trees/side")
    work.construct("undo", "--last")
    assert picture(tree) == before
    assert work.git("status", "-sb", cwd=tree).stdout == "## side\n M src/app.py\n"


def test_a_file_outside_the_project_comes_back_from_the_launcher(work, main, run, home):
    (home / "notes.txt").write_text("mine\n")
    run(main, "echo oops > ~/notes.txt")
    output = work.run("sh", f"../{LAUNCHER}", "undo", "--last", cwd="src").stdout
    assert (f"replace {home}/notes.txt" in output, (home / "notes.txt").read_text()) == (True, "mine\n")


def test_last_passes_over_a_call_that_was_declined_and_leaves_later_work(work, main, run):
    run(main, "rm -rf photos")
    main.send("UserPromptSubmit", prompt="Next")
    assert main.propose("git reset --hard").verdict == "ask"
    work.write("src/app.py", work.read("src/app.py") + "more = 2\n")
    main.write("docs/guide.md", "Rewritten by the agent\n")
    work.construct("undo", "--last")
    assert (work.root / "photos/one.jpg").exists()
    assert ("more = 2" in work.read("src/app.py"), "agent" in work.read("docs/guide.md")) == (True, True)
    assert "no loss" in work.construct("undo", "--last", expect=1).stderr


def test_last_goes_further_back_each_time(work, main, run, picture):
    before = picture(work.root)
    for command in ("rm -rf photos", "git checkout src", "cp check .env"):
        run(main, command)
    for _ in range(3):
        work.construct("undo", "--last")
    assert picture(work.root) == before


def test_an_undo_that_overwrote_later_work_is_the_newest_loss(work, main, run):
    run(main, "git reset --hard")
    work.write("src/app.py", "later work\n")
    work.construct("undo", "--last")
    assert "an_idea" in work.read("src/app.py")
    work.construct("undo", "--last")
    assert work.read("src/app.py") == "later work\n"


def test_an_edit_tools_overwrite_is_kept(work, main):
    assert main.write("src/app.py", "something else\n").verdict == "pass"
    work.construct("undo", "--last")
    assert "an_idea" in work.read("src/app.py")


def test_a_database_does_not_meet_a_later_journal(work, main, run):
    work.write("db.sqlite3", b"old pages")
    run(main, "rm db.sqlite3")
    work.write("db.sqlite3", b"new")
    work.write("db.sqlite3-wal", b"new frames")
    work.construct("undo", "--last")
    assert (work.read("db.sqlite3"), (work.root / "db.sqlite3-wal").exists()) == ("old pages", False)


def test_nothing_is_restored_through_a_link(work, main, run, tmp_path):
    run(main, "rm -rf photos")
    (tmp_path / "elsewhere").mkdir()
    (work.root / "photos").symlink_to(tmp_path / "elsewhere")
    work.construct("undo", "--last")
    assert (os.listdir(tmp_path / "elsewhere"), os.listdir(work.root / "photos")) == ([], ["one.jpg"])


def test_checkpoints_follow_a_clone_that_is_moved(work, main, run, tmp_path):
    run(main, "rm -rf photos")
    moved = type(work)(shutil.move(work.root, tmp_path / "moved"))
    moved.construct("undo", "--last")
    assert ((moved.root / "photos/one.jpg").exists(), work.root.exists()) == (True, False)


def test_the_person_and_the_agent_are_told(work, main, run, listed):
    before, after = run(main, "rm -rf photos")
    hint = f"`construct undo {listed()[-1]['id']}`"
    assert (before.verdict, hint in before.text, hint in after.text) == ("ask", True, True)


def test_a_call_that_loses_nothing_or_is_denied_keeps_nothing(work, main, agent, run, listed):
    work.write("node_modules/a/index.js", "x")
    run(main, "rm -rf node_modules docs && echo more >> src/app.py")
    assert agent("codex").propose("rm -rf photos").verdict == "deny"
    assert listed() == []


def test_what_an_output_option_replaces_is_kept_unless_it_is_a_build(work, main, run, listed):
    work.write("build/out.txt", "built\n")
    run(main, "sort docs/guide.md -o build/out.txt")
    assert listed() == []
    run(main, "sort docs/guide.md -o data/rows.csv")
    work.construct("undo", "--last")
    assert work.read("data/rows.csv") == "a,b\n1,2\n"
