"""What the executor makes of a host's conduct. A script stands in, for what no real host does on demand."""

import json
import os
import sys
from pathlib import Path

import pytest

from construct_runtime.subsystems.runs.backends.executor import execute, pick_host
from construct_runtime.subsystems.runs.merging.commands import Limits

# It calls the start hook that it was given, as Claude Code does, and no other.
HOST = """#!{python}
import json, subprocess, sys
hooks = json.load(open(sys.argv[sys.argv.index("--settings") + 1]))["hooks"]
if {hooked}:
    subprocess.run(hooks["SessionStart"][0]["hooks"][0]["command"], shell=True, input=b"{{}}", check=True)
subprocess.run({first!r}, shell=True)
print('{{"type":"assistant"}}', flush=True)
status = subprocess.run({shell!r}, shell=True).returncode
if not status:
    print({result!r})
sys.exit(status)
"""
SPENT = {"m": {"inputTokens": 2, "cacheReadInputTokens": 5, "outputTokens": 3}}


@pytest.fixture
def act(workspace, base, sealed, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def act(specialist, shell, result=None, hooked=True, first="true", start=base, **options):
        result = {"type": "result", "result": "Done.", "modelUsage": SPENT, **(result or {})}
        script = HOST.format(
            python=sys.executable, shell=shell, result=json.dumps(result), hooked=hooked, first=first
        )
        (tmp_path / "claude").write_text(script)
        (tmp_path / "claude").chmod(0o755)
        task = {"specialist": specialist, "system": "", "prompt": "Go.", "policy": sealed}
        return execute(workspace, start, host="claude", **task, **options)

    return act


def test_whatever_the_agent_did_with_git_a_step_is_one_commit(project, act, base):
    reply = act(
        "builder", "echo a > a; git add a; git commit -qnm A; git mv notes.txt n; echo b > b; touch c.local"
    )

    assert (reply.error, reply.changed) == (None, ["a", "b", "n", "notes.txt"])
    assert project.git("rev-parse", f"{reply.commit}^@").stdout.split() == [base]
    assert reply.usage == {"inputTokens": 7, "outputTokens": 3}


@pytest.mark.parametrize(
    ("specialist", "shell", "rule"),
    [
        ("scribe", "echo x > src/app.py", "scribe may write only"),
        ("scribe", "mkdir docs; mv src/app.py docs/", "scribe may write only"),
        ("builder", "mkdir vendor; touch vendor/x.c", "vendored-code"),
        ("builder", "echo {} > .construct/generated/bundle.json", "construct-files"),
    ],
)
def test_a_write_that_no_hook_saw_is_refused_or_else_caught_afterwards(
    act, base, broken_bubblewrap, specialist, shell, rule
):
    refused = act(specialist, shell)
    assert (refused.error["code"], refused.kept, refused.unconfined) == ("host-failed", "", "")
    assert rule in refused.error["message"]

    broken_bubblewrap()
    reply = act(specialist, shell)

    assert (reply.error["code"], reply.commit, reply.changed) == ("policy-violated", base, [])
    assert rule in reply.error["message"]
    assert reply.unconfined


def files_at(project, revision):
    """What a commit holds beyond `main`, by path. A gitlink shows as None."""
    changed = project.git("diff", "--name-only", "-z", "main", revision).stdout.split("\0")[:-1]
    return {
        path: project.git("cat-file", "blob", f"{revision}:{path}", expect=None).stdout or None
        for path in changed
    }


def kept_work(project, workspace):
    """The files on each ref that is left once the run has closed and git has dropped all else."""
    workspace.close()
    project.git("gc", "-q", "--prune=now")
    refs = project.git("for-each-ref", "--format=%(refname)", "refs/construct").stdout.split()
    return [files_at(project, ref) for ref in refs]


NEW_REPOSITORY = "mkdir lib; cd lib; git init -q; echo a > a"
COMMITTED = "git add -A; git commit -qnm A"


@pytest.mark.parametrize(
    ("shell", "paths"),
    [
        (NEW_REPOSITORY, ["lib/a"]),
        (f"{NEW_REPOSITORY}; {COMMITTED}", ["lib/a"]),
        (f"{NEW_REPOSITORY}; {COMMITTED}; cd ..; {COMMITTED}", ["lib/a"]),
        (f"{NEW_REPOSITORY}; {COMMITTED}; {NEW_REPOSITORY}; {COMMITTED}", ["lib/a", "lib/lib/a"]),
        ("git init -q --separate-git-dir store.local lib; echo a > lib/a", ["lib/a"]),
        ('echo a > a; touch "$(git rev-parse --git-path index.lock)"', ["a"]),
    ],
)
def test_the_files_of_a_repository_that_the_agent_made_are_its_work(project, act, shell, paths):
    reply = act("builder", shell)
    assert (reply.error, files_at(project, reply.commit)) == (None, dict.fromkeys(paths, "a\n"))


def test_a_gate_reaches_into_a_repository_that_the_agent_made(act, broken_bubblewrap):
    broken_bubblewrap()
    reply = act("builder", f"git init -q vendor; cd vendor; touch x.c; {COMMITTED}")
    assert "vendor/x.c" in reply.error["message"]


@pytest.fixture
def add_submodule(repo):
    repo.write("theirs", "theirs\n")
    repo.commit()
    return f"git -c protocol.file.allow=always submodule add -q '{repo.root}' lib"


def test_a_submodule_that_its_remote_has_stays_one(project, act, add_submodule):
    reply = act("builder", add_submodule)
    assert (reply.error, reply.changed) == (None, [".gitmodules", "lib"])


@pytest.mark.parametrize("then", ["true", COMMITTED])
def test_work_inside_a_submodule_is_refused_and_kept(project, workspace, act, add_submodule, then):
    reply = act("builder", f"{add_submodule}; cd lib; echo a > a; {then}")
    assert reply.error["code"] == "not-mergeable" and "lib" in reply.error["message"]
    assert kept_work(project, workspace)[0]["lib/a"] == "a\n"


def test_a_file_in_the_empty_folder_of_a_submodule_is_kept(project, workspace, act, add_submodule):
    project.run("sh", "-c", f"{add_submodule}; git commit -qnm Add")
    start = project.git("rev-parse", "HEAD").stdout.strip()
    assert act("builder", "echo b > b", start=start).changed == ["b"]
    assert act("builder", "echo a > lib/a", start=start).error["code"] == "not-mergeable"
    assert "a\n" in [files.get("lib/a") for files in kept_work(project, workspace)]


@pytest.mark.parametrize(
    ("shell", "options"),
    [
        ("mkdir vendor; touch vendor/x.c", {}),
        ("exit 4", {}),
        ("true", {"result": {"is_error": True}}),
        ("true", {"read_only": True}),
        ("sleep 120", {"hooked": False}),
    ],
)
def test_work_that_is_not_passed_on_outlasts_the_run(project, workspace, act, base, shell, options):
    reply = act("builder", shell, first="echo a > a", **options)
    assert reply.commit == base
    assert [files["a"] for files in kept_work(project, workspace)] == ["a\n"]
    assert workspace.kept() == [reply.kept]


@pytest.mark.parametrize("tried_again", [True, False])
def test_the_work_of_a_step_whose_run_died_is_kept(project, workspace, act, tried_again):
    def die():
        if list(workspace.folder.glob("tree1/a")):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        act("builder", "echo a > b; mv b a; sleep 120", limits=Limits(cancelled=die))
    if tried_again:
        assert act("builder", "test ! -e a").error is None
    assert kept_work(project, workspace) == [{"a": "a\n"}]


def test_files_that_git_cannot_take_are_kept_in_a_folder(workspace, act):
    reply = act("builder", "echo a > a; touch git~1")
    workspace.close()
    assert (reply.error["code"], workspace.kept()) == ("not-mergeable", [reply.kept])
    assert Path(reply.kept, "a").read_text() == "a\n"


def test_a_handoff_is_judged_by_what_really_changed(act):
    def unmet(path):
        packet = f'```json\n{{"status": "DONE", "files": ["{path}"]}}\n```'
        return act("scribe", "mkdir docs; echo a > docs/a.md", {"result": packet}).unmet

    assert unmet("docs/a.md") == ""
    assert "Every file named was really changed" in unmet("docs/b.md")


def test_a_read_only_step_passes_nothing_on(act, base):
    reply = act("builder", "touch litter", read_only=True)

    assert (reply.error, reply.commit, reply.changed) == (None, base, [])
    assert "litter" in reply.notes[0]


@pytest.mark.parametrize(
    ("shell", "options", "code", "words"),
    [
        ("echo No login, dummy0value0 >&2; exit 4", {}, "host-failed", "status 4: No login, [redacted]"),
        ("true", {"result": {"is_error": True, "result": "API Error: 529"}}, "host-failed", "529"),
        ("true", {"result": {"type": "other"}}, "host-failed", "status 0"),
        ("sleep 120", {"limits": Limits(0.1)}, "timeout", "0.1 s"),
        ("sleep 120", {"limits": Limits(cancelled=lambda: True)}, "cancelled", "cancelled"),
        ("sleep 120", {"hooked": False}, "not-enforced", "hook"),
    ],
)
def test_a_host_that_does_not_finish_gives_no_output_and_no_work(
    act, base, monkeypatch, shell, options, code, words
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy0value0")

    reply = act("builder", f"touch half; {shell}", **options)

    assert (reply.error["code"], reply.output, reply.commit) == (code, "", base)
    assert words in reply.error["message"]


def test_a_host_that_is_not_installed(workspace, base, sealed, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))

    reply = execute(workspace, base, host="codex", specialist="builder", system="", prompt="", policy=sealed)

    assert (reply.error["code"], pick_host(["codex", "cursor"])) == ("host-missing", None)
