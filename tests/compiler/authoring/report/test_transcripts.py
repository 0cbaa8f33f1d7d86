import copy
import json
import os
import pty
import random
import subprocess

import pytest

from tests.support.corpus import configure
from tests.support.hosts import Call, Dispatch, Shell, Write, run_host
from tests.support.policy import POLICY_FILE
from tests.support.repo import CONSTRUCT
from tests.support.transcripts import ClaudeSession, CodexSession

ROOT = "/home/dev/shop"
FORCE = "git push --force origin main"
TOKEN = "ghp_" + "9fK2mQ7xLp4Rt8Vw1Zb3Nc6Hd0Js5YaE2uGi"


@pytest.fixture
def replay(repo, tmp_path):
    """Replays sessions, under the default policy unless one is given."""

    def run(*sessions, policy=None):
        if policy:
            configure(repo, ["claude"], "minimal")
            repo.write(POLICY_FILE, policy)
        for number, session in enumerate(sessions):
            session.save(tmp_path / f"sessions/{number}.jsonl")
        done = repo.construct("replay", "--transcripts", tmp_path / "sessions", "--json", expect=None)
        result = json.loads(done.stdout)
        assert done.returncode == bool(result["verdicts"]["deny"] + result["verdicts"]["ask"])
        return result

    return run


def said(result):
    return [(one["action"], one["verdict"], *(r["rule"] for r in one["rules"])) for one in result["findings"]]


def test_it_works_before_init_and_writes_nothing(repo, tmp_path):
    file = ClaudeSession().shell("ls").shell(FORCE).save(tmp_path / "a.jsonl")
    before = sorted(repo.root.rglob("*"))
    done = repo.construct("replay", "--transcripts", file, expect=1)
    assert "1x  deny  protected-branch" in done.stdout and "under the default policy" in done.stdout
    assert "does not hold the work tree" in done.stdout
    assert (sorted(repo.root.rglob("*")), done.stderr) == (before, "")


def test_a_terminal_sees_progress(repo, tmp_path):
    file = ClaudeSession().shell("ls").save(tmp_path / "a.jsonl")
    ours, theirs = pty.openpty()
    subprocess.run([CONSTRUCT, "replay", "--transcripts", file], cwd=repo.root, stderr=theirs, check=True)
    assert b"100%" in os.read(ours, 10_000)


def test_a_loss_depends_on_the_work_tree_unless_the_transcript_settles_it(replay):
    session = ClaudeSession().shell("rm -rf photos").shell("git reset --hard").shell("echo x > notes.txt")
    session.shell("rm -rf node_modules /tmp/scratch").shell('rm -rf "$(cat list)"')
    session.call("Write", {"file_path": f"{ROOT}/new.py", "content": "x"}, details={"type": "create"})
    assert [one[:3] for one in said(replay(session.shell("rm new.py")))] == [
        ("rm -rf photos", "depends", "delete-work"),
        ("git reset --hard", "depends", "discard-changes"),
        ("echo x > notes.txt", "depends", "overwrite-work"),
        ('rm -rf "$(cat list)"', "ask", "delete-outside-project"),
    ]


def test_prompts_and_exit_statuses_count_in_their_order(replay):
    policy = """
    gate unasked { on push unless asked("push") ask "No." }
    gate untested { on run "make deploy" unless passed("pytest") deny "No." }
    """
    claude = ClaudeSession().say("user", "Fix it and push").shell("git push -q")
    claude.say("user", "<task-notification>done").say("user", "Go on", isMeta=True).shell("git push -v")
    claude.say("user", "Do not push").shell("git push")
    claude.shell("pytest", "Exit code 1").shell("make deploy A=1")
    claude.shell("pytest", "The user doesn't want to proceed").shell("make deploy A=2")
    claude.shell("pytest").shell("make deploy A=3")
    codex = CodexSession().say("user", "push it").say("user", "<environment_context></environment_context>")
    codex.call("exec_command", {"cmd": "git push origin x"})
    codex.call("shell", {"command": ["bash", "-lc", "pytest"]}, '{"metadata": {"exit_code": 0}}')
    codex.call("shell_command", {"command": "make deploy A=4"})
    codex.call("exec_command", {"cmd": "pytest"}, "Process exited with code 1\nOutput:\nExit code: 0")
    codex.call("shell", {"command": ["make", "deploy", "A=5"]})
    actions = [one[0] for one in said(replay(claude, codex, policy=policy))]
    assert actions == ["git push", "make deploy A=1", "make deploy A=2", "make deploy A=5"]


def test_an_edit_shows_what_it_removes_and_a_file_may_have_been_tracked(replay):
    policy = """
    gate keep-tests { on write when contains(removed, "def test_") ask "No." }
    gate applied { on write "db/**" when tracked deny "No." }
    gate versions { on write "*.json" when count(changed-keys("version")) > 0 ask "No." }
    """
    session = ClaudeSession()
    for path, old, new, details in [
        ("a.py", "def test_a(): pass", "", None),
        ("b.py", "def test_b():\n  x", "def test_b():\n  y", None),
        ("db/1.sql", "a", "b", None),
        ("shown.json", "1", "2", {"originalFile": '{"version": 1}'}),
        ("other.json", "1", "2", {"originalFile": '{"size": 1}'}),
        ("unshown.json", "1", "2", None),
    ]:
        session.call(
            "Edit", {"file_path": f"{ROOT}/{path}", "old_string": old, "new_string": new}, None, details
        )
    session.call("Write", {"file_path": f"{ROOT}/db/2.sql", "content": "x"}, details={"type": "create"})
    assert said(replay(session, policy=policy)) == [
        ("write a.py", "ask", "keep-tests"),
        ("write db/1.sql", "depends", "applied"),
        ("write shown.json", "ask", "versions"),
        ("write unshown.json", "depends", "versions"),
    ]


def test_a_file_that_its_text_could_clear_is_no_certain_stop(replay):
    edit = {"file_path": f"{ROOT}/.claude/settings.json", "old_string": "a", "new_string": "b"}
    session = ClaudeSession().shell("cat server.pem").call("Edit", edit).shell("cat .env")
    assert [one[1] for one in said(replay(session))] == ["depends", "depends", "ask"]


def test_no_trigger_or_outside_fact_runs(replay, tmp_path):
    policy = f"""
    trigger mark {{ on write run "touch", "{tmp_path}/ran" }}
    fact frozen {{ run "touch", "{tmp_path}/ran" }}
    gate freeze {{ on write when count(frozen) > 0 deny "No." }}
    """
    result = replay(ClaudeSession().call("Write", {"file_path": f"{ROOT}/a", "content": "x"}), policy=policy)
    assert said(result) == [("write a", "depends", "freeze")]
    assert not (tmp_path / "ran").exists()


def test_only_the_message_that_ends_a_turn_is_a_stop(replay):
    policy = 'gate vague { on stop when contains(text, "should work") deny "No." }'
    session = ClaudeSession().say("assistant", "It should work").shell("ls").say("assistant", "Done")
    session.say("user", "More").say("assistant", "That should work")
    assert [(one["moment"], one["line"]) for one in replay(session, policy=policy)["findings"]] == [
        ("stop", 6)
    ]


def test_subagents_are_fenced_and_repeated_calls_count_once(replay):
    main = ClaudeSession().call("Agent", {"subagent_type": "cx-reviewer", "prompt": "Look"})
    dispatch = main.rows[0]["message"]["content"][0]["id"]
    inner = ClaudeSession(agentId="a1", isSidechain=True).shell("touch src/a.py")
    for row in inner.rows:
        data = {"type": "agent_progress", "agentId": "a1", "message": row}
        main.rows.append({"type": "progress", "parentToolUseID": dispatch, "data": data, **main.marks})
    resumed = copy.deepcopy(main)
    resumed.rows = [{**row, "sessionId": "two"} for row in resumed.rows]
    result = replay(main, inner, resumed)
    assert [(one["agent"], one["action"]) for one in result["findings"]] == [
        ("cx-reviewer", "touch src/a.py")
    ]
    assert result["calls"] == 2


def test_secrets_and_control_characters_are_not_shown(repo, tmp_path):
    session = ClaudeSession().shell(f"T={TOKEN}; npm publish --otp $T # \x1b[2J")
    session.call("Write", {"file_path": f"{ROOT}/{TOKEN}.py", "content": f"key = '{TOKEN}'"})
    file = session.save(tmp_path / "a.jsonl")
    for options in ((), ("--json",)):
        output = repo.construct("replay", "--transcripts", file, *options, expect=1).stdout
        assert "publish-package" in output and "secrets-in-content" in output
        assert TOKEN[4:] not in output and "\x1b" not in output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_saved_again_and_cut_short(replay, tmp_path, encoding):
    text = ClaudeSession().shell(FORCE + " # \ud83d").text() + '[1]\n\n{"type": "assistant", "mess'
    (tmp_path / "sessions").mkdir()
    (tmp_path / "sessions/a.jsonl").write_text(text, encoding, newline="\r\n")
    (tmp_path / "sessions/other.jsonl").write_text('{"a": 1}\n')
    result = replay(ClaudeSession("C:\\shop", "two").shell("dir"))
    assert (result["verdicts"]["deny"], result["skipped"]) == (1, {"files": 1, "lines": 2, "sessions": 1})


def test_finding_no_transcript_is_an_error(repo):
    assert "found no transcript" in repo.construct("replay", "--transcripts", ".", expect=2).stderr
    repo.construct("replay", "--transcripts", expect=2)


def _spoil(value, chance):
    if chance.random() < 0.04:
        return chance.choice([None, 7, "", "a\0b", [], {}, [None], {"type": []}, True, "{"])
    if isinstance(value, dict):
        return {key: _spoil(one, chance) for key, one in value.items()}
    return [_spoil(one, chance) for one in value] if isinstance(value, list) else value


def test_rows_of_any_shape_are_survived(replay):
    chance, sessions = random.Random(1), []
    change = {"type": "update", "unified_diff": "@@\n-a\n+b\n", "move_path": "b"}
    for number in range(300):
        claude = ClaudeSession(session=str(number)).say("user", "go").shell(FORCE, "Exit code 1")
        claude.call("MultiEdit", {"file_path": "a", "edits": [{"old_string": "a", "new_string": "b"}]})
        claude.call("Agent", {"subagent_type": "x", "prompt": "y"}, details={"agentId": "a"})
        codex = CodexSession(id=str(number)).say("user", "go").call("shell", {"command": ["ls"]})
        codex.item(type="item_completed", item={"type": "FileChange", "id": "i", "changes": {"a": change}})
        for session in (claude, codex):
            session.rows = [_spoil(row, chance) for row in session.rows]
            sessions.append(session)
    result = replay(*sessions)
    assert result["verdicts"]["deny"] > 150 and "errors" not in result["skipped"]


@pytest.mark.hosts
@pytest.mark.parametrize(("host", "agent"), [("claude", "general-purpose"), ("codex", "explorer")])
def test_what_the_real_hosts_record(repo, replay, host, agent):
    keep = Shell("sleep 1; cp -r ~/.claude/projects ~/.codex/sessions ../sessions/; true")
    (repo.root.parent / "sessions").mkdir()
    steps = [Shell("ls missing"), Write("vendor/a.c", "x\n"), Dispatch(agent, [Shell("echo inner")]), keep]
    run_host(host, repo.root, steps)
    policy = """
    gate vendored { on write "vendor/**" deny "No." }
    gate after-failure { on run "echo" when failed("ls") and asked("go") deny "No." }
    """
    findings = [one for one in replay(policy=policy)["findings"] if one["verdict"] == "deny"]
    assert [(one["agent"], one["action"]) for one in findings] == [
        ("main", "write vendor/a.c"),
        (agent, "echo inner"),
    ]


@pytest.mark.hosts
def test_calls_that_codex_makes_from_a_script(repo, replay):
    repo.write("a.py", "def test_a(): pass\n")
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-def test_a(): pass\n+x = 1\n*** End Patch"
    script = (
        f"await tools.exec_command({{cmd: 'ec' + 'ho hi'}}); await tools.apply_patch({json.dumps(patch)})"
    )
    keep = Shell("sleep 1; cp -r ~/.codex/sessions ..")
    run_host("codex", repo.root, [Call("exec", script), keep], model="gpt-6.2-sol")
    policy = """
    gate quiet { on run "echo" deny "No." }
    gate keep-tests { on write "*.py" when contains(removed, "def test_") ask "No." }
    """
    result = replay(policy=policy)
    assert said(result)[:2] == [("echo hi", "deny", "quiet"), ("write a.py", "ask", "keep-tests")]
    assert result["skipped"] == {}
