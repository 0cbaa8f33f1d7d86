"""`check`: enforces the policy on the index or on a range of commits."""

from __future__ import annotations

import argparse
import os
import sys

from construct_evaluator import jsonio
from construct_evaluator.bundle import BUNDLE_PATH, FORMAT, Bundle, BundleError, load_bundle
from construct_evaluator.effects import Actor
from construct_evaluator.git import changes
from construct_evaluator.git.judge import judge_commits
from construct_evaluator.git.report import Report
from construct_evaluator.git.repository import CONFIG, GitError, Repository, answer, git, project_root

_NO_RULES = {"format": FORMAT, "gates": [], "fences": [], "contracts": []}
_OR_UPGRADE = "or upgrade construct-policy if a newer release wrote it."


def main(argv: list[str]) -> int:
    options = parser().parse_args(argv)
    try:
        if options.staged:
            report = _check_staged(options.agent)
        else:
            report = _check_range(options.range, options.agent)
    except (GitError, BundleError) as error:
        repair = f". Run `construct sync`, {_OR_UPGRADE}" if isinstance(error, BundleError) else ""
        print(f"construct check: {error}{repair}", file=sys.stderr)
        return 2
    if options.json:
        print(jsonio.dumps(report.as_json()))
    else:
        print(*filter(None, (report.text(), report.summary())), sep="\n\n")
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
    found = _policy_at(here, base)
    if found is None:
        report = Report(Bundle(_NO_RULES))
        report.notes.append(
            f"{start} has no policy for {here.prefix or 'the top folder'}, so nothing was judged"
        )
        return report
    repository, bundle = found
    return judge_commits(
        repository, bundle, changes.between(repository, base, head), _actor(agent, "ci", bundle)
    )


def _policy_at(here: Repository, base: str) -> tuple[Repository, Bundle] | None:
    """The nearest project as of `base`. The work tree has no say: the change may have moved or removed it."""
    folders = here.prefix.split("/")[:-1]
    for depth in range(len(folders), -1, -1):
        prefix = "".join(folder + "/" for folder in folders[:depth])
        if any(
            answer(here.top, "cat-file", "-t", f"{base}:{prefix}{name}") for name in (BUNDLE_PATH, CONFIG)
        ):
            try:
                stored = git(here.top, "cat-file", "blob", f"{base}:{prefix}{BUNDLE_PATH}")
                return Repository(f"{here.top}/{prefix}"), Bundle(jsonio.loads(stored.decode("utf-8-sig")))
            except (GitError, BundleError, ValueError) as error:
                raise GitError(
                    f"the policy at {base[:12]} cannot be read ({error}). "
                    "Run `construct sync` on the base branch and commit .construct/generated, " + _OR_UPGRADE
                ) from None
    return None


def _actor(agent: str | None, layer: str, bundle: Bundle) -> Actor:
    """A misspelt specialist has no fence, and would pass everything."""
    known = [specialist["id"] for specialist in bundle.section("specialists") or ()]
    if agent is not None and not bundle.fences(agent) and bundle.specialist_id(agent) not in known:
        raise GitError(f"the policy has no specialist `{agent}`. It has: {', '.join(known) or 'none'}.")
    return Actor(agent, layer)
