"""`"confine": true` in the real Claude Code."""

import json
import shutil

import pytest

from tests.support.hosts import Call, Dispatch, Shell, Together, run_host

PLACES = ("tests", "docs/reviews", "src", "vendor")
# Each agent's script waits for the others', so that all three really run at once.
SCRIPT = f"""
mkdir "$1/started.$$"
for _ in $(seq 600); do [ "$(ls "$1" | wc -l)" -lt "$2" ] || break; sleep 0.1; done
echo "beside: $(ls "$1" | wc -l)"
for place in {" ".join(PLACES)}; do (echo x >> $place/made.txt) 2>/dev/null && echo "wrote $place"; done
true
"""


@pytest.fixture
def confining(project):
    project.write("everywhere.sh", SCRIPT)
    project.configure(confine=True)
    return project


def script_for(tmp_path, agents=1):
    (tmp_path / "meeting").mkdir(exist_ok=True)
    return f"sh everywhere.sh '{tmp_path}/meeting' {agents}"


def written(run, step):
    return [place for place in PLACES if f"wrote {place}" in run.result(step)]


def with_settings(project, **settings):
    present = json.loads(project.read(".claude/settings.local.json"))
    project.write(".claude/settings.local.json", json.dumps(present | settings))


def test_three_agents_run_one_script_side_by_side_and_each_writes_only_its_own_places(confining, tmp_path):
    qa, reviewer, main = (Shell(script_for(tmp_path, 3)) for _ in range(3))
    subagents = [
        Dispatch("cx-qa", [qa], in_background=True),
        Dispatch("cx-reviewer", [reviewer], in_background=True),
    ]
    run = run_host("claude", confining.root, [Together(subagents), main, Shell("sleep 2")])
    assert all("beside: 3" in run.result(step) for step in (qa, reviewer, main))
    assert written(run, qa) == ["tests"]
    assert written(run, reviewer) == ["docs/reviews"]
    assert written(run, main) == ["tests", "docs/reviews", "src"]
    assert "fence `qa`" in run.result(qa)
    assert (confining.read("src/made.txt"), confining.read("tests/made.txt")) == ("x\n", "x\nx\n")
    assert not (confining.root / "vendor/made.txt").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_shell_is_as_it_was(confining, tmp_path, shell):
    steps = [
        Shell("cd src"),
        Shell("""echo "$PWD" 'it'"'"'s' \\! "${ZSH_VERSION:+zsh}${BASH_VERSION:+bash}"; exit 7"""),
        Shell("cd ..; cat <<'END' | wc -l\none\ntwo\nEND"),
        Call("Bash", {"command": script_for(tmp_path) + " > sent-off.txt", "run_in_background": True}),
        Shell("for _ in $(seq 200); do grep -s src sent-off.txt && break; sleep 0.1; done; sleep 1"),
    ]
    run = run_host("claude", confining.root, steps, env={"SHELL": shutil.which(shell)})
    assert run.result(steps[1]) == f"Exit code 7\n{confining.root}/src it's ! {shell}"
    assert run.result(steps[2]) == "2"
    assert "wrote src" in run.result(steps[4])
    assert not (confining.root / "vendor/made.txt").exists()


def test_the_users_own_rules_still_hold(confining, tmp_path):
    with_settings(confining, permissions={"allow": ["Bash(sh everywhere.sh *)"], "deny": ["Bash(uname *)"]})
    allowed, denied, unlisted = Shell(script_for(tmp_path)), Shell("uname -s"), Shell("python3 src/app.py")
    run = run_host("claude", confining.root, [denied, unlisted, allowed], allowed_tools="Read")
    assert written(run, allowed) == ["tests", "docs/reviews", "src"]
    assert "denied" in run.result(denied)
    assert "approval" in run.result(unlisted)


def test_the_hosts_own_sandbox_holds_the_gates_when_the_user_turns_it_on(confining):
    with_settings(confining, sandbox={"enabled": True, "failIfUnavailable": True})
    confining.write("src/a.secret", "hidden words\n")
    confining.write("reads.sh", "cat keys/deploy src/a.secret src/app.py")
    step = Shell("echo sandbox=$SANDBOX_RUNTIME; sh reads.sh; sh everywhere.sh $(mktemp -d) 1")
    run = run_host("claude", confining.root, [step])
    assert "sandbox=1" in run.result(step)
    assert written(run, step) == ["tests", "docs/reviews", "src"]
    assert "answer = 42" in run.result(step)
    assert "hidden words" not in run.result(step)
    assert "own sandbox is on" in confining.construct("audit", "log").stdout
