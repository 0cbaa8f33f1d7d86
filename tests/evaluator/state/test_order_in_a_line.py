"""A check and a commit in one command line, through the tool-call hook and the git hook inside the line."""

import pytest

POLICY = """
profile ours extends minimal { }
gate check-first {
  on commit
  when any(f in files: like(f, "src/*")) and not passed("./check", since: "src/**")
  unknown deny
  deny "Check first."
}
gate check-before-push { on push unless passed("./check") unknown deny deny "Check before a push." }
"""


@pytest.fixture
def policy():
    return POLICY


@pytest.fixture
def hooked(project):
    project.git("config", "--unset", "core.hooksPath")
    project.construct("sync")
    project.write("src/app.py", "x = 2\n")
    return project


def run_line(project, main, command):
    """What the git hooks inside a line print, once the tool-call hook has let it pass."""
    assert main.propose(command).verdict == "pass"
    done = project.run("bash", "-c", command, expect=None)
    return done.returncode, done.stderr


@pytest.mark.parametrize("message", ["'Change x'", '"Change x on $(date +%F)"'])
def test_the_git_hook_accepts_the_check_of_its_own_line(hooked, agent, message):
    assert run_line(hooked, agent(), f"./check && git commit -qam {message}") == (0, "")


def test_the_git_hook_knows_of_a_check_in_an_earlier_call(hooked, agent):
    main = agent()
    main.shell("./check")
    assert run_line(hooked, main, "git commit -qam 'Change x'") == (0, "")


def test_the_git_hook_refuses_for_certain_what_only_it_can_tell(hooked, agent):
    status, said = run_line(hooked, agent(), "./check; git commit -qam 'Change x'")
    assert (status, "Check first." in said, "cannot tell" in said) == (1, True, False)


def test_an_answer_serves_one_commit(hooked, agent):
    run_line(hooked, agent(), "./check && git commit -qam 'Change x'")
    hooked.write("src/app.py", "x = 3\n")
    assert "cannot tell" in hooked.run("git", "commit", "-qam", "Change x", expect=1).stderr


def test_a_push(hooked, agent, tmp_path):
    hooked.git("init", "-q", "--bare", str(tmp_path / "remote"))
    main, push = agent(), f"git push -q {tmp_path}/remote HEAD:refs/heads/topic"
    assert main.propose(push).verdict == "deny"
    assert run_line(hooked, main, f"./check && {push}") == (0, "")


def test_a_host_that_switches_git_hooks_off(hooked, agent):
    main = agent("gemini")
    calls = [
        main.call("run_shell_command", command=f"./check {joint} git commit -am x") for joint in (";", "&&")
    ]
    unchecked, checked = (main.send("PreToolUse", **call).text for call in calls)
    assert (unchecked.startswith("Denied"), checked) == (True, "")
