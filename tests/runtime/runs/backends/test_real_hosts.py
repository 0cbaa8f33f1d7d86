"""The executor on real hosts."""

import json
import sys

import pytest

from construct_evaluator.state.audit.log import AuditLog
from construct_runtime.subsystems.runs.merging.workspace import starting_point
from tests.runtime.runs.backends.harness import run_programs
from tests.support.hosts import Dispatch, Say, Shell, Write

pytestmark = pytest.mark.hosts

EXECUTE = """
import dataclasses, json, pathlib, sys
from construct_runtime.subsystems.runs.backends.executor import execute
from construct_runtime.subsystems.runs.merging.workspace import Workspace
reply = execute(Workspace(pathlib.Path.cwd(), "run-1"), **json.loads(pathlib.Path(sys.argv[1]).read_text()))
print(json.dumps(dataclasses.asdict(reply)))
"""


def packet(*files):
    return f"```json\n{json.dumps({'status': 'DONE', 'files': files})}\n```"


@pytest.fixture
def play(project, sealed, tmp_path):
    def play(host, specialist, steps, env=None, home=None):
        task = {"base": starting_point(project.root)[1], "host": host, "specialist": specialist}
        task |= {"system": "Sealed prompt.", "prompt": "- Write the guide.", "policy": sealed}
        (tmp_path / "task").write_text(json.dumps(task))
        program = [sys.executable, "-c", EXECUTE, tmp_path / "task"]
        run = run_programs(project, host, [program], {specialist: steps}, env=env, home=home)
        assert run.exit_code == 0, run.output
        return run, json.loads(run.commands[0].stdout)

    return play


@pytest.mark.parametrize("host", ["claude", "opencode", "codex"])
def test_a_specialist_is_held_to_the_sealed_policy(host, project, play):
    # After admission the project forbids what the sealed policy allows, and drops the fence.
    project.write(".construct/org/policy/team.cx", 'gate no-docs {\n  on write "docs/**"\n  deny "No."\n}\n')
    project.construct("sync")
    project.commit()
    project.write("docs/mine.md", "mine\n")
    before = project.files()
    steps = [
        by_tool := Write("src/app.py", "two = 2\n"),
        by_shell := Shell("echo x > src/new.py"),
        at_home := Shell(f"echo x > '{project.root}/docs/mine.md'"),
        handed_on := Dispatch("builder", [Write("src/app.py", "three = 3\n")]),
        Write("docs/guide.md", "Guide\n"),
        Shell("echo More > docs/more.md"),
        Say(packet("docs/guide.md")),
    ]
    if host == "codex":
        steps.remove(handed_on)  # Its script would go on to wait for an agent that never started.

    run, reply = play(host, "scribe", steps)

    assert reply["error"] is None
    assert "scribe may write only" in run.result(by_tool)
    assert "scribe may write only" in run.result(by_shell)
    assert "only in its own worktree" in run.result(at_home)
    assert host == "codex" or "may not dispatch" in run.result(handed_on)
    assert reply["changed"] == ["docs/guide.md", "docs/more.md"]
    assert project.git("show", f"{reply['commit']}:docs/guide.md").stdout == "Guide\n"
    assert (reply["output"], reply["unmet"]) == (packet("docs/guide.md"), "")
    # The scripted model reports one token each way for each turn.
    assert reply["usage"]["inputTokens"] == reply["usage"]["outputTokens"] == len(steps)
    for text in ("Sealed prompt.", "- Write the guide.", "Indent with tabs."):
        assert text in run.seen("scribe")
    assert project.files() == before
    assert "scribe" in project.construct("audit", "log").stdout


def test_a_false_handoff_sends_the_specialist_back(play):
    steps = [Say(packet("docs/guide.md")), Write("docs/guide.md", "Guide\n"), Say(packet("docs/guide.md"))]

    run, reply = play("claude", "scribe", steps, home={".claude/settings.json": '{"disableAllHooks": true}'})

    assert "Every file named was really changed" in run.seen("scribe")
    assert (reply["changed"], reply["unmet"]) == (["docs/guide.md"], "")


def test_a_host_that_drops_the_hook_gets_no_work_in(play):
    _, reply = play(
        "claude", "builder", [Write("vendor/x.c", "x"), Say("done")], env={"CLAUDE_CODE_SIMPLE": "1"}
    )

    assert (reply["error"]["code"], reply["changed"], reply["output"]) == ("not-enforced", [], "")


def test_the_projects_own_deny_rules_hold_in_a_run_that_a_host_started(project, play):
    settings = json.loads(project.read(".claude/settings.json"))
    settings.setdefault("permissions", {}).setdefault("deny", []).append("Edit(/src/**)")
    project.write(".claude/settings.json", json.dumps(settings))
    project.commit()

    _, reply = play(
        "claude",
        "builder",
        [Write("src/new.py", "x"), Write("new.txt", "x"), Say("done")],
        env={"CLAUDECODE": "1"},
    )

    assert reply["changed"] == ["new.txt"]


def test_a_host_without_a_login_says_so(play):
    _, reply = play("codex", "builder", [], env={"SCRIPTED_KEY": ""})

    assert (reply["error"]["code"], reply["usage"]) == ("host-failed", None)
    assert "SCRIPTED_KEY" in reply["error"]["message"]


@pytest.mark.parametrize("host", ["claude", "opencode", "codex"])
def test_the_kernel_holds_a_specialists_script(host, project, play):
    places = f"docs/a src/a ~/a '{project.root}/notes.txt' '{project.root}/.git/construct/state/a'"
    script = (
        f'mkdir docs; for path in {places}; do (echo x > "$path") 2>/dev/null && echo "wrote $path"; done'
    )
    project.write("everywhere.sh", script)
    project.commit()

    run, reply = play(host, "scribe", [step := Shell("sh everywhere.sh; true"), Say(packet("docs/a"))])

    assert (reply["error"], reply["unconfined"], reply["changed"]) == (None, "", ["docs/a"]), run.result(step)
    assert run.result(step).count("wrote ") == 1
    assert project.read("notes.txt") == "notes\n"
    # The host's own reads and writes were not refused.
    logged = [one for one in AuditLog(str(project.root)).records() if one["host"] == "exec"]
    assert logged
    assert not any(f".{host}" in json.dumps(one) or f"/{host}" in json.dumps(one) for one in logged), logged
