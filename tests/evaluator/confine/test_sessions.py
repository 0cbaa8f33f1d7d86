"""The hook and a host's shell, each a real process, with the test in the host's place."""

import json
import shlex
import time

import pytest

from construct_evaluator.system.layout import LAUNCHER
from tests.support.repo import CONSTRUCT


class Session:
    def __init__(self, project, tmp_path, monkeypatch, **settings):
        self.project, self.lines = project, tmp_path / "lines.sh"
        project.write("w.sh", 'for path; do (echo x >> "$path") 2>/dev/null && echo "$path"; done; true')
        project.configure(**settings)
        monkeypatch.setenv("CLAUDE_ENV_FILE", str(self.lines))

    def hook(self, name, moment, agent=None, **fields):
        actor = {"agent_id": f"id-{agent}", "agent_type": agent} if agent else {}
        common = {"session_id": "s", "cwd": str(self.project.root), "permission_mode": "default"}
        payload = json.dumps({**common, "hook_event_name": name, **actor, **fields})
        return self.project.run("sh", LAUNCHER, "hook", "claude", moment, input=payload).stdout

    def start(self):
        return self.hook("SessionStart", "start", source="startup")

    def call(self, name, moment, command, agent=None):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": str(time.time())}
        return self.hook(name, moment, agent, **call)

    def before(self, command, agent=None):
        return self.call("PreToolUse", "before", command, agent)

    def shell(self, command):
        script = (
            f"{self.lines.read_text()}\n: && eval {shlex.quote(command)} < /dev/null && pwd -P >| /dev/null"
        )
        return self.project.run("/bin/bash", "-c", script, expect=None)


@pytest.fixture
def session_with(project, tmp_path, monkeypatch):
    return lambda **settings: Session(project, tmp_path, monkeypatch, **settings)


@pytest.fixture
def session(session_with):
    session = session_with(confine=True)
    assert "confine" not in session.start()
    return session


def test_each_command_finds_its_own_agent_in_any_order(session):
    short, long = (
        "sh w.sh src/a tests/a",
        "sh w.sh src/a tests/a 'docs/reviews/a' # eval sh w.sh src/a tests/a",
    )
    session.before(short, "cx-qa")
    session.before(long, "cx-reviewer")
    assert session.shell(long).stdout == "docs/reviews/a\n"
    assert session.shell(short).stdout == "tests/a\n"
    assert "confined" not in session.call("PostToolUse", "after", short, "cx-qa")


def test_one_command_is_never_out_for_two_agents(session):
    command = "sh w.sh src/a tests/a"
    session.before(command, "cx-qa")
    assert "cannot be told apart" in session.before(command)
    session.hook("SubagentStop", "agent-stop", "cx-qa", last_assistant_message="STATUS: BLOCKED")
    assert session.before(command).strip() in ("", "{}")
    assert session.shell(command).stdout == "src/a\ntests/a\n"


def test_a_command_that_another_hook_rewrote_is_still_its_agents(session):
    session.before("sh w.sh src/a tests/a", "cx-qa")
    assert session.shell("nice sh w.sh src/a tests/a").stdout == "tests/a\n"
    # It may have been one of the host's own, so the ticket is still good.
    assert session.shell("sh w.sh src/a tests/a").stdout == "tests/a\n"


def test_what_the_person_types_is_not_confined(session):
    assert session.shell("sh w.sh vendor/a").stdout == "vendor/a\n"


def test_what_a_person_approved_is_not_refused_and_a_script_beside_it_stays_confined(session, home):
    for command, printed in [
        ("rm ~/thesis.txt", ""),
        ("rm ~/thesis.txt; sh w.sh ~/other vendor/a src/a", "src/a\n"),
    ]:
        (home / "thesis.txt").write_text("Years of work\n")
        assert '"ask"' in session.before(command).replace(" ", "")
        assert session.shell(command).stdout == printed
        assert not (home / "thesis.txt").exists()


def test_constructs_own_commands_work_but_free_no_script(session):
    session.before(f"{CONSTRUCT} audit log | head -3")
    assert "start" in session.shell(f"{CONSTRUCT} audit log | head -3").stdout
    for command in (f"{CONSTRUCT} --version >/dev/null; sh w.sh src/a", f"{CONSTRUCT} exec -- sh w.sh src/a"):
        session.before(command, "cx-qa")
        assert "fence `qa`" in session.shell(command).stderr


def test_the_git_hook_has_the_sessions_answers_and_raises_no_false_alarm(session, monkeypatch):
    gate = 'gate tested {\n  on commit\n  unless ran("ls")\n  deny "Test first."\n}\n'
    session.project.write(".construct/org/policy/more.cx", gate)
    session.project.construct("sync")
    session.project.git("switch", "-qc", "work")
    monkeypatch.setenv("CLAUDECODE", "1")
    session.before("ls")
    session.call("PostToolUse", "after", "ls")
    command = "git commit -q --allow-empty -m Nothing; sh w.sh vendor/a"
    assert "deny" not in session.before(command)
    said = session.shell(command).stderr
    assert said.startswith("construct exec: Denied by Construct gate `frozen`")
    assert session.project.git("log", "-1", "--format=%s").stdout == "Nothing\n"


def test_a_machine_that_cannot_confine_says_so_and_goes_on(session_with, path_without_bubblewrap):
    session = session_with(confine=True)
    answer = json.loads(session.start())
    for told in (answer["systemMessage"], answer["hookSpecificOutput"]["additionalContext"]):
        assert "so fences are only checked afterwards: bubblewrap is not installed" in told
    assert "deny" not in session.before("sh w.sh src/a")
    assert session.shell("sh w.sh src/a").stdout == "src/a\n"


def test_a_project_that_requires_it_refuses_the_shell_there(session_with, path_without_bubblewrap):
    session = session_with(confine=True, requireConfinement=True)
    assert "Shell commands are refused" in session.start()
    assert "requires confinement, and bubblewrap is not installed" in session.before("sh w.sh src/a")
    assert "deny" not in session.before("construct doctor")


def test_the_person_hears_of_a_shell_that_was_never_set_up_or_skips_our_lines(session_with):
    session = session_with(confine=True)
    assert "Start a new one" in session.before("ls")
    session.start()
    session.before("ls")
    assert "may not be confined" in session.call("PostToolUse", "after", "ls")


@pytest.mark.parametrize("is_required", [False, True])
def test_the_hosts_own_sandbox_takes_the_place_of_ours_and_the_person_hears(
    session_with, monkeypatch, is_required
):
    session = session_with(confine=True, requireConfinement=is_required)
    session.start()
    session.before("sh w.sh src/a")
    monkeypatch.setenv("SANDBOX_RUNTIME", "1")
    assert session.shell("sh w.sh src/a").returncode == (125 if is_required else 0)
    assert "own sandbox is on" in session.call("PostToolUse", "after", "sh w.sh src/a")


def test_a_project_without_confine_leaves_the_shell_alone(session_with):
    session = session_with()
    session.start()
    session.before("ls")
    assert not session.lines.exists()
    assert not list(session.project.root.glob(".git/construct/state/sessions/*/tickets*"))
