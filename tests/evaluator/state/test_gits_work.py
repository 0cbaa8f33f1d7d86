"""What a checkout, a merge or a rebase brings is not the agent's change, and no edit can pass for that."""

import pytest

LINES = "".join(f"line {number}\n" for number in range(12))
SIDE = "git checkout -qb side && ./put src/app.py && git commit -qam edit"
FORGED = "export GIT_COMMITTER_DATE=2001-01-01T00:00:00Z GIT_COMMITTER_EMAIL=other@example.com"
PLUMBED = (
    "./put src/app.py && git add -A && made=$(git commit-tree -p HEAD -m x $(git write-tree))"
    " && git reset -q --hard"
)


@pytest.fixture
def branches(project, tmp_path):
    """Each changes a line of one file. Only `rival` conflicts with `main`, and `late` is not yet fetched."""

    def commit(branch, old, new):
        project.git("checkout", "-qB", branch, "base")
        project.write("src/long.py", LINES.replace(old, new))
        project.write(f"src/{branch}.py", "")
        project.commit()

    project.write("src/long.py", LINES)
    project.commit()
    project.git("tag", "base")
    commit("pr", "line 0", "first")
    commit("middle", "line 5", "fifth")
    commit("rival", "line 11", "theirs")
    commit("late", "line 3", "third")
    commit("main", "line 11", "ours")
    project.git("clone", "-q", "--bare", ".", str(tmp_path / "origin"))
    project.git("remote", "add", "origin", str(tmp_path / "origin"))
    project.git("branch", "-qD", "late")
    project.git("reflog", "expire", "--expire=now", "--all")
    return project


def run(agent, commands):
    """Each is a script, so that only the comparison afterwards can see what it does."""
    for command in commands:
        agent.repo.write("build/step", f"#!/bin/sh\n{command}\n").chmod(0o755)
        yield agent.shell("build/step").verdict


@pytest.fixture
def verdicts(branches, agent):
    """What a fenced specialist is told after each command and at its stop, and the main agent at its own."""

    def after(commands):
        main = agent()
        writer = main.dispatch("cx-writer")
        return set(run(writer, commands)), writer.stop().verdict, main.stop().verdict

    return after


@pytest.mark.parametrize(
    "commands",
    [
        ["git checkout -q pr", "git checkout -q base"],
        ["git merge --no-edit pr", "git merge --no-edit middle"],
        ["git rebase pr"],
        ["git pull --no-rebase --no-edit origin late"],
        ["git fetch origin late:review && git checkout review"],
        ["git merge rival"],
        ["git merge rival", "git merge --abort", "git rebase rival", "git rebase --abort"],
        ["git merge rival", "git checkout --theirs src/long.py", "git commit -am merge"],
    ],
    ids=" ; ".join,
)
def test_what_git_brings_is_nobodys_change(verdicts, commands):
    assert verdicts(commands) == ({"pass"}, "pass", "pass")


@pytest.mark.parametrize(
    "commands",
    [
        [SIDE, "git checkout -q main", "git merge side"],
        [f"{FORGED}; {SIDE} && git push origin side && git checkout main && git pull origin side"],
        [
            f"{PLUMBED} && git update-ref refs/remotes/origin/x $made"
            " && git fetch . $made:refs/heads/x && git checkout x"
        ],
        ["git checkout pr -- src/long.py && git commit -m take"],
        ["git merge --no-commit pr && ./put src/long.py && git commit -am merge"],
        ["git merge rival; ./put src/long.py"],
        ["git checkout pr && git update-index --assume-unchanged src/long.py && ./put src/long.py"],
        ["git checkout pr && ./put src/new.py"],
    ],
    ids=" ; ".join,
)
def test_an_edit_stays_the_agents_through_git(verdicts, commands):
    told, *stops = verdicts(commands)
    assert ("warn" in told, stops) == (True, ["deny", "deny"])


def test_a_checkout_that_discards_a_persons_work_is_a_change(branches, verdicts):
    branches.write("src/long.py", "not committed\n")
    assert verdicts(["git checkout -f pr"]) == ({"warn"}, "deny", "deny")


def test_a_specialist_that_is_resumed_may_check_out_what_was_committed_meanwhile(branches, agent):
    writer = agent().dispatch("cx-writer")
    assert (*run(writer, ["git checkout pr"]), writer.stop().verdict) == ("pass", "pass")
    branches.run("sh", "-c", f"{SIDE} && git checkout -q pr")
    assert (*run(writer, ["git checkout side"]), writer.stop().verdict) == ("pass", "pass")


def test_a_merge_outdates_a_test_run(branches, agent):
    main = agent()
    main.write("src/app.py")
    main.shell("./check")
    assert main.stop().verdict == "pass"
    main.shell("git merge --no-edit pr")
    assert main.stop().verdict == "deny"


def test_taking_one_side_of_a_conflict_is_no_edit(project, agent):
    main, take = agent(), "git checkout --theirs vendor/lock"
    for branch in ("other", "main"):
        project.git("checkout", "-qB", branch, "main")
        project.write("vendor/lock", branch)
        project.commit()
    assert main.propose(f"git merge other || {take}").verdict == "pass"
    assert main.propose(f"git update-index --index-info < entry && {take}").verdict == "deny"
    assert main.propose("git checkout --theirs other -- vendor/lock").verdict == "deny"
    project.write("vendor/lock", "a person's edit")
    assert main.propose(take).verdict == "deny"
    project.git("restore", ".")
    project.git("merge", "other", expect=1)
    assert main.shell(f"{take} && git add vendor/lock").verdict == "pass"
    assert project.read("vendor/lock") == "other"
