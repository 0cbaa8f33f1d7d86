"""A run, as lines for a person."""

from collections.abc import Iterator

from construct_runtime.core.policy import Document
from construct_runtime.core.text.wording import counted, row
from construct_runtime.subsystems.runs.steps.work import FAILED, waiting_tasks

_RESUME = "construct orchestrate resume {runId}"
_NEXT = {
    "awaiting-approval": "construct approvals approve {approvalId}   (or `reject`)",
    "awaiting-advice": "construct approvals answer {approvalId} TEXT",
    "awaiting-checkout": _RESUME,
    "interrupted": _RESUME,
    FAILED: f"{_RESUME}   (tries the step again)",
}


def run_lines(run: Document) -> Iterator[str]:
    yield row("Run", run["runId"])
    cancelling = run["cancelRequested"] and run["status"] == "running"
    yield row("Status", "running, cancelling" if cancelling else run["status"])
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
        missing = f"; {counted(usage['unreported'], 'task')} reported none" if usage["unreported"] else ""
        yield row(
            "Tokens", f"{usage.get('inputTokens', 0):,} in, {usage.get('outputTokens', 0):,} out{missing}"
        )
    if run["merge"]:
        yield row("Merged", f"{run['merge']['commit']} into {run['merge']['branch']}")
    if run["keptBranch"]:
        yield row("Not merged", f"the work is on the branch {run['keptBranch']}")
    for place in run["keptWork"]:
        yield row("Kept", f"work that was not passed on is in {place}")
    if run["error"]:
        yield from row("Error", run["error"]["message"]).splitlines()
    asking = next((task for task in waiting_tasks(run) if "subject" in task), {})
    if asking:
        yield from subject_lines(asking["subject"])
    else:
        yield from _unconfined_lines(run)
    if run["status"] in _NEXT:
        yield row(
            "Next", _NEXT[run["status"]].format(runId=run["runId"], approvalId=asking.get("approvalId"))
        )


def with_outputs(run: Document) -> Iterator[str]:
    for task in run["tasks"]:
        if task["output"] and task["kind"] != "approval":
            yield f"--- {task['id']} ({task['role'] or task['kind']})"
            yield from (*task["output"].splitlines(), "")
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
    yield from _unconfined_lines(subject)


def _unconfined_lines(document: Document) -> Iterator[str]:
    if why := document.get("unconfined"):
        yield row("Unconfined", f"scripts were only checked afterwards: {why}")
