from dataclasses import replace

import pytest


@pytest.fixture
def writer(agent):
    return agent().dispatch("cx-writer")


def test_writes_inside_the_fence_and_ignored_files_are_free(project, writer):
    project.write("src/app.py", "the person's work, before the command\n")
    assert writer.shell("./put docs/new.md && ./put build/out").verdict == "pass"
    project.write("src/app.py", "and after it\n")
    assert writer.stop().verdict == "pass"


@pytest.mark.parametrize(
    ("stray", "undo"),
    [
        ("src/new.py", "rm src/new.py"),
        ("out/deep/new.py", "rm -r out"),
        ("src/app.py", "git checkout -- src/app.py"),
        ("src/app.py", "git restore src/app.py"),
        ("src/app.py", "echo 'x = 1' > src/app.py"),
    ],
)
def test_a_stray_write_holds_the_specialist_until_it_is_undone(project, writer, stray, undo):
    assert writer.propose(undo).verdict == "deny"
    warning = writer.shell(f"./put {stray}")
    assert (warning.verdict, stray in warning.text) == ("warn", True)
    blocked = writer.stop()
    assert (blocked.verdict, stray in blocked.text, "fence `writer`" in blocked.text) == ("deny", True, True)
    assert "generated" in project.read(stray)
    assert "fence" not in writer.shell(undo).text
    assert writer.stop().verdict == "pass"
    assert writer.write(stray).verdict == "deny"


def test_the_fence_opens_for_the_strays_alone(writer, agent):
    writer.shell("./put src/new.py")
    assert writer.propose("rm -r src").verdict == "deny"
    assert writer.propose("rm src/new.py src/app.py").verdict == "deny"
    assert agent(session="two").dispatch("cx-writer").propose("rm src/new.py").verdict == "deny"
    writer.write("src/new.py", "still a stray\n")
    assert writer.stop().verdict == "deny"


def test_uncommitted_work_is_put_back_by_hand_and_never_with_git(project, writer):
    project.write("src/app.py", "the person's work\n")
    assert "uncommitted work" in writer.shell("./put src/app.py").text
    writer.shell("./put src/app.py")
    assert writer.propose("git checkout -- src/app.py").verdict == "deny"
    writer.write("src/app.py", "the person's work\n")
    assert writer.stop().verdict == "pass"


def test_thousands_of_strays_get_a_short_answer(project, writer):
    writer.shell("./put out/first", meanwhile=lambda: [project.write(f"out/{n}", "") for n in range(3000)])
    blocked = writer.stop()
    assert (blocked.verdict, "and 2993 more" in blocked.text, len(blocked.text) < 1000) == (
        "deny",
        True,
        True,
    )
    writer.shell("rm -r out")
    assert writer.stop().verdict == "pass"


def test_committing_does_not_hide_a_stray(writer):
    writer.shell("./put src/app.py && git commit -qam hidden; exit 1")
    assert writer.stop().verdict == "deny"


def test_a_command_that_outlives_its_call_is_settled_at_the_stop(project, writer):
    call = writer.call(command="./put src/late.py", run_in_background=True)
    writer.send("PreToolUse", **call)
    writer.send("PostToolUse", **call, tool_response={})
    project.write("src/late.py", "generated\n")
    assert "src/late.py" in writer.stop().text


def test_a_command_sent_to_the_background_is_watched_until_the_stop(project, writer):
    writer.shell("./put docs/a.md > /dev/null 2>&1 &")
    project.write("src/late.py", "generated\n")
    assert "src/late.py" in writer.stop().text


def test_where_another_actor_overlapped_it_is_reported_without_blocking(agent, records):
    main = agent()
    writer = main.dispatch("cx-writer")
    answer = writer.shell("./put docs/a.md", meanwhile=lambda: main.shell("./put src/app.py"))
    assert (answer.verdict, "src/app.py" in answer.text) == ("warn", True)
    assert writer.propose("git checkout -- src/app.py").verdict == "deny"
    assert writer.stop().verdict == "pass"
    assert "another agent" in records("--verdict", "warn")[0]["findings"][0]["message"]


def test_calls_that_ended_were_denied_or_only_read_are_no_overlap(agent):
    main = agent()
    main.shell("./put src/earlier.py")
    writer = main.dispatch("cx-writer")

    def look_on():
        main.send("PreToolUse", **main.call("Read", file_path="src/app.py"))
        main.write("vendor/x.c")

    writer.shell("./put src/new.py", meanwhile=look_on)
    assert writer.stop().verdict == "deny"


def test_after_the_last_block_the_person_is_told_and_the_file_stays(project, writer):
    writer.shell("./put src/new.py")
    answers = [writer.stop() for _ in range(4)]
    assert [answer.verdict for answer in answers] == ["deny", "deny", "deny", "pass"]
    assert "src/new.py" in answers[3].notice
    assert project.read("src/new.py") == "generated\n"


def test_without_git_the_person_is_told_that_scripts_go_unchecked(project, writer):
    (project.root / ".git").rename(project.root / "not-git")
    assert "cannot be checked" in writer.propose("./put src/new.py").notice


def test_a_removed_work_tree_does_not_hide_the_strays_of_another(project, writer):
    project.git("worktree", "add", "-q", "../linked")
    replace(writer, cwd="../linked").shell("./put src/gone.py")
    writer.shell("./put src/new.py")
    project.git("worktree", "remove", "--force", "../linked")
    blocked = writer.stop()
    assert (blocked.verdict, "src/new.py" in blocked.text, "gone" in blocked.text) == ("deny", True, False)


@pytest.mark.parametrize(
    "command",
    ["ls", "git status && git log | head", "grep -r x src", "echo x > src/other.py", "rm -rf build"],
)
def test_a_call_that_cannot_write_the_file_excuses_nothing(agent, command):
    main = agent()
    writer = main.dispatch("cx-writer")
    writer.shell("./put src/new.py", meanwhile=lambda: main.shell(command))
    blocked = writer.stop()
    assert (blocked.verdict, "src/new.py" in blocked.text, "other" in blocked.text) == ("deny", True, False)


@pytest.mark.parametrize("command", ["deploy prod", "./put src/new.py", "echo x > src/new.py"])
def test_a_call_that_never_ran_excuses_nothing(agent, command):
    agent(session="two").propose(command)
    writer = agent().dispatch("cx-writer")
    writer.shell("./put src/new.py")
    assert writer.stop().verdict == "deny"


def test_a_longer_call_excuses_its_files_once_it_has_ended(project, agent):
    main = agent()
    writer, call = main.dispatch("cx-writer"), main.call(command="./put src/theirs.py")
    main.send("PreToolUse", **call)
    answer = writer.shell("./put docs/a.md", meanwhile=lambda: project.write("src/theirs.py", ""))
    assert "Otherwise leave it" in answer.text
    main.send("PostToolUse", **call, tool_response={})
    assert writer.stop().verdict == "pass"


def test_an_edit_made_from_another_work_tree_is_its_authors(project, agent):
    project.git("worktree", "add", "-q", "../linked")
    other, writer = agent(session="two", cwd="../linked"), agent().dispatch("cx-writer")
    writer.shell("./put docs/a.md", meanwhile=lambda: other.write(project.root / "src/app.py"))
    assert writer.stop().verdict == "pass"
