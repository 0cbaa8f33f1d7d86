"""The verified merge: prepare a commit, check that commit, and install exactly that commit."""

import hmac
import json
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from construct_evaluator.git.judging import agents_work
from construct_runtime.core.git import GitError, attempt, git
from construct_runtime.core.processes import inherited, python_module, run
from construct_runtime.core.redaction import scrub
from construct_runtime.core.storage import kept_secret
from construct_runtime.subsystems.runs.merging import swap
from construct_runtime.subsystems.runs.merging.commands import Check, Limits, check, check_command
from construct_runtime.subsystems.runs.merging.repository import make_commit, own_folder, tip
from construct_runtime.subsystems.runs.merging.swap import MergeRefused
from construct_runtime.subsystems.runs.merging.workspace import Workspace
from construct_runtime.subsystems.runs.sealed import Sealed

_ATTESTATION_VERSION = 1


def verify(
    workspace: Workspace,
    *,
    branch: str,
    start: str,
    head: str,
    manifest: str,
    policy: Sealed,
    commands: Sequence[str],
    message: str,
    limits: Limits,
) -> dict[str, Any]:
    """Merge the work from `start` to `head` into the branch's tip, moving nothing, and attest the checks."""
    base = tip(workspace.root, branch)
    if not base:
        raise MergeRefused("no-branch", f"Branch `{branch}` no longer exists.")
    message = agents_work.without_waivers(scrub(message))
    commit = _prepare(workspace, start, base, head, manifest, message)
    question = agents_work.question(policy, base, commit, message=message)
    as_in_ci = [*python_module("construct_evaluator"), "check", f"--range={base}..{commit}"]
    checks: list[Check] = []
    # Fresh, so that no ignored file that an earlier step left can sway a check.
    with workspace.tree(commit, fresh=True) as tree:
        steps = [
            partial(check, tree, "gates", python_module(agents_work.__name__), stdin=question),
            partial(check, tree, "construct check", as_in_ci),
            *(partial(check_command, tree, command, policy=policy) for command in commands),
        ]
        for step in steps:
            # One command may build for the next, but not change the files that are attested.
            tree.git("checkout", "--quiet", "--force", "--detach", commit)
            checks.append(step(limits))
            if not checks[-1].passed:
                break
    subject = {"runId": workspace.run_id, "manifest": manifest, "branch": branch, "base": base, "head": head}
    result = {"commit": commit, "passed": checks[-1].passed, "checks": [asdict(one) for one in checks]}
    attestation = {"version": _ATTESTATION_VERSION, **subject, **result}
    return {**attestation, "signature": _signature(workspace.root, attestation)}


def install(
    workspace: Workspace, attestation: Mapping[str, Any], *, manifest: str, commit: str
) -> dict[str, Any]:
    """Move the branch to `commit`, the one that was approved. A second call finds it there."""
    expected = {"runId": workspace.run_id, "manifest": manifest, "commit": commit}
    claimed = str(attestation.get("signature")).encode(errors="replace")
    if not hmac.compare_digest(claimed, _signature(workspace.root, attestation).encode()):
        raise MergeRefused("forged", "The attestation was not made by the checks of this repository.")
    if wrong := [name for name, value in expected.items() if attestation[name] != value]:
        raise MergeRefused("forged", f"The attestation is for another {wrong[0].removesuffix('Id')}.")
    if not attestation["passed"]:
        raise MergeRefused("checks-failed", f"`{attestation['checks'][-1]['name']}` did not pass.")
    argv = [*python_module(swap.__name__), attestation["branch"], attestation["base"], commit]
    done = run(argv, workspace.root, inherited())
    if done.status:
        raise GitError(f"the merge was interrupted: {os.fsdecode(done.errors).strip()[-500:]}")
    outcome = json.loads(done.output)
    if "code" in outcome:
        raise MergeRefused(outcome["code"], outcome["message"])
    return {"branch": attestation["branch"], "commit": commit, "already": not outcome["moved"]}


def _prepare(workspace: Workspace, start: str, base: str, head: str, manifest: str, message: str) -> str:
    """The steps become one commit: what a repair took out again, such as a secret, is not in the history."""
    root = workspace.root
    # A merge would bring back any commit that the user has dropped from the branch since the run began.
    if attempt(root, "merge-base", "--is-ancestor", start, base).status:
        raise MergeRefused("conflict", "The branch no longer holds the commit that the run started from.")
    fork = git(root, "merge-base", base, head)
    merged = attempt(root, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, head)
    content, *conflicted = os.fsdecode(merged.output).rstrip("\0").split("\0")
    if merged.status == 1 and content:
        raise MergeRefused("conflict", f"The work conflicts with the branch in: {', '.join(conflicted)}.")
    if merged.status:
        raise GitError(f"a merge needs git 2.38 or later: {os.fsdecode(merged.errors).strip()}")
    if content == git(root, "rev-parse", f"{base}^{{tree}}"):
        raise MergeRefused("nothing-to-merge", "The run changed nothing that the branch lacks.")
    # Dated as the newer parent, so that a repeat after a crash gives the same commit.
    times = git(root, "rev-list", "--no-walk", "--timestamp", base, head).split()[::2]
    date = f"@{max(map(int, times))} +0000"
    work = make_commit(root, f"{head}^{{tree}}", [fork], message, date)
    proof = (
        f"Merge run {workspace.run_id}\n\nConstruct-Run: {workspace.run_id}\nConstruct-Manifest: {manifest}"
    )
    commit = make_commit(root, content, [base, work], proof, date)
    workspace.hold(commit)
    return commit


def _signature(root: Path, attestation: Mapping[str, Any]) -> str:
    """Made with a key that stays inside the repository's git folder."""
    body = {name: value for name, value in attestation.items() if name != "signature"}
    key = kept_secret(own_folder(root) / "attestation.key", lambda: secrets.token_bytes(32))
    return hmac.new(key, json.dumps(body, sort_keys=True).encode(), "sha256").hexdigest()
