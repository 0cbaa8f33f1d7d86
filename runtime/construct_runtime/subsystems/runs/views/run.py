"""The run record that every surface shows, made from what DBOS has stored."""

from datetime import UTC, datetime

from construct_runtime.core.errors import problem
from construct_runtime.core.policy import Document
from construct_runtime.subsystems.runs.sealed import trace_id
from construct_runtime.subsystems.runs.steps.interpreter import Halt, Interpreter
from construct_runtime.subsystems.runs.steps.work import (
    OPEN,
    WAITING,
    Earlier,
    Work,
    planned,
    task_name,
    total_usage,
)
from construct_runtime.subsystems.runs.storage.store import Store, Stored


def status_of(store: Store, run: Stored) -> str:
    if not run.last.output:
        return store.progress(run.last)
    status: str = run.last.output["status"]
    # It parked at the very moment when it was cancelled, and has yet to be closed.
    return "interrupted" if status in WAITING and "cancel" in run.labels else status


def run_record(store: Store, run: Stored) -> Document:
    manifest, status = store.manifest(run.run_id), status_of(store, run)
    records, outcome = store.records(run.legs), run.last.output or {}
    if outcome:
        tasks = [records[name] for name in outcome["order"]]
    else:
        tasks = _so_far(store, run, manifest, records, status)
    tasks = [_with_system_prompt(task, manifest) for task in tasks] + _to_come(manifest, tasks, status)
    error = outcome.get("error")
    if run.last.error:
        error = problem(
            "interrupted", str(run.last.error), f"run `construct orchestrate resume {run.run_id}`"
        )
    return {
        "runId": run.run_id,
        "status": status,
        "request": manifest["request"],
        "flow": manifest["flow"]["name"],
        "workerBackend": manifest["backend"],
        "semantics": manifest["semantics"],
        "manifest": manifest["hash"],
        "createdAt": timestamp(run.legs[0].created_at),
        "retries": run.retries,
        "cancelRequested": "cancel" in run.labels,
        "execution": manifest["execution"],
        "plan": manifest["plan"],
        "tasks": tasks,
        "waiting": [task["id"] for task in tasks if status in WAITING and task["status"] in WAITING],
        "usage": total_usage(tasks),
        "merge": next((task["merge"] for task in tasks if "merge" in task), None),
        "keptBranch": outcome.get("keptBranch"),
        "keptWork": outcome.get("keptWork") or [task["keptWork"] for task in tasks if "keptWork" in task],
        "unconfined": next((task["unconfined"] for task in tasks if "unconfined" in task), None),
        "error": error,
        "traceId": trace_id(run.run_id),
    }


def timestamp(milliseconds: int | None) -> str:
    return datetime.fromtimestamp((milliseconds or 0) / 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _so_far(
    store: Store, run: Stored, manifest: Document, records: dict[str, Document], status: str
) -> list[Document]:
    """Nothing is written when a task starts. A walk over the records shows which are under way."""

    def look_up(works: list[Work]) -> list[Document]:
        tasks = [records.get(work.id) or work.record(status) for work in works]
        if all(work.id in records for work in works):
            return tasks
        interpreter.tasks += tasks
        raise Halt(status)

    interpreter = Interpreter(manifest, store.policy(manifest["policy"]).bundle, look_up, run.retries)
    interpreter.walk()
    return interpreter.tasks


def _to_come(manifest: Document, tasks: list[Document], status: str) -> list[Document]:
    reached = {task["step"] for task in tasks}
    facts = (
        {"status": "queued"} if status in OPEN else {"status": "skipped", "reason": "the run ended before it"}
    )
    return [
        Work(task_name(step, role, kind), kind, step, None, Earlier(), role).record(**facts)
        for step in manifest["flow"]["steps"]
        if step["name"] not in reached
        for role, kind in planned(step)
    ]


def _with_system_prompt(task: Document, manifest: Document) -> Document:
    """A host needs both prompts to do a task."""
    if task["status"] != "awaiting-host":
        return task
    return {**task, "system": manifest["specialists"][task["role"]]["prompt"]}
