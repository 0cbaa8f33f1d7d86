"""`exec` as a process: what passes through it, what it says, and when it runs nothing."""

import json
import os
import pty
import select
import shlex
import signal
import socket
import subprocess
import sys
import time

import pytest

from construct_evaluator.confine.wrapping import why_not_confined
from construct_evaluator.state.audit.log import AuditLog
from construct_evaluator.system.layout import LAUNCHER
from tests.support.hosts.tools import tool_path
from tests.support.repo import CONSTRUCT


def started(project, script, **options):
    process = subprocess.Popen(
        project.command("sh", "-c", script), cwd=project.root, stdout=subprocess.PIPE, text=True, **options
    )
    return process, process.stdout.readline().strip()


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("status", [0, 1, 99, 100, 125, 255])
def test_the_status_and_the_streams_pass_through(project, status):
    words = ["exec", "--", "sh", "-c", f"cat; pwd >&2; exit {status}"]
    for start in ([CONSTRUCT], ["sh", f"../{LAUNCHER}"]):
        done = project.run(*start, *words, input="fed", cwd="src", expect=status)
        assert (done.stdout, done.stderr) == ("fed", f"{project.root}/src\n")


def test_the_environment_is_the_callers(project, home):
    given = {"PATH": os.environ["PATH"], "HOME": str(home), "state": "mine", "top": "a b", "python": "3"}
    seen = dict(line.split("=", 1) for line in project.exec("env", env=given).stdout.splitlines())
    assert seen == {**given, "PWD": str(project.root)}


def test_a_signal_reaches_the_command(as_each_user):
    process, _ = started(as_each_user, "trap 'exit 42' TERM; echo ready; while :; do sleep 0.05; done")
    process.terminate()
    assert process.wait(20) == 42


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_command_does_not_outlive_exec(project, number):
    process, _ = started(project, "echo ready; exec sleep 60")
    process.send_signal(number)
    assert process.communicate(timeout=20) == ("", None)
    assert process.returncode == -number


def test_the_terminal_and_its_ctrl_c_pass_through(project):
    ours, theirs = pty.openpty()
    script = (
        "trap 'exit 43' INT; test -t 0 && read word </dev/tty && echo got-$word; while :; do sleep 0.05; done"
    )
    argv = ["env", "--default-signal=INT", "setsid", "--ctty", *project.command("sh", "-c", script)]
    process = subprocess.Popen(argv, cwd=project.root, stdin=theirs, stdout=theirs, stderr=theirs)
    os.write(ours, b"typed\n")
    shown = b""
    while b"got-typed" not in shown:
        assert select.select([ours], [], [], 20)[0], shown
        shown += os.read(ours, 999)
    os.write(ours, b"\x03")
    assert process.wait(20) == 43


def test_what_goes_on_in_the_background_stays_confined_and_is_not_waited_for(project):
    script = "until [ -e go ]; do sleep 0.05; done; echo x > vendor/lib.c; touch done"
    project.sh(f"sh -c '{script}' >/dev/null 2>&1 &", timeout=20)
    project.write("go", "")
    wait_until((project.root / "done").exists)
    assert project.read("vendor/lib.c") == "int lib;\n"


def test_a_refusal_names_its_rule_and_is_logged(project):
    said = project.sh("echo x > vendor/lib.c", agent="cx-engineer", expect=2).stderr
    assert "gate `frozen` (.construct/org/policy/main.cx:2): This is frozen.\n  - write vendor/lib.c" in said
    record = next(AuditLog(str(project.root)).records(newest_first=True))
    assert (record["verdict"], record["agent"]) == ("deny", "cx-engineer")
    assert "frozen" in project.construct("audit", "log").stdout


def test_a_rule_that_asks_or_has_a_condition_is_left_to_the_other_layers(project):
    assert project.sh("mkdir notes migrations; echo TODO > notes/a; echo a > migrations/1").stderr == ""


@pytest.mark.parametrize(
    "script",
    [
        "echo {} > .claude/settings.json",
        "echo {} > .claude/settings.local.json",
        "mv .claude elsewhere",
        "echo a >> .claude/agents/cx-qa.md",
        f"chmod 0 {LAUNCHER}",
        "mv .construct elsewhere",
        "mv .git elsewhere",
        "mv .git/hooks .git/elsewhere",
        "echo a > .git/construct/state/a",
        "mkdir -p ~/.cache/construct/evaluator/cache; echo a > ~/.cache/construct/evaluator/cache/python",
    ],
)
def test_the_wiring_and_the_state_are_closed_to_the_main_agent(project, script):
    before = project.files()
    done = project.sh(script, expect=None)
    assert done.returncode
    assert "Denied by Construct" in done.stderr
    assert project.files() == before


def test_the_network_is_closed_only_by_a_fence_that_allows_no_fetch(as_each_user):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = [sys.executable, "-c", f"import socket; socket.create_connection({server.getsockname()})"]
        as_each_user.exec(*connect, agent="cx-qa")
        as_each_user.exec(*connect, agent="cx-designer", options=["--keep-network"])
        assert "fence `offline`" in as_each_user.exec(*connect, agent="cx-designer", expect=1).stderr


def test_nesting_never_widens(project):
    def nested(agent, path, **options):
        inner = project.command("sh", "-c", f"echo x > {path}", agent=agent, options=["--writable", "src"])
        return project.sh(shlex.join(inner), agent="cx-qa", **options)

    nested("cx-qa", "tests/a")
    nested(None, "src/app.py", expect=2)
    assert "already confined as cx-qa" in nested("cx-engineer", "src/app.py", expect=125).stderr
    assert project.read("src/app.py") == "answer = 42\n"


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--as", "cx-q", "--", "touch", "ran"], 2, "no specialist `cx-q`"),
        (["--as=", "--", "touch", "ran"], 2, "needs a value"),
        (["--sa", "cx-qa", "touch", "ran"], 2, "no option `--sa`"),
        (["--"], 2, "no command was given"),
        (["--", "no-such-program"], 127, "no command `no-such-program`"),
        (["--", "src/app.py"], 126, "not a program"),
    ],
)
def test_a_wrong_command_line_runs_nothing(project, words, status, said):
    assert said in project.construct("exec", *words, expect=status).stderr
    assert not (project.root / "ran").exists()


def test_nothing_runs_without_bubblewrap_or_when_it_fails(project, path_without_bubblewrap):
    assert "bubblewrap is not installed" in project.exec("touch", "ran", expect=125).stderr
    assert why_not_confined(str(project.root)).startswith("bubblewrap is not installed")
    failing = path_without_bubblewrap / "bwrap"
    failing.write_text("#!/bin/sh\nexit 1\n")
    failing.chmod(0o755)
    assert "could not start it" in project.exec("touch", "ran", expect=125).stderr
    assert not (project.root / "ran").exists()


def test_nothing_runs_on_a_damaged_bundle(project):
    project.write(".construct/generated/bundle.json", "{")
    assert "construct sync" in project.exec("touch", "ran", expect=125).stderr
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("python", ["python3.9", "python3.15"])
def test_the_oldest_and_the_newest_python(project, python):
    project.write(".git/construct/state/cache/python", f"{tool_path(python)}\n")
    done = project.sh("echo a > tests/a; echo x > src/app.py", agent="cx-qa", expect=2)
    assert done.stderr.startswith("construct exec: Denied by Construct fence `qa`")
    assert project.read("tests/a") == "a\n"


def confinement_check(project):
    report = json.loads(project.construct("doctor", "--json", expect=None).stdout)
    return next(check for check in report["checks"] if check["name"] == "confine")


def test_doctor_proves_the_confinement(project):
    assert confinement_check(project)["summary"] == "the kernel refused a test write"
    assert project.git("status", "--porcelain").stdout == ""
    assert json.loads(project.construct("status", "--json").stdout)["denials"] == []


@pytest.mark.parametrize(
    ("setting", "status"),
    [({}, "ok"), ({"confine": True}, "warning"), ({"requireConfinement": True}, "error")],
)
def test_doctor_minds_a_machine_that_cannot_confine_as_the_config_does(
    project, path_without_bubblewrap, setting, status
):
    project.write(
        "construct.config.json", json.dumps(json.loads(project.read("construct.config.json")) | setting)
    )
    check = confinement_check(project)
    assert check["status"] == status
    assert ("not available" in check["summary"]) == (status == "ok")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["write", "vendor/lib.c"], "kernel"),
        (["--as", "cx-qa", "write", "src/app.py"], "kernel"),
        (["--as", "cx-qa", "write", "src/__pycache__/a.pyc"], "afterwards"),
        (["--as", "cx-designer", "fetch", "https://example.com"], "kernel"),
        (["read", "keys/deploy"], "kernel"),
        (["read", ".git/construct/state/token"], "kernel"),
        (["write", "migrations/1"], "afterwards"),
        (["--with", "TODO", "write", "notes/a"], "afterwards"),
        (["read", ".env"], "unseen"),
    ],
)
def test_explain_says_what_the_kernel_holds(project, words, expected):
    report = json.loads(project.construct("explain", "--json", *words, expect=1).stdout)
    assert {rule["inScript"] for rule in report["rules"]} == {expected}


def test_the_report_says_what_the_kernel_holds(project):
    listed = json.loads(project.construct("report", "--json").stdout)["scripts"]
    held = {rule["id"]: rule["held"] for rule in listed}
    assert {held[name] for name in ("frozen", "private", "qa", "offline", "hook-wiring")} == {"wholly"}
    assert (held["careful"], held["no-todo"], held["read-secret-file"]) == (
        "afterwards",
        "afterwards",
        "unseen",
    )
