"""The store's bounds and privacy, and what happens when keeping or restoring fails."""

import json
import os
import pty
import random
import re
import subprocess
import sys
import time

import pytest

from construct_evaluator.state.checkpoints import upkeep
from construct_evaluator.state.checkpoints.checkpoint import CALL, PROMPT, Checkpoint
from construct_evaluator.state.checkpoints.keeping.keeper import Keeper
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.system.layout import LAUNCHER
from tests.support.repo import CONSTRUCT

# Ends the process, as SIGKILL would, at its Nth rename of a file.
KILLED = """
import os
def replace(*paths, left=[{}], real=os.replace):
    left[0] -= 1
    real(*paths) if left[0] else os.kill(os.getpid(), 9)
os.replace = replace
"""
# Runs a command with the store on a file system of 64 kB.
SMALL_DISK = 'mkdir -p "$0" && mount -t tmpfs -o size=64k none "$0" && {} exec "$@"'


def configure(project, **settings):
    config = json.loads(project.read("construct.config.json"))
    project.write("construct.config.json", json.dumps(config | {"checkpoints": settings}))
    project.construct("sync")


def add(store, kind, file, content, age=0):
    file.write_bytes(content)
    checkpoint = Checkpoint(kind, str(file.parent))
    checkpoint.time -= age
    with store.lock():
        Keeper(store, checkpoint, 1 << 30, 60).keep([str(file)])
        store.save(checkpoint)
    upkeep.tidy_if_due(store)
    return checkpoint.id


def test_the_store_stays_in_its_size_and_prompts_never_push_out_a_loss(repo):
    store, chance = Store(str(repo.root), None), random.Random(1)
    store.max_bytes = 1 << 20
    loss = add(store, CALL, repo.root / "lost", b"the only copy")
    for _ in range(80):
        newest = add(store, PROMPT, repo.root / "data", chance.randbytes(50_000))
        assert sum(file.stat().st_size for file in repo.state.rglob("*") if file.is_file()) < store.max_bytes
    assert {loss, newest} <= {one.id for one in store.load_all()}
    assert all(store.contents.read(name) for one in store.load_all() for name in one.digests())


def test_old_checkpoints_are_erased(repo):
    store = Store(str(repo.root), None)
    add(store, CALL, repo.root / "old", b"old", age=15 * 24 * 3600)
    recent = add(store, CALL, repo.root / "recent", b"recent", age=13 * 24 * 3600)
    assert ([one.id for one in store.load_all()], len(os.listdir(store.contents.folder))) == ([recent], 1)


def test_copies_are_private_and_no_search_finds_them(work, main, listed):
    main.send("UserPromptSubmit", prompt="Go")
    assert ".env" in listed()[0]["files"]
    assert work.run("grep", "-rlE", "hunter2|photos", ".git", expect=1).stdout == ""
    files = [file for file in (work.state / "checkpoints").rglob("*") if file.is_file()]
    assert {file.stat().st_mode & 0o077 for file in (work.state, *files)} == {0}


def test_forget_erases_and_names_the_other_copies(work, main, run, listed):
    main.send("UserPromptSubmit", prompt="Go")
    run(main, "rm .env")
    prompt, call = (one["id"] for one in listed())
    assert prompt in work.construct("undo", "--forget", call).stdout
    work.construct("undo", "--forget", prompt)
    assert os.listdir(work.state / "checkpoints/1/contents") == []
    assert "does not exist" in work.construct("undo", call, expect=2).stderr


def test_only_a_person_restores(work, main, run):
    run(main, "rm .env")
    assert {main.propose(f"{how} undo --last").verdict for how in ("construct", f"sh {LAUNCHER}")} == {"deny"}
    refusal = work.construct("undo", "--last", expect=1, env={**os.environ, "CLAUDECODE": "1"})
    assert ("only a person" in refusal.stderr, (work.root / ".env").exists()) == (True, False)


@pytest.mark.parametrize(("typed", "status"), [(b"n\n", 1), (b"y\n", 0)])
def test_on_a_terminal_it_shows_the_files_and_asks(work, main, run, typed, status):
    run(main, "rm .env")
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    done = subprocess.run(["sh", LAUNCHER, "undo", "--last"], cwd=work.root, stdin=theirs, stdout=theirs)
    assert b"restore .env" in os.read(ours, 4096)
    assert (done.returncode, (work.root / ".env").exists()) == (status, not status)


def test_a_damaged_copy_is_reported_and_never_written(work, main, run):
    run(main, "cp check .env")
    [copy] = (work.state / "checkpoints/1/contents").iterdir()
    copy.write_bytes(copy.read_bytes()[:-9])
    assert "its copy is damaged" in work.construct("undo", "--last", expect=1).stderr
    assert work.read(".env") == work.read("check")


def test_a_loss_too_large_to_keep_asks_and_can_be_approved(work, agent, run):
    configure(work, maxMegabytes=1)
    for host in ("claude", "codex"):
        main = agent(host, session=host)
        run(main, f"head -c 2000000 /dev/zero > {host}.bin")
        answer = main.propose(f"rm {host}.bin")
        assert (answer.verdict, "cannot be undone" in answer.text) == (
            "ask" if host == "claude" else "deny",
            True,
        )
    work.construct("approve", re.search(r"construct approve (\w+)", answer.text)[1])
    assert main.propose("rm codex.bin").verdict == "pass"


def test_a_project_that_only_observes_is_not_asked(work, agent):
    work.write(".construct/org/policy/observe.cx", 'adjust all to observe because "We are trying it out."\n')
    configure(work, maxMegabytes=1)
    work.write("big.bin", bytes(2_000_000))
    assert agent().propose("rm big.bin").verdict == "pass"


@pytest.mark.parametrize("fill", ["", '{ cat /dev/zero > "$0/fill" 2>/dev/null; true; } &&'])
def test_on_a_full_disk_a_loss_asks(work, main, run, fill):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("this user cannot make a mount namespace")
    run(main, "head -c 200000 /dev/urandom > own.bin")
    payload = {"hook_event_name": "PreToolUse", "session_id": "one", "permission_mode": "default"}
    payload |= main.call(command="rm own.bin")
    hook = ("sh", LAUNCHER, "hook", "claude", "before")
    small = ("unshare", "-rm", "sh", "-c", SMALL_DISK.format(fill), work.state / "checkpoints")
    answer = json.loads(work.run(*small, *hook, input=json.dumps(payload)).stdout)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask"
    assert "cannot be undone" in answer["permissionDecisionReason"]
    assert main.propose("rm own.bin").verdict == "pass"


def test_an_undo_that_cannot_keep_what_it_overwrites_changes_nothing(work, main, run):
    run(main, "rm -r photos .env")
    work.write(".env", random.Random(1).randbytes(300_000))
    limited = ("sh", "-c", "trap '' XFSZ; ulimit -f 200; exec \"$@\"", "sh", CONSTRUCT, "undo", "--last")
    assert "cannot be kept first" in work.run(*limited, expect=2).stderr
    assert ((work.root / ".env").stat().st_size, (work.root / "photos").exists()) == (300_000, False)


def test_a_hook_that_is_killed_leaves_no_half_checkpoint(work, main, run, picture, listed):
    before = picture(work.root)
    for count in (1, 2, 3):
        process = main.launch(
            "PreToolUse", prelude=KILLED.format(count), **main.call(command="git clean -fdx")
        )
        process.stdin.close()
        assert (process.wait(), listed()) == (-9, [])
    run(main, "git clean -fdx")
    work.construct("undo", "--last")
    assert picture(work.root) == before


def test_an_undo_that_is_killed_is_finished_by_the_next(work, main, run, picture):
    before = picture(work.root)
    run(main, "git reset --hard && git clean -fdx")
    work.write(".env", "later\n")
    after = picture(work.root)
    code = "from construct_evaluator.state.undo import main; main(['--last'])"
    for count in (1, 4, 3):
        work.run(sys.executable, "-c", KILLED.format(count) + code, expect=-9)
    undo = json.loads(work.construct("undo", "--last", "--json").stdout)["undo"]
    assert picture(work.root) == before
    work.construct("undo", undo)
    assert picture(work.root) == after


def test_hooks_side_by_side_each_get_their_checkpoint(work, main, listed):
    for number in range(6):
        work.write(f"notes/{number}", "the same" if number % 2 else str(time.time()))
    main.together([main.launch("PreToolUse", **main.call(command=f"rm notes/{n}")) for n in range(6)])
    before = work.files()
    work.run("rm", "-r", "notes")
    for checkpoint in listed():
        work.construct("undo", checkpoint["id"])
    assert work.files() == before
