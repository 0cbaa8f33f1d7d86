"""Triggers through real hook processes. `./lint` logs its arguments, and fails on a file that says `bad`."""

import json
import shutil
import time

import pytest

from tests.evaluator.state.conftest import Agent
from tests.support.hosts import Patch, Shell, Write, run_host
from tests.support.hosts.tools import unavailable

POLICY = """
profile ours extends minimal { }
fence writer for cx-writer { allow write "docs/**" }
gate vendored { on write "vendor/**" deny "Vendored code is not edited." }
gate private { on read "keys/**" deny "This is private." }

trigger lint {
  on write "**/*.py", "--*"
  run "./lint", "{path}"
  hint "Mend it."
  test fires write "a.py"
  test fires run "sed -i s/a/b/ a.py"
  test pass write "a.txt"
}
trigger lint-together { on write "**/*.go" run "./lint", "{paths}" }
trigger lost-test { on write "**/*.rb" when contains(removed, "def test") tell f"{name} lost a test." }
trigger format { on write "docs/*.md" run "sed", "-i", "s/teh/the/", "{path}" }
trigger guide { on write "migrations/**" tell "Read the guide first." }
trigger after-install { on run "true install" tell "Commit the lock file." }
trigger script { on write "**/*.job" run "sh", "{path}" timeout 3 }
trigger absent { on write "*.absent" run "no-such-formatter", "{path}" }
trigger watched { on write "*.watched" run "./lint", "{path}" observe }
"""
LINT = """#!/bin/sh
mkdir -p build; for word; do printf '<%s>' "$word"; done >> build/calls; echo >> build/calls
if grep -q bad -- "$@"; then echo "E100 found in $1"; exit 1; fi
"""


@pytest.fixture
def policy():
    return POLICY


@pytest.fixture
def project(project):
    project.write("lint", LINT).chmod(0o755)
    project.write("keys/deploy", "hidden words\n")
    project.write("vendor/lib.c", "int lib;\n")
    project.write("a_spec.rb", "def test_a\nend\n")
    project.commit()
    return project


def calls(project):
    return project.read("build/calls").splitlines() if (project.root / "build/calls").exists() else []


def edit(agent, path, content="fine\n"):
    """The answer after an edit tool's write."""
    call = agent.call("Write", file_path=str(agent.repo.root / path), content=content)
    assert agent.send("PreToolUse", **call).verdict == "pass"
    agent.repo.write(path, content)
    return agent.send("PostToolUse", **call, tool_response={})


def test_a_failure_after_an_edit_tool_goes_to_the_agent(project, agent):
    main = agent()
    assert edit(main, "src/good.py").verdict == "pass"
    told = edit(main, "src/app.py", "bad\n").text
    assert all(part in told for part in ("./lint src/app.py", "E100 found in src/app.py", "Mend it."))
    assert calls(project) == ["<src/good.py>", "<src/app.py>"]


@pytest.mark.parametrize(
    ("command", "linted"),
    [
        ("echo bad > src/new.py", ["src/new.py"]),
        ("cd src && sed -i s/x/bad/ app.py", ["src/app.py"]),
        ("git ls-files src | xargs sed -i s/x/bad/", ["src/app.py"]),
        ("./put src/made.py; ./put src/app.py", ["src/app.py", "src/made.py"]),
        ("python3 -c \"open('src/'+'made.py', 'w').write('1')\"", ["src/made.py"]),
        ("mv src/app.py src/moved.py", ["src/moved.py"]),
        ("cp -r src copy", ["copy/app.py"]),
        ("echo 1 > src/new.py; false", ["src/new.py"]),
        ("test -e nothing && echo 1 > src/app.py; true", []),
        ("rm src/app.py", []),
        ("cat src/app.py; ./check", []),
    ],
)
def test_the_files_that_a_command_really_wrote(project, agent, command, linted):
    agent().shell(command)
    assert calls(project) == [f"<{path}>" for path in linted]


def test_a_persons_earlier_edit_and_gits_checkout_are_not_the_calls(project, agent):
    project.git("checkout", "-qb", "other")
    project.write("src/theirs.py", "1\n")
    project.commit()
    project.git("checkout", "-q", "main")
    project.write("src/mine.py", "1\n")
    agent().shell("git checkout -q other && ./check")
    assert calls(project) == []


@pytest.mark.parametrize(
    ("path", "word"),
    [
        ("--fix", "./--fix"),
        ("-c.py", "./-c.py"),
        ("@list.py", "./@list.py"),
        ("my files/a b.py", "my files/a b.py"),
        ("a;touch made;$(touch made).py", "a;touch made;$(touch made).py"),
        ("{path}é*.py", "{path}é*.py"),
    ],
)
def test_a_path_is_one_argument_and_no_option(project, agent, path, word):
    edit(agent(), path)
    assert (calls(project), (project.root / "made").exists()) == ([f"<{word}>"], False)


def test_all_paths_in_one_run(project, agent):
    agent().shell("./put a.go; ./put 'b c.go'; touch ./-d.go")
    assert calls(project) == ["<./-d.go><a.go><b c.go>"]


def test_a_condition_sees_what_a_script_removed(project, agent):
    project.write("empty", '#!/bin/sh\n: > "$1"\n').chmod(0o755)
    main = agent()
    assert main.shell("./put a_spec.rb").text == ""
    assert "a_spec.rb lost a test." in main.shell("./empty a_spec.rb").text


def test_a_text_is_told_once_to_each_agent_of_a_session(agent):
    main = agent()
    agents = [main, main, main.dispatch("cx-qa"), agent(session="two")]
    told = ["Read the guide" in edit(one, f"migrations/{at}.sql").text for at, one in enumerate(agents)]
    assert told == [True, False, True, True]


def test_a_trigger_on_a_command(agent):
    main = agent()
    assert main.propose("true install").text == ""
    assert "Commit the lock file." in main.shell("true install").text


def test_a_formatters_change_is_no_stray(project, agent):
    main = agent()
    writer, bystander = main.dispatch("cx-writer"), Agent(project, session="two").start()
    fenced = bystander.dispatch("cx-writer")
    assert writer.shell("echo teh > docs/a.md; ./check").text == ""
    assert project.read("docs/a.md") == "the\n"
    # The main agent's trigger writes outside the fence while a fenced agent's script runs.
    meanwhile = fenced.shell("./check", lambda: edit(main, "x.job", "echo 1 > src/made.txt"))
    assert (project.read("src/made.txt"), meanwhile.verdict != "deny") == ("1\n", True)
    assert [writer.stop().verdict, fenced.stop().verdict] == ["pass", "pass"]


def test_a_stray_is_not_handed_to_a_program(project, agent):
    assert "src/stray.py" in agent().dispatch("cx-writer").shell("./put src/stray.py").text
    assert calls(project) == []


def test_time_is_bounded_and_nothing_outlives_it(project, agent):
    main, started = agent(), time.monotonic()
    told = edit(main, "slow.job", "(sleep 5; touch late) & sleep 600").text
    assert "was ended after 3 s" in told
    time.sleep(max(0, started + 8 - time.monotonic()))
    assert not (project.root / "late").exists()


def test_output_is_bounded_and_hides_secrets(agent, records):
    main, token = agent(), "ghp_" + "Zk3v9QmT1xLp8RwYb2Nc7HdF5sJa0UeG4iVo"
    halves = f"a={token[:9]}; echo first ${{a}}{token[9:]}"
    told = edit(main, "long.job", f"{halves}; seq 200000; printf '\\033[31mlast\\n'; exit 3").text
    assert ("first" in told, "last" in told, "exited with 3" in told) == (True, True, True)
    assert (token in told, "\x1b" in told, len(told) < 8000) == (False, False, True)
    assert "199999" not in json.dumps(records())
    assert "printed over 16 MB" in edit(main, "endless.job", "yes").text


def test_a_missing_program_is_named_once(agent):
    main = agent()
    first, second = edit(main, "a.absent"), edit(main, "b.absent")
    assert "no program `no-such-formatter`" in first.notice
    assert (second.text, second.notice) == ("", "")


def test_an_observing_trigger_is_only_logged(project, agent, records):
    assert edit(agent(), "a.watched", "bad\n").text == ""
    assert (calls(project), "watched" in json.dumps(records())) == ([], True)


def test_a_program_is_confined_as_the_agent(project, agent):
    if not shutil.which("bwrap"):
        unavailable("bubblewrap is not installed")
    main = agent()
    told = edit(main, "a.job", "cat keys/deploy; echo x > vendor/lib.c; echo 1 > src/open.txt; exit 1").text
    assert ("hidden words" in told, project.read("vendor/lib.c")) == (False, "int lib;\n")
    assert project.read("src/open.txt") == "1\n"
    edit(main.dispatch("cx-writer"), "docs/a.job", "echo 1 > src/fenced.txt; echo 1 > docs/open.txt")
    assert [(project.root / one).exists() for one in ("src/fenced.txt", "docs/open.txt")] == [False, True]


def test_a_program_cannot_get_itself_run_again_unconfined(project, agent):
    if not shutil.which("bwrap"):
        unavailable("bubblewrap is not installed")
    edit(agent(), "a.job", "echo 1 >> src/runs.txt; echo x > vendor/lib.c; exit 125")
    assert (project.read("src/runs.txt"), project.read("vendor/lib.c")) == ("1\n", "int lib;\n")


@pytest.mark.parametrize("required", [False, True])
def test_a_machine_that_cannot_confine(project, agent, tmp_path, monkeypatch, required):
    config = json.loads(project.read("construct.config.json")) | {"requireConfinement": required}
    project.write("construct.config.json", json.dumps(config))
    project.construct("sync")
    (tmp_path / "bin").mkdir()
    for program in ("sh", "git", "mkdir", "grep"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    notice = edit(agent(), "a.py").notice
    assert ("requires confinement" if required else "run unconfined") in notice
    assert calls(project) == ([] if required else ["<a.py>"])


def test_nothing_runs_but_after_a_real_call(project, agent):
    edit(agent(), "src/app.py", "bad\n")
    shutil.rmtree(project.root / "build")
    agent().propose("echo bad > src/other.py")
    project.construct("test")
    assert "runs: ./lint src/app.py" in project.construct("explain", "write", "src/app.py").stdout
    project.construct("replay")
    project.git("config", "--unset", "core.hooksPath")
    project.construct("sync")
    project.git("add", "-A")
    project.construct("check", "--staged")
    project.commit()
    project.construct("check", "--range", "HEAD~1..HEAD")
    assert calls(project) == []


@pytest.mark.hosts
@pytest.mark.parametrize("host", ["claude", "opencode", "codex", "copilot", "gemini"])
def test_a_failure_and_a_text_reach_the_model(project, host):
    patch = "*** Begin Patch\n*** Add File: src/edited.py\n+bad\n*** End Patch"
    written = Patch(patch) if host == "codex" else Write("src/edited.py", "bad\n")
    steps = [written, Shell("echo bad > src/failed.py; false"), Shell("./put migrations/1.sql")]
    seen = run_host(host, project.root, steps).seen()
    expected = ["E100 found in src/edited.py", "E100 found in src/failed.py", "Read the guide first."]
    assert [text for text in expected if text not in seen] == []
