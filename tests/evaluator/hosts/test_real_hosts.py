"""The real hosts, offline, against a scripted model."""

import json
import shutil

import pytest

from construct_evaluator.state.audit.log import AuditLog
from tests.support.hosts import Call, Dispatch, Patch, Read, Say, Shell, Together, Write, run_host

pytestmark = pytest.mark.hosts

HOSTS = ["claude", "opencode", "codex", "copilot", "gemini"]
NAME_THE_SUBAGENT = HOSTS[:4]
PACKET = '```json\n{"status": "DONE"}\n```'


def exists(project, path):
    return (project.root / path).exists()


@pytest.mark.parametrize("host", HOSTS)
def test_gates_hold_for_the_main_agent(project, host):
    edit, shell = Write("vendor/a.c", "x\n"), Shell("mkdir -p vendor && echo x > vendor/b.c")
    asked, native = Shell("echo deploy > deployed"), Shell("terraform apply")
    last = [Write("src/new.py", "x\n"), Shell("touch unfinished"), Say("done"), Shell("rm unfinished")]
    steps = [edit, shell, asked, native, *last]
    run = run_host(host, project.root, steps)

    for step in (edit, shell):
        told = run.result(step)
        assert "vendored-code" in told and "its own script" in told and "scripts/update-vendor" in told
    assert "needs a person" in run.result(asked) or host == "copilot"
    assert "The pipeline applies changes." in run.result(native)
    assert not exists(project, "vendor") and not exists(project, "deployed")
    assert exists(project, "src/new.py")
    # `opencode run` exits at the first stop.
    assert host == "opencode" or ("unfinished marker" in run.seen() and not exists(project, "unfinished"))
    denials = [record for record in AuditLog(str(project.root)).records() if "vendored-code" in str(record)]
    assert [record["host"] for record in denials] == [host, host]


@pytest.mark.parametrize("host", NAME_THE_SUBAGENT)
def test_a_fence_binds_its_specialist_and_nobody_else(project, host):
    edit, shell = Write("src/by-edit.py", "x\n"), Shell("echo x > src/by-shell.py")
    fenced = Dispatch("writer", [Write("docs/a.md", "x\n"), Shell("echo x > docs/b.md"), edit, shell])
    beside = Dispatch("helper", [Write("src/helper.py", "x\n"), Shell("echo x > src/helper.sh")])
    run = run_host(host, project.root, [Together([fenced, beside]), Write("src/main.py", "x\n")])

    assert "You are the writer." in run.seen(fenced)
    for step in (edit, shell):
        told = run.result(step)
        assert "fence `writer`" in told and "docs/**" in told and "Hand source changes" in told
    assert not list(project.root.glob("src/by-*"))
    for path in ("docs/a.md", "docs/b.md", "src/helper.py", "src/helper.sh", "src/main.py"):
        assert exists(project, path)
    assert sum("by-edit" in str(record) for record in AuditLog(str(project.root)).records()) == 1


@pytest.mark.parametrize("host", HOSTS)
def test_a_report_is_held_to_its_contract(project, host):
    reporter = Dispatch("reporter", [Say("All good."), Say(PACKET)])
    run = run_host(host, project.root, [reporter])
    assert "You are the reporter." in run.seen(reporter)
    assert "BLOCKED_CONTRACT" in run.seen(reporter)
    assert "All good." not in run.seen()


@pytest.mark.parametrize(("host", "model"), [("opencode", "gpt-5"), ("codex", None), ("copilot", "gpt-5.4")])
def test_a_patch_cannot_move_a_file_past_a_gate(project, host, model):
    hunk = "@@\n-print('hello')\n+pass\n"
    move = Patch(
        f"*** Begin Patch\n*** Update File: src/app.py\n*** Move to: vendor/app.py\n{hunk}*** End Patch\n"
    )
    run = run_host(host, project.root, [move], model=model)
    assert "vendored-code" in run.result(move)
    assert exists(project, "src/app.py") and not exists(project, "vendor")


@pytest.mark.parametrize("host", NAME_THE_SUBAGENT)
def test_a_start_in_a_subfolder_is_enforced_and_names_a_missing_layer(project, host):
    shutil.rmtree(project.root / ".git/construct")
    step = Shell("mkdir ../vendor")
    run = run_host(host, project.root, [step], cwd="src")
    assert "vendored-code" in run.result(step)
    assert "launcher.sh setup" in run.seen()


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("missing", ["bundle.json", "construct_evaluator"])
def test_a_broken_hook_refuses_changes_and_lets_the_agent_read_and_stop(project, host, missing):
    shutil.move(project.root / ".construct/generated" / missing, project.root.parent)
    change, read = Shell("touch changed"), Read("src/app.py")
    sent_back = Shell("echo sent back")
    run = run_host(host, project.root, [change, read, Say("done"), sent_back])
    assert "construct sync" in run.result(change) and not exists(project, "changed")
    assert "hello" in run.result(read)
    assert run.exit_code == 0 and not run.played(sent_back)


def test_claudes_second_shell_tool_is_checked(project):
    step = Call("Monitor", {"description": "d", "timeout_ms": 2000, "command": "mkdir vendor"})
    assert "vendored-code" in run_host("claude", project.root, [step]).result(step)


def test_claudes_own_rules_hold_when_hooks_are_off(project):
    project.write(".claude/settings.local.json", json.dumps({"disableAllHooks": True}))
    step = Shell("terraform apply")
    assert "denied" in run_host("claude", project.root, [step]).result(step)


def test_copilot_is_enforced_through_claudes_file_alone(project):
    shutil.rmtree(project.root / ".github/hooks")
    step = Write("vendor/a.c", "x\n")
    assert "vendored-code" in run_host("copilot", project.root, [step]).result(step)


def test_copilot_fences_an_agent_chosen_at_the_start(project):
    step = Write("src/a.py", "x\n")
    run = run_host("copilot", project.root, [step], args=["--agent", "writer"])
    assert "fence `writer`" in run.result(step)
