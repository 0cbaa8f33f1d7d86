"""The verified merge, on real repositories."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from construct_runtime.merging.merge import MergeRefused, install, verify
from construct_runtime.merging.workspace import Workspace, starting_point

MANIFEST = "ab" * 32


def work(workspace, start, files):
    with workspace.tree(start) as tree:
        for path, text in files.items():
            file = tree.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_text(text)
        # Forced, as an agent may do it, so that ignored files can be part of a change.
        tree.git("add", "--force", "--all")
        commit = tree.capture(start, "Step")
    workspace.hold(commit)
    return commit


@pytest.fixture
def attest(workspace, base, sealed):
    def attest(files=None, commands=(), head=None, message="Count to two", workspace=workspace):
        head = head or work(workspace, base, files or {"src/app.py": "two = 2\n"})
        options = {"manifest": MANIFEST, "policy": sealed, "commands": commands, "message": message}
        return verify(workspace, branch="main", head=head, **options)

    return attest


def merge(workspace, attestation):
    return install(workspace, attestation, manifest=MANIFEST, commit=attestation["commit"])


def state(project):
    return [
        project.files(),
        *(project.git(*words).stdout for words in (["rev-parse", "main"], ["ls-files", "-s"])),
    ]


def refused(project, workspace, attestation, **subject):
    """The refusal's code, once it is certain that nothing moved."""
    before = state(project)
    with pytest.raises(MergeRefused) as refusal:
        install(workspace, attestation, **{"manifest": MANIFEST, "commit": attestation["commit"], **subject})
    assert state(project) == before
    return refusal.value.code


def test_exactly_the_checked_commit_is_installed_once(project, workspace, attest, base):
    project.write("src/theirs.py", "x = 1\n")
    project.commit()
    attestation = attest(commands=["grep -q two src/app.py && test -f src/theirs.py", "git rev-parse HEAD"])
    commit = attestation["commit"]

    assert [check["name"] for check in attestation["checks"]][:2] == ["gates", "construct check"]
    assert attestation["checks"][-1]["output"] == commit
    assert attest(head=attestation["head"])["commit"] == commit
    with ThreadPoolExecutor() as pool:
        receipts = list(pool.map(lambda _: merge(workspace, attestation), range(3)))

    assert sorted(receipt["already"] for receipt in receipts) == [False, True, True]
    assert starting_point(project.root) == ("main", commit)
    assert (project.read("src/app.py"), project.git("status", "--porcelain").stdout) == ("two = 2\n", "")
    assert MANIFEST in project.git("log", "-1").stdout
    project.commit("Later")
    assert merge(workspace, attestation)["already"]


def test_uncommitted_work_elsewhere_stays_as_it_is(project, workspace, attest):
    project.write("notes.txt", "staged\n")
    project.git("add", "notes.txt")
    project.write("notes.txt", "edited\n")
    project.write("src/draft.py", "draft\n")

    merge(workspace, attest(commands=["test ! -e src/draft.py"]))

    assert project.git("status", "--porcelain").stdout == "MM notes.txt\n?? src/draft.py\n"
    assert (project.read("notes.txt"), project.git("show", ":notes.txt").stdout) == ("edited\n", "staged\n")


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        ("src/app.py", "echo mine > src/app.py"),
        ("src/app.py", "echo mine > src/app.py; git add src"),
        ("src/app.py", "git update-index --assume-unchanged src/app.py; echo mine > src/app.py"),
        ("src/app.py", "mv src/app.py src/moved.py"),
        ("src/new.py", "echo mine > src/new.py"),
        ("keys.local", "echo mine > keys.local"),
        ("keys.local/a", "echo mine > keys.local"),
        ("keys", "mkdir keys; echo mine > keys/a.local"),
        ("src/app.py", "git rev-parse HEAD > .git/MERGE_HEAD"),
        ("src/app.py", "GIT_SEQUENCE_EDITOR='sed -i.old s/pick/edit/' git rebase -qi --root"),
    ],
)
def test_uncommitted_work_in_the_way_stops_the_merge(project, workspace, attest, theirs, mine):
    attestation = attest({theirs: "theirs\n"})
    project.run("sh", "-c", mine)

    assert refused(project, workspace, attestation) == "checkout-busy"


@pytest.mark.parametrize("lock", ["index.lock", "refs/heads/main.lock"])
def test_a_merge_waits_out_another_git(project, workspace, attest, lock):
    attestation = attest()
    held = project.write(f".git/{lock}", "")
    assert refused(project, workspace, attestation) == "checkout-busy"

    held.unlink()
    assert not merge(workspace, attestation)["already"]


def test_a_swap_that_lost_power_half_way_is_finished(project, workspace, attest, base):
    attestation = attest({"src/app.py": "two = 2\n", "src/new.py": "new\n", "notes.txt": None})
    project.git("update-index", "--refresh")
    project.git("read-tree", "-m", "-u", base, attestation["commit"])

    merge(workspace, attestation)

    assert (starting_point(project.root)[1], project.git("status", "-s").stdout) == (
        attestation["commit"],
        "",
    )


def test_the_branch_is_updated_wherever_it_is_checked_out(project, workspace, attest, tmp_path):
    attestation = attest()
    project.git("switch", "-qc", "other")
    project.git("worktree", "add", "-q", tmp_path / "linked", "main")

    merge(workspace, attestation)

    assert (project.read("src/app.py"), project.read("../linked/src/app.py")) == ("one = 1\n", "two = 2\n")
    assert project.git("status", "-s").stdout == project.git("status", "-s", cwd="../linked").stdout == ""


@pytest.mark.parametrize(
    "move", [["commit", "--allow-empty", "-qm", "On"], ["reset", "-q", "--soft", "HEAD~"]]
)
def test_a_moved_base_moves_nothing(project, workspace, attest, move):
    project.commit()
    attestation = attest()
    project.git(*move)

    assert refused(project, workspace, attestation) == "base-moved"


def test_a_failed_check_or_a_forged_result_moves_nothing(project, workspace, attest):
    failed, passed = attest(commands=["echo Broken; exit 3", "true"]), attest({"src/other.py": "x\n"})
    assert (failed["checks"][-1]["status"], failed["checks"][-1]["output"]) == (3, "Broken")

    assert refused(project, workspace, failed) == "checks-failed"
    assert refused(project, workspace, {**failed, "passed": True}) == "forged"
    assert refused(project, workspace, {**passed, "commit": failed["commit"]}) == "forged"
    assert refused(project, workspace, {**passed, "signature": None}) == "forged"
    assert refused(project, workspace, passed, commit=failed["commit"]) == "forged"
    assert refused(project, workspace, passed, manifest="cd" * 32) == "forged"
    assert refused(project, Workspace(project.root, "run-2"), passed) == "forged"


@pytest.mark.parametrize(
    ("path", "gate"),
    [("vendor/x.c", "vendored-code"), (".construct/generated/bundle.json", "construct-files")],
)
def test_a_gate_holds_and_the_message_cannot_waive_it(attest, path, gate):
    attestation = attest({path: "{}"}, message=f"Change\n\nconstruct-allow: {gate} I say so")

    assert not attestation["passed"]
    assert gate in attestation["checks"][-1]["output"]


def test_a_gate_added_to_the_branch_meanwhile_holds_too(project, attest):
    project.write(
        ".construct/org/policy/more.cx", 'gate frozen {\n  on write "src/**"\n  deny "Frozen."\n}\n'
    )
    project.construct("sync")
    project.commit()

    assert [check["passed"] for check in attest()["checks"]] == [True, False]


def test_nothing_outside_the_commit_sways_a_check(workspace, attest, base):
    head = work(
        workspace, base, {"src/app.py": "two = 2\n", "construct_evaluator.py": "raise SystemExit(1)\n"}
    )
    with workspace.tree(head) as tree:
        (tree.root / "planted.local").write_text("")

    commands = ["test ! -e planted.local", "echo fixed > src/app.py", "grep -q two src/app.py"]
    assert attest(head=head, commands=commands)["passed"]


def test_what_a_repair_took_out_is_not_in_the_history(project, workspace, attest, base):
    first = work(workspace, base, {"vendor/x.c": "x\n", "src/app.py": "two = 2\n"})
    merge(workspace, attest(head=work(workspace, first, {"vendor/x.c": None})))

    assert project.git("log", "--full-history", "--", "vendor").stdout == ""


def test_work_that_cannot_be_merged_is_refused(project, workspace, attest, base):
    def code(head):
        with pytest.raises(MergeRefused) as refusal:
            attest(head=head)
        return refusal.value.code

    assert code(base) == "nothing-to-merge"
    project.write("src/app.py", "mine = 1\n")
    project.commit()
    assert code(work(workspace, base, {"src/app.py": "two = 2\n"})) == "conflict"
    head = work(workspace, starting_point(project.root)[1], {"src/new.py": "new\n"})
    project.git("update-ref", "refs/heads/main", base)
    assert code(head) == "conflict"
    project.git("branch", "-m", "trunk")
    assert code(head) == "no-branch"


def test_a_project_below_the_top_of_its_repository(repo, template, attest, home):
    shutil.copytree(template, repo.root / "apps/web", ignore=shutil.ignore_patterns(".git"))
    repo.commit()
    (home / ".gitconfig").write_text("[user]\n\tuseConfigOnly = true\n")
    workspace = Workspace(repo.root / "apps/web", "run-1")
    start = starting_point(workspace.root)[1]

    assert not attest(head=work(workspace, start, {"vendor/x.c": "x"}), workspace=workspace)["passed"]
    beyond = attest(head=work(workspace, start, {"../api/x.py": "x"}), workspace=workspace)
    assert (beyond["passed"], "outside the project" in beyond["checks"][0]["output"]) == (False, True)
    head = work(workspace, start, {"src/app.py": "two = 2\n"})
    merge(workspace, attest(head=head, commands=["test -f notes.txt"], workspace=workspace))

    assert (repo.read("apps/web/src/app.py"), repo.git("status", "-s").stdout) == ("two = 2\n", "")
