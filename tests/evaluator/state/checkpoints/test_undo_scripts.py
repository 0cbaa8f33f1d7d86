"""The checkpoint of a prompt takes back what a script did."""

import json
import os
import shutil

import pytest


@pytest.fixture
def prompt(main):
    return lambda: main.send("UserPromptSubmit", prompt="Go on")


@pytest.mark.parametrize("reports_end", [True, False])
def test_a_scripts_damage_is_taken_back_after_more_prompts(work, main, prompt, script, picture, reports_end):
    work.write("notes.txt", "staged only\n")
    work.git("add", "notes.txt")
    work.write("notes.txt", "on disk\n")
    before = picture(work.root)
    prompt()
    script(
        main,
        "git reset -q --hard; rm -rf photos data docs; : > .env; echo junk > check",
        reports_end=reports_end,
    )
    prompt()
    prompt()
    work.construct("undo", "--last")
    assert (picture(work.root), work.git("show", ":notes.txt").stdout) == (before, "staged only\n")
    work.construct("undo", "--last", expect=0 if not reports_end else 1)


def test_only_the_scripts_changes_are_taken_back(work, main, prompt, script):
    prompt()
    script(main, "rm -r photos; echo 3,4 >> data/rows.csv")
    work.write("src/app.py", "the person starts afresh\n")
    work.write("new.txt", "later\n")
    main.write("docs/guide.md", "The agent's work\n")
    done = json.loads(work.construct("undo", "--last", "--json").stdout)
    assert [step["what"] for step in done["steps"]] == ["data/rows.csv", "photos/one.jpg"]


def test_ordinary_work_is_no_loss(work, main, prompt, script, run):
    prompt()
    script(main, "echo 3,4 >> data/rows.csv; mv photos pictures; git commit -qam Work; echo new > new.txt")
    run(main, "rm docs/guide.md")
    assert "no loss" in work.construct("undo", "--last", expect=1).stderr


def test_losses_of_calls_and_scripts_come_back_newest_first(work, main, prompt, script, run):
    prompt()
    run(main, "rm -rf photos")
    script(main, "rm .env")
    run(main, "rm -r data")
    script(main, "true")
    for expected in ("data/rows.csv", ".env", "photos/one.jpg"):
        steps = json.loads(work.construct("undo", "--last", "--json").stdout)["steps"]
        assert [step["what"] for step in steps] == [expected]


def test_a_prompts_id_restores_all_that_differs(work, main, prompt, script, listed, picture):
    before = picture(work.root)
    prompt()
    script(main, "echo more >> src/app.py; echo more >> docs/guide.md; chmod 644 .env")
    work.construct("undo", listed()[0]["id"][:6])
    assert picture(work.root) == before


def test_a_prompt_keeps_data_but_not_what_tools_rebuild(work, prompt, listed):
    for path in ("node_modules/a/index.js", "build/app.js"):
        work.write(path, "made")
    work.write("data/huge.bin", b"").open("r+b").truncate(17 << 20)
    prompt()
    prompt()
    [kept] = listed()
    assert kept["files"] == [
        ".claude/settings.local.json",
        ".env",
        "data/rows.csv",
        "photos/one.jpg",
        "src/app.py",
    ]
    assert list(kept["missed"]) == ["data/huge.bin"]


def test_a_file_that_changes_and_keeps_its_size_and_time_is_kept_again(work, main, prompt, script):
    prompt()
    times = os.stat(work.root / "data/rows.csv")
    os.utime(work.write("data/rows.csv", "c,d\n3,4\n"), ns=(times.st_atime_ns, times.st_mtime_ns))
    prompt()
    script(main, "rm -r data")
    work.construct("undo", "--last")
    assert work.read("data/rows.csv") == "c,d\n3,4\n"


def test_a_stray_file_can_be_undone(work, main, prompt, script, picture):
    prompt()
    before = picture(work.root)
    writer = main.dispatch("cx-writer")
    script(writer, "echo x > src/stray.py; echo x >> src/app.py; echo x >> check; echo fine > docs/new.md")
    work.construct("undo", "--last")
    assert picture(work.root) == before | {"docs/new.md": ("0o100644", b"fine\n")}


def test_undo_works_when_the_script_took_the_policy_too(work, main, prompt, picture):
    before = picture(work.root)
    prompt()
    for folder in (".construct", "src", "photos"):
        shutil.rmtree(work.root / folder)
    work.construct("undo", "--last")
    assert picture(work.root) == before


def test_a_project_outside_git_is_kept_too(work, agent, script):
    shutil.rmtree(work.root / ".git")
    main = agent()
    main.send("UserPromptSubmit", prompt="Go")
    script(main, "rm -r src")
    assert (
        "src/app.py"
        in work.run("sh", ".construct/generated/construct_evaluator/launcher.sh", "undo", "--last").stdout
    )
    assert "an_idea" in work.read("src/app.py")


def test_calls_that_were_declined_do_not_split_a_scripts_damage(work, main, prompt, script, picture):
    prompt()
    before = picture(work.root)
    for command in ("git reset --hard", "rm -r photos docs"):
        assert main.propose(command).verdict == "ask"
    script(main, "git checkout -q . && rm -r photos docs .env")
    work.construct("undo", "--last")
    assert picture(work.root) == before
