"""A headless host acting as one specialist, in a worktree of the run and under its sealed policy."""

import json
import shutil
import uuid
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from construct_evaluator.git.judging import agents_work
from construct_evaluator.live import seat as hook
from construct_runtime.core.processes import python_module, run
from construct_runtime.core.redaction import scrub
from construct_runtime.subsystems.runs.backends.hook_server import serving_hooks
from construct_runtime.subsystems.runs.backends.hosts import HOSTS, Events, Job
from construct_runtime.subsystems.runs.backends.tasks import Reply
from construct_runtime.subsystems.runs.merging.checkouts import Checkouts
from construct_runtime.subsystems.runs.merging.commands import Limits, check, supervise, tail
from construct_runtime.subsystems.runs.merging.confining import Confinement
from construct_runtime.subsystems.runs.merging.repository import differing, own_folder
from construct_runtime.subsystems.runs.merging.stand_ins import lend_node_packages
from construct_runtime.subsystems.runs.merging.tree import Tree
from construct_runtime.subsystems.runs.merging.workspace import Workspace, all_workspaces
from construct_runtime.subsystems.runs.sealed import Sealed

_NOT_ENFORCED = (
    "did not call the policy's hook, so its work is not passed on. Check that its settings allow hooks."
)


def pick_host(configured: Iterable[str]) -> str | None:
    return next((host for host in configured if host in HOSTS and shutil.which(host)), None)


def execute(
    workspace: Workspace,
    base: str,
    *,
    host: str,
    specialist: str,
    system: str,
    prompt: str,
    policy: Sealed,
    model: str | None = None,
    read_only: bool = False,
    limits: Limits | None = None,
) -> Reply:
    """Do one task from `base`. After any error, the reply's commit is `base` again."""
    reply, limits = Reply(f"executor:{host}", commit=base), limits or Limits()
    program = shutil.which(host) if host in HOSTS else None
    if not program:
        message = f"`{host}` is not on PATH. Install it, or choose one of: {', '.join(HOSTS)}."
        return reply.failed("host-missing", message)
    with workspace.tree(base) as tree:
        seat = _seat(workspace, tree, policy, specialist, read_only)
        main = own_folder(workspace.root).resolve().parents[1]
        confinement = Confinement.of(policy, seat, tree.root)
        if confinement.refusal:
            return reply.failed("cannot-confine", f"{host} was not started: {confinement.refusal}.")
        reply = replace(reply, unconfined=confinement.why_not)
        start = confinement.around([program], specialist, HOSTS[host].state)
        job = Job(seat, tree.top, tree.root, main, system, prompt, model, not confinement.why_not)
        lend_node_packages(Checkouts(tree, tree.environment(credentials=False)), afresh=False)
        workspace.begin_work(tree, base)
        reply = _run_host(reply, tree, job, host, start, limits)
        saved = workspace.save(tree, base, f"{specialist} in run {workspace.run_id}")
        reply = replace(reply, kept=saved.place)
        if reply.error:
            return reply
        if saved.problem:
            return reply.failed("not-mergeable", scrub(saved.problem))
        reply = replace(reply, unmet=_unmet(tree, seat, host, reply.output))
        commit = saved.commit
        changed = differing(workspace.root, base, commit)
        if not changed:
            return reply
        if read_only:
            note = f"A read-only step's writes were not passed on: {', '.join(changed[:20])}"
            return replace(reply, notes=[note])
        # The hook cannot see what a script writes, and can only ask the specialist to undo it.
        question = agents_work.question(policy, base, commit, specialist)
        judged = check(tree, "fence", python_module(agents_work.__name__), Limits(limits.seconds), question)
    if not judged.passed:
        return reply.failed("policy-violated", judged.output)
    return replace(reply, commit=commit, changed=changed, notes=[judged.output] if judged.output else [])


def _seat(workspace: Workspace, tree: Tree, policy: Sealed, specialist: str, read_only: bool) -> Path:
    folder = tree.top.with_suffix(".seat")
    shutil.rmtree(folder, ignore_errors=True)
    seat = {
        "project": str(workspace.root.resolve()),
        "top": str(tree.top),
        "root": str(tree.root),
        "workspaces": str(all_workspaces()),
        "specialist": specialist,
        "read_only": read_only,
        # New for each attempt, so that tests which passed before a crash count for nothing.
        "session": f"{workspace.run_id}.{uuid.uuid4().hex[:8]}",
    }
    hook.write_seat(folder, seat, policy)
    return folder


def _run_host(reply: Reply, tree: Tree, job: Job, name: str, start: list[str], limits: Limits) -> Reply:
    host, started, printed = HOSTS[name], job.seat / hook.STARTED, job.seat / "output"
    try:
        launch = host.launch(job)
    except (ValueError, TypeError, AttributeError) as error:
        return reply.failed("host-failed", f"The settings for {name} are malformed: {error}")
    argv = [*start, *launch.arguments]
    if model := job.model:
        argv.append(f"--model={model if host.qualified_models else model.split('/', 1)[-1]}")

    def unguarded() -> bool:
        """The hook may start while the output is read, so its mark is looked for again afterwards."""
        return not started.exists() and host.at_work in printed.read_bytes() and not started.exists()

    env = tree.environment(credentials=True) | launch.env
    watchful = Limits(limits.seconds, lambda: unguarded() or limits.cancelled())
    hooks = serving_hooks(job.seat, name, tree.root, env) if job.is_confined else nullcontext()
    with hooks, printed.open("w+b") as output, (job.seat / "errors").open("w+b") as errors:
        ending = supervise(tree, argv, env, job.prompt, (output, errors), watchful)
        report, complaints = host.read(_events(output)), tail(errors)[-1000:].strip()
    if ending.stopped == "timeout":
        code, message = "timeout", f"did not finish within {limits.seconds:g} s."
    elif ending.stopped == "cancelled" and not unguarded():
        code, message = "cancelled", "was stopped, because the run was cancelled."
    elif not ending.stopped and (ending.status or report.failure is not None):
        code, message = "host-failed", f"ended with status {ending.status}: {report.failure or complaints}"
    elif not started.exists():
        code, message = "not-enforced", _NOT_ENFORCED
    elif ending.stopped:
        code, message = "host-failed", "printed more than can be kept."
    else:
        return replace(reply, output=report.text.encode(errors="replace").decode(), usage=report.usage)
    return replace(reply, usage=report.usage).failed(code, scrub(f"{name} {message}"))


def _events(output: IO[bytes]) -> Events:
    output.seek(0)
    events = []
    for line in output:
        # A host may print other text too, and a line is cut short when it is stopped.
        with suppress(ValueError):
            if isinstance(event := json.loads(line), dict):
                events.append(event)
    return events


def _unmet(tree: Tree, seat: Path, host: str, text: str) -> str:
    argv = [*python_module(hook.__name__), str(seat), host, hook.HANDOFF]
    done = run(argv, seat, tree.environment(credentials=True), stdin=text)
    return "The handoff could not be checked." if done.status else scrub(done.output.decode())
