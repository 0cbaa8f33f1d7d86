"""Judges a commit that a run's agents made. Run as a module, in their worktree, with `question` on stdin."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.git.commits import changes
from construct_evaluator.git.judging.commits import TRAILER, judge_commits
from construct_evaluator.git.repository import Repository
from construct_evaluator.model.effects import Actor


def without_waivers(message: str) -> str:
    """Only a person may waive a gate, and a commit's message may be an agent's."""
    return "\n".join(line for line in message.split("\n") if TRAILER.lower() not in line.lower())


def question(
    policy: Mapping[str, Any], base: str, commit: str, agent: str | None = None, message: str | None = None
) -> str:
    """`policy` holds the documents `bundle` and `user`.

    Without a `message` the commit is a step on the way, and only its writes are judged.
    """
    return json.dumps({"policy": policy, "base": base, "commit": commit, "agent": agent, "message": message})


def _judge(policy: Mapping[str, Any], base: str, commit: str, agent: str | None, message: str | None) -> int:
    repository, bundle = Repository(os.getcwd()), Bundle(policy["bundle"], policy["user"])
    change = changes.Commit(commit, [base], message)
    change.changes = changes.own_changes(repository, change)
    # The policy has no say beyond its project, so a run may change nothing there.
    paths = [path for one in change.changes for path in (one.old_path, one.path)]
    if outside := next((path for path in paths if not path.startswith(repository.prefix)), None):
        print(f"{outside!r} lies outside the project, which is all that a run may change.")
        return 1
    # Agents wrote all of it, so the gates that are for agents hold as well.
    report = judge_commits(repository, bundle, [change], Actor(agent, "tool"))
    decision = report.judged[0].decision
    decision.findings = [finding for finding in decision.findings if finding.effect.kind == "write"]
    if message is not None:
        seen = {(finding.rule, finding.effect.subject) for finding in decision.findings}
        as_in_ci = judge_commits(repository, bundle, [change], Actor(agent, "ci"), base).judged[0].decision
        decision.findings += [
            one
            for one in as_in_ci.findings
            if one.verdict == "deny" or (one.rule, one.effect.subject) not in seen
        ]
    print(*filter(None, [decision.text(), *dict.fromkeys(report.notes)]), sep="\n")
    return report.exit_status


if __name__ == "__main__":
    sys.exit(_judge(**json.load(sys.stdin)))
