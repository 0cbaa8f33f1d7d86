"""A flow's commands are confined, and a run says so where they cannot be."""

import json

import pytest

from construct_runtime.core.errors import Failure

FLOW = "step check { run 'true' } step sign { approve 'Go on?' }"


def require_confinement(project):
    config = json.loads(project.read("construct.config.json"))
    project.write("construct.config.json", json.dumps(config | {"requireConfinement": True}))


def test_a_command_writes_in_its_worktree_and_not_in_the_home(play, home):
    run = play(f"step check {{ run 'touch src/made ~/.cache/made', 'touch {home}/made' }}")
    assert [task["status"] for task in run["tasks"]] == ["done", "failed"]
    assert "A confined command writes only in the project" in run["tasks"][1]["output"]
    assert (run["unconfined"], (home / "made").exists()) == (None, False)


def test_the_run_and_its_approval_say_when_the_machine_cannot_confine(play, project, runs, broken_bubblewrap):
    broken_bubblewrap()
    run = play(FLOW)
    assert run["status"] == "awaiting-approval"
    assert "user namespaces" in run["unconfined"]
    assert runs.approvals()[0]["unconfined"] == run["unconfined"]
    assert "scripts were only checked afterwards" in project.construct("approvals", "list").stdout


def test_a_project_can_require_it(play, project, runs, broken_bubblewrap):
    require_confinement(project)
    waiting = play("step sign { approve 'Go on?' } step check { run 'true' }")
    broken_bubblewrap()
    with pytest.raises(Failure, match="requires confinement"):
        play(FLOW)
    # It was admitted where the machine could.
    runs.decide(waiting["tasks"][0]["approvalId"], True, "")
    assert runs.wait(waiting["runId"])["error"]["code"] == "CANNOT_CONFINE"
