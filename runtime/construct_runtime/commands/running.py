"""What the commands about runs share: following a run, and showing it."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from construct_compiler.project import Project
from construct_runtime.commands.verbs import Renderer, row, show
from construct_runtime.embedded.envelope import Verb, answer
from construct_runtime.policy import Document, LivePolicy

if TYPE_CHECKING:
    from construct_runtime.runs.service import Runs

json_option = click.option("--json", "as_json", is_flag=True, help="Print the envelope as JSON.")
detach_option = click.option("--detach", is_flag=True, help="Leave the work to `construct worker`.")
_NEXT = {
    "awaiting-approval": "construct approvals approve {approvalId}   (or `reject`)",
    "awaiting-advice": "construct approvals answer {approvalId} TEXT",
    "awaiting-checkout": "construct orchestrate resume {runId}",
}


@contextmanager
def opened(project: Project, detach: bool = False) -> Iterator["Runs"]:
    """A signal stops the hosts and commands that are running, and leaves their runs to be carried on."""
    from construct_runtime.runs.service import Runs

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Runs(project, detach) as runs:
            yield runs
    except KeyboardInterrupt:
        click.echo("Stopped. `construct orchestrate list` shows what `resume` can carry on.", err=True)
        leave(130)


def leave(status: int) -> None:
    """Python would wait for a thread that is still inside a call to a provider."""
    sys.stdout.flush()
    os._exit(status)


def respond(
    act: Callable[["Runs"], Document],
    as_json: bool,
    render: Renderer,
    detach: bool = False,
    judge: bool = False,
) -> None:
    """With `judge`, a run that ended badly makes the exit status 1."""
    present(lambda policy: _locally(policy, act, detach), as_json, render, judge)


def _locally(policy: LivePolicy, act: Callable[["Runs"], Document], detach: bool) -> Document:
    with opened(policy.needed_project(), detach) as runs:
        return act(runs)


def present(make: Callable[[LivePolicy], Document], as_json: bool, render: Renderer, judge: bool) -> None:
    response = answer(Verb("", "", (), lambda policy, request, warnings: make(policy)), None, "cli")
    data = response["data"]
    if data.get("status") == "error":
        return show(response, as_json, render)
    if as_json:
        click.echo(json.dumps(response, indent=2))
    else:
        # A failed run is still shown in full, so its error is not the envelope's.
        show({**response, "data": {"shown": data}}, False, lambda wrapped: render(wrapped["shown"]))
    sys.exit(1 if judge and (data["error"] or data["status"] in ("cancelled", "interrupted")) else 0)


def followed(runs: Any, run: Document) -> Document:
    """Waits while this process, or a service, carries the run out. A person sees each task as it goes."""
    run_id = run["runId"]
    if not sys.stderr.isatty():
        return dict(runs.wait(run_id))
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    with console.status(run_id) as spinner:
        for event in filter(None, runs.events(run_id)):
            for task in event.get("tasks", [event["task"]] if "task" in event else []):
                if task["status"] == "running":
                    spinner.update(Text(f"{run_id}  {task['id']}  {task['role'] or ''}"))
                elif task["status"] != "queued":
                    console.print(Text(f"{task['id']}: {task['status']}", "dim"))
    return dict(runs.status(run_id))


def carried_out(runs: "Runs", run: Document) -> Document:
    return followed(runs, run) if runs.is_carried_here(run["runId"]) else run


def run_lines(run: Document) -> Iterator[str]:
    yield row("Run", run["runId"])
    yield row(
        "Status",
        run["status"] + (", cancelling" if run["cancelRequested"] and run["status"] == "running" else ""),
    )
    yield row("Flow", f"{run['flow']}, on the {run['workerBackend']} backend")
    yield row("Manifest", run["manifest"][:12])
    yield ""
    width = max((len(task["id"]) for task in run["tasks"]), default=0)
    for task in run["tasks"]:
        note = task.get("reason") or (task["error"] or {}).get("code") or ""
        who = task["role"] or task["kind"]
        yield f"  {task['id']:<{width}}  {task['status']:<17}  {who:<18}  {note}".rstrip()
    yield ""
    yield from _outcome_lines(run)


def _outcome_lines(run: Document) -> Iterator[str]:
    if run["status"] == "prepared":
        yield run["semantics"] if run["tasks"] else "No specialist is planned, so nothing was done."
    if usage := run["usage"]:
        missing = f"; {usage['unreported']} task(s) reported none" if usage["unreported"] else ""
        yield row(
            "Tokens", f"{usage.get('inputTokens', 0):,} in, {usage.get('outputTokens', 0):,} out{missing}"
        )
    if run["merge"]:
        yield row("Merged", f"{run['merge']['commit']} into {run['merge']['branch']}")
    if run["keptBranch"]:
        yield row("Not merged", f"the work is on the branch {run['keptBranch']}")
    if run["error"]:
        yield from row("Error", run["error"]["message"]).splitlines()
    if run["status"] == "interrupted":
        yield row("Next", f"construct orchestrate resume {run['runId']}")
    for task in (task for task in run["tasks"] if task["id"] in run["waiting"] and task["status"] in _NEXT):
        if "subject" in task:
            yield from subject_lines(task["subject"])
        yield row("Next", _NEXT[task["status"]].format(runId=run["runId"], approvalId=task.get("approvalId")))


def with_outputs(run: Document) -> Iterator[str]:
    for task in run["tasks"]:
        if task["output"] and task["kind"] != "approval":
            yield from (
                f"--- {task['id']} ({task['role'] or task['kind']})",
                *task["output"].splitlines(),
                "",
            )
    yield from run_lines(run)


def subject_lines(subject: Document) -> Iterator[str]:
    """What a person is asked about. A specialist's question is indented, so it cannot pose as a row."""
    first, *others = subject["question"].splitlines() or [""]
    yield row("Question", first)
    yield from (f"{'':12}{line}" for line in others)
    if "commit" in subject:
        yield row("Commit", subject["commit"] + (f" into {subject['branch']}" if "branch" in subject else ""))
        yield row("Review", f"git diff {subject['base'][:12]} {subject['commit'][:12]}")
        yield from (f"{'':11}{line}" for line in subject["stat"].splitlines())
    if "checks" in subject:
        yield row("Passed", [check["name"] for check in subject["checks"]])
