"""Judges a push: each branch that it moves, and each commit that it would give the remote.

Git runs no commit hook for a rebase, a cherry-pick or `--no-verify`, and a secret cannot be called back from
a remote. A commit that a hook would have let through passes without a word.
"""

from __future__ import annotations

from construct_evaluator.bundle.format import BUNDLE_PATH
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.decide import decide
from construct_evaluator.git.commits import changes
from construct_evaluator.git.commits.projects import holding, policy_at
from construct_evaluator.git.judging.commits import Judged, Report, judge_commits, reasoned_waivers
from construct_evaluator.git.repository import Repository
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.state.disk import LiveWorld
from construct_evaluator.state.session.handover import handed_over, use_up
from construct_evaluator.system.git import GitError, answer, git

_ACTOR = Actor(None, "commit")
_AMEND = "nothing was pushed. A later commit does not mend an earlier one: amend or rebase each commit named."
_PUBLISHED = (
    "another remote already has a commit named here, so a trailer on the last commit pushed counts too."
)


def judge_push(repository: Repository, bundle: Bundle, remote: str, updates: str) -> Report:
    """`updates` is what git gives a pre-push hook. The trailers that count are those of the commit pushed."""
    world = LiveWorld(repository.root, bundle)
    report = Report(bundle)
    for line in updates.splitlines():
        _, new, ref, old = line.rsplit(" ", 3)
        deleted, created = not new.strip("0"), not old.strip("0")
        forced = not (deleted or created) and answer(repository.top, "merge-base", old, new) != old
        branch = ref.removeprefix("refs/heads/")
        push = Effect(
            "push",
            {"branch": branch, "remote": remote, "forced": forced, "deleted": deleted, "revision": new},
        )
        world.given = handed_over(repository.root, "push", branch)
        use_up(repository.root, "push", branch)
        judged = Judged("", "", 0)
        judged.decision = decide(bundle, [push], world, _ACTOR)
        if judged.decision.findings and not deleted:
            judged.message = answer(repository.top, "rev-list", "-1", "--format=%B", new).partition("\n")[2]
            judged.decision = decide(bundle, [push], world, _ACTOR, reasoned_waivers(judged.message))
        report.judged.append(judged)
    _judge_new_commits(repository, remote, updates, report)
    return report


def _judge_new_commits(repository: Repository, remote: str, updates: str, report: Report) -> None:
    pairs = [line.rsplit(" ", 3)[1::2] for line in updates.splitlines()]
    tips = [new for new, _ in pairs if new.strip("0")]
    revisions = [*tips, *(f"^{old}" for _, old in pairs if old.strip("0"))]
    lacking = _with_policy(repository, _listed(repository, revisions, f"--remotes={remote}")) if tips else []
    if not lacking:
        return
    commits = {commit.id: commit for commit in changes.read(repository, lacking)}
    found = judge_commits(repository, report.bundle, list(commits.values()), _ACTOR).judged
    denied = [judged for judged in found if judged.decision.verdict == "deny"]
    unpublished = set(_listed(repository, revisions, "--remotes")) if denied else set()
    for judged in denied:
        commit, findings = commits[judged.id], _denials(judged)
        # What another remote has cannot be amended, and CI lets in the commit that adopts Construct.
        if judged.id not in unpublished or _adopts_policy(repository, commit):
            findings = [finding for finding in findings if finding.facts.get("secrets")]
        findings = findings and _denied_then_too(repository, commit, findings)
        if findings and judged.id not in unpublished:
            _waive(findings, answer(repository.top, "rev-list", "--no-walk", "--format=%B", *tips))
        if findings:
            judged.decision.findings = findings
            report.judged.append(judged)
        note = _AMEND if judged.id in unpublished else _PUBLISHED
        if findings and judged.decision.verdict == "deny" and note not in report.notes:
            report.notes.append(note)


def _listed(repository: Repository, revisions: list[str], without: str) -> list[str]:
    """Oldest first. The remote's old commit is missing here if someone else pushed it."""
    options = ("--ignore-missing", "--reverse", "--topo-order", "--stdin", "--not", without)
    listed = git(repository.top, "rev-list", *options, stdin="\n".join(revisions).encode() + b"\n")
    return listed.decode().split()


def _with_policy(repository: Repository, commits: list[str]) -> list[str]:
    """Leaves out the history from before Construct, unless the project keeps its bundle out of git."""
    path = repository.prefix + BUNDLE_PATH
    held = holding(repository.top, [f"{commit}:{path}" for commit in ("HEAD", *commits)])
    return [commit for commit, has in zip(commits, held[1:]) if has or not any(held)]


def _adopts_policy(repository: Repository, commit: changes.Commit) -> bool:
    path = repository.prefix + BUNDLE_PATH
    return any((change.path, change.status) == (path, "A") for change in commit.changes)


def _denials(judged: Judged) -> list[Finding]:
    """Only the sure ones. A commit's branch is unknown by now, which must not refuse what a hook passed."""
    return [
        finding
        for finding in judged.decision.findings
        if finding.verdict == "deny" and not any(line.startswith("cannot tell") for line in finding.details)
    ]


def _denied_then_too(
    repository: Repository, commit: changes.Commit, findings: list[Finding]
) -> list[Finding]:
    """Those that the commit's own policy shares. A gate does not reach back before it was written."""
    try:
        bundle = policy_at(repository, commit.id, repository.prefix)
    except GitError:
        return findings
    [then] = judge_commits(repository, bundle, [commit], _ACTOR).judged
    shared = {(finding.rule, finding.action) for finding in _denials(then)}
    return [
        finding
        for finding in findings
        # No commit holds the rules of the user's own tier.
        if (finding.rule, finding.action) in shared or finding.source.startswith("~/")
    ]


def _waive(findings: list[Finding], messages: str) -> None:
    waived = reasoned_waivers(messages)
    for finding in findings:
        if finding.rule in waived and not finding.final:
            finding.waiver, finding.withheld, finding.verdict = waived[finding.rule], "deny", "pass"
