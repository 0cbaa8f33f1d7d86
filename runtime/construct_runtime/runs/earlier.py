"""What a run's tasks have come to so far, kept up as they end, so that no prompt has to go over them all."""

from dataclasses import dataclass, field
from typing import NamedTuple

from construct_runtime.policy import Document


class Result(NamedTuple):
    output: str
    source: str
    trust: str


@dataclass
class Earlier:
    tasks: list[Document] = field(default_factory=list)
    # The newest value of each field of the packets.
    fields: Document = field(default_factory=dict)
    # Each task's last result, oldest first.
    results: dict[str, Result] = field(default_factory=dict)
    answers: list[Document] = field(default_factory=list)

    def add(self, task: Document) -> None:
        self.tasks.append(task)
        if task["status"] == "done":
            self.fields |= task.get("packet") or {}
        # A reply that a backend cut short is no result.
        if not task["output"] or task.get("partial"):
            return
        if task["kind"] == "advice":
            self.answers.append(task)
        elif task["kind"] in ("specialist", "command", "verify"):
            name = task["id"].partition(":")[0]
            source = f"{task['role'] or task['kind']}, task {task['id']}, {task['status']}"
            self.results.pop(name, None)
            trust = task.get("provenanceSource", "command-output")
            self.results[name] = Result(task["output"], source, trust)
