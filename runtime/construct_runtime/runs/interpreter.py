"""Walks a manifest's steps. It is pure: given the same records of tasks, it asks for the same work.

That is how a run goes on after a crash or a park. It is walked from the start, and finished work is answered
from the records.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from construct_evaluator.bundle import Bundle
from construct_runtime.policy import Document
from construct_runtime.runs import conditions
from construct_runtime.runs.budgets import Meter
from construct_runtime.runs.errors import problem
from construct_runtime.runs.work import WAITING, Work, planned, task_name

# How often a specialist may try one task, and a merge be prepared for a branch that keeps moving.
ATTEMPTS = 3
FAILED = "completed-with-failures"


class Halt(Exception):
    """The walk ends here, for good or until someone answers."""

    def __init__(self, status: str, error: Document | None = None) -> None:
        self.status = status
        self.error = error


class Interpreter:
    def __init__(self, manifest: Document, bundle: Bundle, perform: Callable[[list[Work]], list[Document]]):
        """`perform` gives a record for each piece of work, which it may do side by side."""
        self.manifest = manifest
        self.tasks: list[Document] = []
        self.commit: str | None = manifest["base"]
        self._perform = perform
        self._steps: list[Document] = manifest["flow"]["steps"]
        self._seen = conditions.RunFacts(bundle)
        self._names: Counter[str] = Counter()
        self._budget = Meter("the flow", manifest["flow"]["budget"])
        self._budgets = {
            one["name"]: Meter(f"the step `{one['name']}`", one["budget"]) for one in self._steps
        }

    def walk(self) -> Halt:
        try:
            if self.manifest["backend"] == "inline" or not self._steps:
                self._prepare()
                return Halt("prepared")
            self._follow()
        except Halt as halt:
            return halt
        return Halt("completed")

    def _prepare(self) -> None:
        for step in self._steps:
            for role, kind in planned(step):
                (task,) = self._record(self._perform([self._work(step, kind, role)]))
                _require_success(task)

    def _follow(self) -> None:
        positions = {step["name"]: at for at, step in enumerate(self._steps)}
        repairs: Counter[str] = Counter()
        at, reason = 0, ""
        while at < len(self._steps):
            step = self._steps[at]
            objection = self._take(step, reason)
            if objection is None:
                at, reason = at + 1, ""
                continue
            if not step["repair"] or repairs[step["name"]] == step["rounds"]:
                spent = " and has no round of repair left" if step["repair"] else ""
                message = f"the step `{step['name']}` did not pass{spent}"
                raise Halt(FAILED, problem("step-failed", f"{message}: {objection}"))
            repairs[step["name"]] += 1
            at = positions[step["repair"]]
            reason = f"The step `{step['name']}` did not pass. Its result is above; put right what it found."

    def _take(self, step: Document, reason: str) -> str | None:
        """What is wrong with the work so far, if the step finds something."""
        self._seen.state.pop(step["name"], None)
        if why_not := self._skipped(step):
            self._record(
                [
                    self._work(step, kind, role).record("skipped", reason=why_not)
                    for role, kind in planned(step)
                ]
            )
            return None
        match step["kind"]:
            case "by":
                return self._specialists(step, reason)
            case "run":
                return self._commands(step)
            case "merge":
                return self._merge(step)
            case "approve":
                self._approve(step)
            case _:
                self._seen.state[step["name"]] = {
                    "answer": self._one(step, "advice", step["advise"])["output"]
                }
        return None

    def _skipped(self, step: Document) -> str | None:
        if not self._seen.holds(step["when"]):
            return "its `when` does not hold"
        if step["kind"] == "merge" and self.commit == self.manifest["base"]:
            return "the run has no change to merge"
        if step["kind"] == "run" and not step["run"]:
            return "it has no commands"
        if step["kind"] == "run" and self.commit is None:
            return "the host works in your own tree, where Construct runs nothing"
        return None

    def _specialists(self, step: Document, reason: str) -> str | None:
        final = self._attempts(step, reason)
        done = [task for task in final if task["status"] == "done"]
        packets = [task["packet"] for task in done]
        self._seen.state[step["name"]] = packets if len(final) > 1 else next(iter(packets), None)
        against = [task["role"] for task in done if not self._seen.holds(step["expect"], task["packet"])]
        needed = step["quorum"] or len(final)
        if len(done) < needed:
            _require_success(next(task for task in final if task["status"] != "done"))
        if len(done) - len(against) < needed:
            return f"{' and '.join(against)} did not report what it expects"
        return None

    def _attempts(self, step: Document, reason: str) -> list[Document]:
        """Each specialist's last attempt. What the earlier ones changed is dropped, as it passed no check."""
        latest: dict[str, Document] = {}
        again = dict.fromkeys(step["by"], reason)
        objections = partial(self._seen.objections, step)
        for attempt in range(1, ATTEMPTS + 1):
            works = [
                self._work(step, "specialist", role, text=why, objections=objections)
                for role, why in again.items()
            ]
            latest |= zip(again, self._do(works), strict=True)
            again = {}
            for role, task in latest.items() if attempt < ATTEMPTS else ():
                code = task["error"] and task["error"]["code"]
                if code == "NEEDS_MAIN_INPUT":
                    self._one(step, "advice", task["output"])
                    again[role] = (
                        f"{reason}\nYou asked a question, and a person has answered it above.".strip()
                    )
                elif code == "BLOCKED_CONTRACT":
                    again[role] = (
                        f"{reason}\nYour last report was refused:\n{task['error']['message']}".strip()
                    )
            if not again:
                break
        return list(latest.values())

    def _commands(self, step: Document) -> str | None:
        for command in step["run"]:
            if objection := _objection(self._one(step, "command", command), "COMMAND_FAILED"):
                return objection
        return None

    def _approve(self, step: Document, attestation: Document | None = None) -> None:
        task = self._one(step, "approval", step["approve"], attestation)
        if task["status"] == "rejected":
            raise Halt("rejected", task["error"])
        _require_success(task)

    def _merge(self, step: Document) -> str | None:
        """A branch that has moved needs another merge commit, and so new checks and a new approval."""
        for _ in range(ATTEMPTS):
            task = self._one(step, "verify")
            if task["status"] != "done":
                return _objection(task, "CHECKS_FAILED")
            attestation = task["attestation"]
            if step["approve"] is not None:
                self._approve(step, attestation)
            task = self._one(step, "install", attestation=attestation)
            if not _objection(task, "BASE_MOVED"):
                return None
        raise Halt(FAILED, task["error"])

    def _work(self, step: Document, kind: str, role: str | None = None, **given: Any) -> Work:
        name = task_name(step, role, kind)
        self._names[name] += 1
        count = self._names[name]
        left = [meter.left("seconds") for meter in self._meters(step)]
        seconds = min((one for one in left if one is not None), default=None)
        identity = name if count == 1 else f"{name}:{count}"
        return Work(identity, kind, step, self.commit, self.tasks, role, seconds=seconds, **given)

    def _one(
        self, step: Document, kind: str, text: str = "", attestation: Document | None = None
    ) -> Document:
        return self._do([self._work(step, kind, text=text, attestation=attestation)])[0]

    def _do(self, works: list[Work]) -> list[Document]:
        step, kind = works[0].step, works[0].kind
        if kind == "specialist":
            self._afford(step, {"tasks": len(works), "tokens": 1, "seconds": 0.001})
        tasks = self._record(self._perform(works))
        for task in tasks:
            for meter in self._meters(step):
                meter.add(task)
        # A merge that has happened is reported as one, whatever it cost.
        if kind != "install":
            self._afford(step, {"tokens": 0, "seconds": 0})
        return tasks

    def _record(self, tasks: list[Document]) -> list[Document]:
        self.tasks += tasks
        for task in tasks:
            if task["status"] == "done" and task.get("changed"):
                self.commit = task["commit"]
                self._seen.add_changes(task["changed"])
        for status in ("cancelled", *WAITING):
            if any(task["status"] == status for task in tasks):
                raise Halt(status)
        return tasks

    def _meters(self, step: Document) -> tuple[Meter, Meter]:
        return self._budget, self._budgets[step["name"]]

    def _afford(self, step: Document, needed: dict[str, float]) -> None:
        for meter in self._meters(step):
            if cause := meter.lacks(needed):
                raise Halt("budget-exhausted", problem("budget-exhausted", cause, "raise its `budget`"))


def _objection(task: Document, code: str) -> str | None:
    """The task's complaint, if it failed in the one way that the flow can answer."""
    if task["error"] and task["error"]["code"] == code:
        return str(task["error"]["message"])
    _require_success(task)
    return None


def _require_success(task: Document) -> None:
    if error := task["error"]:
        raise Halt(FAILED, {**error, "message": f"the task `{task['id']}` failed: {error['message']}"})
