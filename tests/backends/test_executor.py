"""What the executor makes of a host's conduct. A script stands in, for what no real host does on demand."""

import json
import os
import sys

import pytest

from construct_runtime.backends.executor import execute, pick_host

# It calls the start hook that it was given, as Claude Code does, and no other.
HOST = """#!{python}
import json, subprocess, sys
hooks = json.load(open(sys.argv[sys.argv.index("--settings") + 1]))["hooks"]
if {hooked}:
    subprocess.run(hooks["SessionStart"][0]["hooks"][0]["command"], shell=True, input=b"{{}}", check=True)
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

    def act(specialist, shell, result=None, hooked=True, **options):
        result = {"type": "result", "result": "Done.", "modelUsage": SPENT, **(result or {})}
        script = HOST.format(python=sys.executable, shell=shell, result=json.dumps(result), hooked=hooked)
        (tmp_path / "claude").write_text(script)
        (tmp_path / "claude").chmod(0o755)
        task = {"specialist": specialist, "system": "", "prompt": "Go.", "policy": sealed}
        return execute(workspace, base, host="claude", **task, **options)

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
def test_a_write_that_no_hook_saw_is_caught_afterwards(act, base, specialist, shell, rule):
    reply = act(specialist, shell)

    assert (reply.error["code"], reply.commit, reply.changed) == ("policy-violated", base, [])
    assert rule in reply.error["message"]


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
        ("sleep 120", {"timeout": 0.1}, "timeout", "0.1 s"),
        ("sleep 120", {"cancelled": lambda: True}, "cancelled", "cancelled"),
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
