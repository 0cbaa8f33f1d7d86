"""Whose work a loss is, in sessions of real hook processes. What is only proposed is never run."""

import time

import pytest

from tests.evaluator.state.conftest import Agent


def verdicts(actor, *commands):
    return [actor.propose(command).verdict for command in commands]


def test_what_the_agent_made_passes(agent):
    main = agent()
    main.write("notes.md")
    main.write("src/app.py")
    main.shell("./put made/by-script.txt && ./put docs/guide.md")
    main.send("UserPromptSubmit", prompt="Start again.")
    main.dispatch("cx-qa").write("by-subagent.txt")
    commands = ("rm -r notes.md made by-subagent.txt", "git reset --hard", "git clean -fd", "echo > notes.md")
    assert verdicts(main, *commands) == ["pass"] * 4
    assert verdicts(agent(session="two"), *commands) == ["ask"] * 4


def test_a_persons_file_stays_theirs_after_the_agent_edits_it(project, agent):
    for name in ("src/app.py", "by-tool.md", "by-script.md"):
        project.write(name, "mine\n")
    main = agent()
    main.write("docs/guide.md")
    main.write("src/app.py")
    main.write("by-tool.md")
    main.shell("./put by-script.md")
    main.send("UserPromptSubmit", prompt="Go on.")
    assert verdicts(main, "rm by-tool.md", "rm by-script.md", "git restore docs") == ["ask", "ask", "pass"]
    said = main.propose("git reset --hard").text
    assert "2 files with uncommitted changes, 1 of them yours and not this session's: src/app.py" in said


def test_what_changes_between_calls_is_the_persons(project, agent):
    main = agent()
    for name in ("last.md", "between.md"):
        main.write(name)
        project.write(name, "mine\n")
    main.write("between.md", "again\n")
    project.write("new.md", "mine\n")
    main.shell("./put other.md")
    assert verdicts(main, "rm last.md", "rm between.md", "rm new.md", "rm other.md") == [*["ask"] * 3, "pass"]


def test_a_call_that_was_declined_makes_nothing_the_agents(project, agent):
    main = agent()
    main.propose("echo x > notes.md")
    project.write("notes.md", "mine\n")
    assert main.propose("rm notes.md").verdict == "ask"


def test_edits_are_known_where_no_start_was_reported(project):
    project.write("docs/guide.md", "mine\n")
    main = Agent(project)
    for name in ("src/app.py", "docs/guide.md", "new/notes.md"):
        main.write(name)
    assert verdicts(main, "git restore src", "rm -r new", "git restore docs") == ["pass", "pass", "ask"]


def test_a_file_is_the_agents_again_once_the_persons_changes_are_committed(project, agent):
    project.write("src/app.py", "mine\n")
    main = agent()
    main.shell("git commit -qam Keep")
    main.write("src/app.py")
    assert main.propose("git restore src").verdict == "pass"


def test_a_move_or_a_copy_keeps_whose_it_is(project, agent, tmp_path):
    for name in ("photos/a.jpg", "edited.md", "kept.md", "replaced.md", "away.md"):
        project.write(name, "mine\n")
    main = agent()
    main.write("own.md")
    main.write("edited.md")
    main.shell("mv photos pictures; mv edited.md moved.md; mv own.md still-own.md; cp kept.md copy.md")
    main.shell("cp replaced.md backup.md && echo new > replaced.md")
    main.shell(f"mv away.md {tmp_path}/away.md")
    assert verdicts(main, "rm still-own.md", "rm copy.md") == ["pass"] * 2
    lost = ("rm -r pictures", "rm moved.md", "rm backup.md", f"rm {tmp_path}/away.md")
    assert verdicts(main, *lost) == ["ask"] * 4


def test_a_stash_is_the_agents_if_all_in_it_is(project, agent):
    main = agent()
    main.write("src/app.py")
    assert main.propose("git stash && git stash drop").verdict == "pass"
    main.shell("git stash")
    assert main.propose("git stash drop").verdict == "pass"
    project.write("docs/guide.md", "mine\n")
    time.sleep(1.1)  # A stash's date is exact only to the second.
    main.shell("git stash")
    assert verdicts(main, "git stash drop", "git stash drop 1", "git stash clear") == ["ask", "pass", "ask"]


def test_a_persons_stash_is_theirs_once_it_is_applied(project, agent):
    project.write("src/app.py", "mine\n")
    project.git("stash")
    main = agent()
    assert main.propose("git stash pop && git checkout .").verdict == "ask"
    main.shell("git stash pop")
    assert main.propose("git checkout .").verdict == "ask"


def test_the_agents_branch_and_work_tree_pass(project, agent):
    project.write("mine.md", "mine\n")
    main = agent()
    main.shell("git worktree add -qb trial ../trial")
    main.shell("cd ../trial && ./put a.txt && git add -A && git commit -qm Try && ./put b.txt")
    main.shell("git switch -qc taken && git add -A && git commit -qm Take && git switch -q -")
    commands = ("git worktree remove --force ../trial", "git branch -D trial", "git branch -D taken")
    assert verdicts(main, *commands) == ["pass", "pass", "ask"]


def test_the_agents_failed_cherry_pick_can_be_cleared(project, agent):
    project.git("switch", "-qc", "other")
    project.write("src/app.py", "x = 2\n")
    project.commit()
    project.git("switch", "-q", "-")
    project.write("src/app.py", "x = 3\n")
    project.commit()
    main = agent()
    main.shell("git cherry-pick other")
    assert main.propose("git cherry-pick --abort; git reset --hard").verdict == "pass"


def test_a_file_of_secrets_is_not_replaced_by_an_edit_tool(project, agent):
    file = project.write(".env", "A=1\n")
    main = agent()
    assert main.write(".env", "A=placeholder\n").verdict == "ask"
    edit = main.call("Edit", file_path=str(file), old_string="A=1", new_string="A=2")
    assert main.send("PreToolUse", **edit).verdict == "pass"
    assert main.write(".env", "A=1\nB=2\n").verdict == "pass"
    assert [main.write("src/.env", text).verdict for text in ("A=1\n", "B=1\n")] == ["pass"] * 2


@pytest.mark.parametrize("command", ["git stash -u", "git clean -fd"])
def test_wiring_that_is_not_committed_is_not_taken_away_unasked(project, agent, command):
    project.git("rm", "-q", "--cached", ".claude/settings.json")
    project.git("commit", "-qm", "Keep the settings local")
    main = agent()
    assert "discard-wiring" in main.propose(command).text
    assert main.propose("git stash").verdict == "pass"


def test_changes_in_a_submodule_count_only_where_git_enters_it(project, agent):
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(project.root), "inner")
    project.commit()
    main = agent()
    entering = (
        "git reset --hard --recurse-submodules",
        "git submodule foreach git reset --hard",
        "git submodule deinit -f inner",
        "git submodule update --force",
    )
    assert verdicts(main, *entering) == ["pass"] * 4
    project.write("inner/src/app.py", "mine\n")
    assert verdicts(main, "git reset --hard", *entering) == ["pass", *["ask"] * 4]


def test_no_process_starts_when_nothing_can_be_lost(agent, spy_on_git):
    main = agent()
    main.write("src/app.py")
    started = spy_on_git()
    main.write("src/app.py", "again\n")
    harmless = (
        "echo x > new.txt",
        "rm -rf node_modules absent",
        "git checkout -b x",
        "git stash pop",
        "mv check c",
    )
    assert verdicts(main, *harmless) == ["pass"] * 5
    assert not started.exists()
