"""`git-hook PROJECT NAME ARGS...`: what the installed git hooks run, from the top of the work tree."""

from __future__ import annotations

import os
import sys

from construct_evaluator.bundle.format import BUNDLE_PATH, BundleError
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.git.commits import changes
from construct_evaluator.git.commits.projects import folders_of, paths_of, policy_at, projects_in
from construct_evaluator.git.hooks_off import hooks_off
from construct_evaluator.git.install import listed_projects, problem
from construct_evaluator.git.judging.commits import (
    REASON_PLACEHOLDER,
    TRAILER,
    Report,
    judge_commits,
    reasoned_waivers,
)
from construct_evaluator.git.repository import Repository
from construct_evaluator.model.effects import Actor
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.state.session.handover import use_up
from construct_evaluator.system.git import GitError, git
from construct_evaluator.system.layout import LAUNCHER
from construct_evaluator.system.processes import ProcessError, run

_SCISSORS = " ------------------------ >8 ------------------------"
_MAX_ANCESTORS = 12
_POLICY = ".construct/org/policy/"


def main(argv: list[str]) -> int:
    if argv[1:] == ["pre-commit"]:
        return _check_for_pre_commit(argv[0])
    if len(argv) < 3:
        print("usage: git-hook PROJECT {commit-msg FILE | pre-push REMOTE | pre-commit}", file=sys.stderr)
        return 2
    project, name, argument = argv[:3]
    try:
        repository = Repository(project)
        if name == "pre-push":
            from construct_evaluator.git.judging.pushes import judge_push

            updates = os.fsdecode(sys.stdin.buffer.read())
            report = judge_push(repository, load_bundle(repository.root), argument, updates)
        else:
            message = _message_in(argument)
            report = _judge_commit(repository, message)
            use_up(repository.root, "commit", message)
    except (GitError, BundleError) as error:
        repair = ". Run `construct sync`." if isinstance(error, BundleError) else ""
        print(f"construct: this change could not be checked: {error}{repair}", file=sys.stderr)
        return 2
    _record(repository, report, name)
    report.notes += hooks_off(repository, report.bundle)
    if text := report.text():
        print(text, file=sys.stderr)
    return report.exit_status


def _check_for_pre_commit(project: str) -> int:
    """As a hook of the pre-commit tool, which runs it in a commit, by hand or in CI."""
    from construct_evaluator.git import check

    root = os.path.realpath(project)
    # Git sets this variable for its hooks.
    is_in_a_commit = "GIT_INDEX_FILE" in os.environ
    # There is no message yet, and so no trailer. Construct's own hook will see both.
    if is_in_a_commit and not problem(root):
        return 0
    os.chdir(root)
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return check.main(["--range", f"{start}..{end}"])
    status = check.main(["--staged"])
    if status == 1 and is_in_a_commit:
        print(f"A trailer counts once you have run this in the project's folder: sh {LAUNCHER} setup")
    return status


def _judge_commit(repository: Repository, message: str) -> Report:
    bundle = load_bundle(repository.root)
    commit = changes.staged(repository, message)
    report = _judge_in_each_project(repository, bundle, commit)
    # With `--amend`, judge the whole commit: the staged change may undo or complete a part of it.
    if report.exit_status and _is_amending():
        return _judge_in_each_project(repository, bundle, changes.staged(repository, message, amending=True))
    # A merge is compared with each parent, since taking one side's bundle loses the other side's gates.
    sides = changes.against_each_parent(repository, commit) if commit.parents[1:] else [commit.changes]
    if any(_leaves_bundle_behind(side, repository.prefix) for side in sides):
        report.notes.append(
            "this commit changes the policy's sources but not its bundle. "
            "A change is in force only once you run `construct sync` and commit the result."
        )
    if commit.parents and any(change.path == repository.prefix + BUNDLE_PATH for change in commit.changes):
        report.notes += _trailers_for_lost_rules(repository, commit)
    return report


def _judge_in_each_project(repository: Repository, bundle: Bundle, commit: changes.Commit) -> Report:
    """The hooks run once for each listed project. The first run also serves those that a teammate added."""
    actor = Actor(None, "commit")
    report = judge_commits(repository, bundle, [commit], actor)
    listed = [f"{project}/"[2:] for project in listed_projects(repository.checkout.common_dir)]
    if commit.parents and _still_there(repository, listed)[:1] == [repository.prefix]:
        parent = commit.parents[0]
        others = projects_in(repository, parent, folders_of(paths_of([commit])).difference(listed))
        for prefix in _still_there(repository, others):
            try:
                theirs = policy_at(repository, parent, prefix)
            except GitError:
                report.notes.append(f"the policy of ./{prefix} cannot be read. Run `construct sync` there.")
            else:
                project = Repository(f"{repository.top}/{prefix}")
                report.absorb(judge_commits(project, theirs, [commit], actor))
    return report


def _still_there(repository: Repository, prefixes: list[str]) -> list[str]:
    return [prefix for prefix in prefixes if os.path.exists(f"{repository.top}/{prefix}{BUNDLE_PATH}")]


def _trailers_for_lost_rules(repository: Repository, commit: changes.Commit) -> list[str]:
    """Only a note: the rule may be one that this branch added, or the next commit may bring it back."""
    from construct_evaluator.git.judging.final_rules import losses

    lost = losses(repository, commit.parents[0], "").values()
    waived = reasoned_waivers(commit.message or "")
    return [
        f"{finding.message} `construct check --range` denies that, unless a person ends a commit's message "
        f"with `{TRAILER}: {finding.rule} {REASON_PLACEHOLDER}`"
        for finding in lost
        if finding.rule not in waived
    ]


def _leaves_bundle_behind(changed: list[changes.Change], prefix: str) -> bool:
    paths = [change.path for change in changed]
    return prefix + BUNDLE_PATH not in paths and any(path.startswith(prefix + _POLICY) for path in paths)


def _message_in(path: str) -> str:
    """The message as git will store it: without the editor's comments and the diff that `-v` shows."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = file.read()
    if _SCISSORS in text:
        text = text.partition(_SCISSORS)[0].rpartition("\n")[0]
    # Git sets GIT_EDITOR to `:` when it opens no editor. Lines that start with `#` then stay.
    if os.environ.get("GIT_EDITOR") != ":":
        text = git(os.getcwd(), "stripspace", "--strip-comments", stdin=text.encode()).decode()
    return text.strip()


def _is_amending() -> bool:
    """Git tells no hook, so this reads the command line of the git that started it."""
    process = str(os.getppid())
    for _ in range(_MAX_ANCESTORS):
        try:
            printed = run(["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", process]).output
            process, program, *words = os.fsdecode(printed).split()
        except (ProcessError, ValueError):
            break
        if os.path.basename(program) == "git":
            return "--amend" in words
    return False


def _record(repository: Repository, report: Report, name: str) -> None:
    """Every objection and waiver goes in the audit log. The verdict stands if it cannot."""
    for decision in (judged.decision for judged in report.judged if judged.decision.findings):
        from construct_evaluator.model.events import BEFORE, Event
        from construct_evaluator.state.audit.entries import entry
        from construct_evaluator.state.audit.log import AuditLog
        from construct_evaluator.state.disk import LiveWorld

        effects = list({id(finding.effect): finding.effect for finding in decision.findings}.values())
        event = Event("git", BEFORE, "", repository.root, effects, tool=name)
        try:
            world = LiveWorld(repository.root, report.bundle)
            AuditLog(repository.root).append(entry(event, world, decision))
        except OSError as error:
            report.notes.append(f"the audit log cannot be written: {error}")
