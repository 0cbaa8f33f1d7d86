"""`check`: enforces the policy on the index or on a range of commits."""

from __future__ import annotations

import argparse
import os
import sys

from construct_evaluator.bundle.format import FORMAT, BundleError
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.git.commits import changes
from construct_evaluator.git.commits.projects import (
    OR_UPGRADE,
    folders_of,
    paths_of,
    policy_at,
    project_around,
    projects_in,
)
from construct_evaluator.git.judging.commits import Report, judge_commits
from construct_evaluator.git.judging.final_rules import judge_losses
from construct_evaluator.git.repository import Repository, project_root
from construct_evaluator.model.effects import Actor
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.system import jsonio
from construct_evaluator.system.git import GitError, answer
from construct_evaluator.system.layout import CONFIG

_NO_RULES = {"format": FORMAT, "gates": [], "fences": [], "contracts": []}


def main(argv: list[str]) -> int:
    options = parser().parse_args(argv)
    try:
        if options.staged:
            report = _check_staged(options.agent)
        else:
            report = _check_range(options.range, options.agent)
    except (GitError, BundleError) as error:
        repair = f". Run `construct sync`, {OR_UPGRADE}" if isinstance(error, BundleError) else ""
        print(f"construct check: {error}{repair}", file=sys.stderr)
        return 2
    if options.json:
        print(jsonio.dumps(report.as_json()))
    else:
        print(*filter(None, (report.text(), report.observed(), report.summary())), sep="\n\n")
    return report.exit_status


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(
        prog="construct check",
        description="Enforce the policy on a git change.",
        epilog="Exit status: 0 passed, 1 denied, 2 could not be checked.",
    )
    subject = options.add_mutually_exclusive_group(required=True)
    subject.add_argument("--staged", action="store_true", help="judge what is staged for the next commit")
    subject.add_argument("--range", metavar="BASE..HEAD", help="judge each commit, by the policy at BASE")
    options.add_argument("--as", dest="agent", metavar="ID", help="also hold it to this specialist's fences")
    options.add_argument("--json", action="store_true", help="print the result as JSON")
    return options


def _check_staged(agent: str | None) -> Report:
    repository = Repository(project_root())
    if not os.path.exists(f"{repository.root}/{CONFIG}"):
        raise GitError(f"there is no {CONFIG} here or above. Run `construct init`.")
    bundle = load_bundle(repository.root)
    actor = _actor(agent, "commit", bundle)
    return judge_commits(repository, bundle, [changes.staged(repository, None)], actor)


def _check_range(text: str, agent: str | None) -> Report:
    start, dots, end = text.replace("...", "..").partition("..")
    if not (start and dots):
        raise GitError(f"`{text}` is not a range. Write BASE..HEAD, such as origin/main..HEAD.")
    here = Repository(os.getcwd())
    base, head = changes.resolve(here, start), changes.resolve(here, end or "HEAD")
    commits = changes.between(here, base, head)
    around, below = project_around(here, base), _projects_below(here, base, head, commits)
    reports = []
    for prefix in around + below:
        repository, bundle = Repository(f"{here.top}/{prefix}"), policy_at(here, base, prefix)
        # The specialist is of the project that the check runs in.
        actor = _actor(None if around and prefix in below else agent, "ci", bundle)
        reports.append(judge_commits(repository, bundle, commits, actor, base))
        if commits:
            judge_losses(repository, base, head, reports[-1])
    report, *others = reports or [Report(Bundle(_NO_RULES))]
    for other in others:
        report.absorb(other)
    report.notes += [f"the changes under {prefix} were judged by that project's policy" for prefix in below]
    if not reports:
        folder = here.prefix or "the top folder"
        report.notes.append(f"{start} has no policy for {folder}, so nothing was judged")
    elif not commits:
        report.notes.append(f"{end or 'HEAD'} has no commit that {start} lacks, so nothing was judged")
    return report


def _projects_below(here: Repository, base: str, head: str, commits: list[changes.Commit]) -> list[str]:
    """Those in which the commits change a file, or a merge leaves out what the base had."""
    paths = paths_of(commits)
    if any(len(commit.parents) > 1 for commit in commits):
        start = answer(here.top, "merge-base", base, head) or base
        paths.update(answer(here.top, "diff-tree", "-r", "-z", "--name-only", start, head).split("\0")[:-1])
    folders = folders_of(path for path in paths if path.startswith(here.prefix))
    return projects_in(here, base, folders - folders_of([here.prefix]))


def _actor(agent: str | None, layer: str, bundle: Bundle) -> Actor:
    """A misspelt specialist has no fence, and would pass everything."""
    known = [specialist["id"] for specialist in bundle.section("specialists") or ()]
    if agent is not None and not bundle.fences(agent) and bundle.specialist_id(agent) not in known:
        raise GitError(f"the policy has no specialist `{agent}`. It has: {', '.join(known) or 'none'}.")
    return Actor(agent, layer)
