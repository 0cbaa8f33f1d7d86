"""A run's changes as light events, which carry statuses and no output."""

from collections.abc import Iterator

from construct_runtime.policy import Document
from construct_runtime.runs.work import UNDER_WAY, WAITING


def events_of(records: Iterator[Document | None]) -> Iterator[Document | None]:
    """A snapshot, then each change. A None is passed on, so that a server can notice a closed client."""
    before: Document | None = None
    for record in records:
        if record is None:
            yield None
            continue
        run = {"runId": record["runId"], "status": record["status"]}
        if before is None:
            yield {"type": "snapshot", **run, "tasks": _tasks(record)}
        else:
            if before["status"] == "queued" and record["status"] != "queued":
                yield {"type": "running", **run, "status": "running"}
            known = _tasks(before)
            yield from ({"type": "task", **run, "task": task} for task in _tasks(record) if task not in known)
        if record["status"] not in UNDER_WAY:
            yield {"type": _ending(record), **run, "error": record["error"] and record["error"]["code"]}
        before = record


def _tasks(record: Document) -> list[Document]:
    return [{key: task[key] for key in ("id", "role", "status", "executor")} for task in record["tasks"]]


def _ending(record: Document) -> str:
    if record["status"] in WAITING:
        return "parked"
    return "error" if record["error"] or record["status"] == "interrupted" else "completed"
