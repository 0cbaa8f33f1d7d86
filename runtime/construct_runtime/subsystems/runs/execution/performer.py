"""Does one piece of work. A crash makes DBOS call this again, so whatever it does outside can be repeated."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from construct_runtime.core.errors import problem
from construct_runtime.core.policy import Document
from construct_runtime.core.redaction import redacted, scrub
from construct_runtime.subsystems.runs.backends.executor import execute
from construct_runtime.subsystems.runs.backends.tasks import Reply
from construct_runtime.subsystems.runs.enforcing import TaskWorld, read_report
from construct_runtime.subsystems.runs.execution import prompts
from construct_runtime.subsystems.runs.merging.commands import Limits, run_command
from construct_runtime.subsystems.runs.merging.merge import install, verify
from construct_runtime.subsystems.runs.merging.repository import differing
from construct_runtime.subsystems.runs.merging.subjects import subject_for
from construct_runtime.subsystems.runs.merging.swap import MergeRefused
from construct_runtime.subsystems.runs.merging.workspace import Workspace
from construct_runtime.subsystems.runs.sealed import SealedPolicy, digest_of
from construct_runtime.subsystems.runs.steps.work import Work

_STOPPED = {"needs-main-input": "needs an answer from a person", "blocked": "reports that it cannot finish"}


@dataclass
class Performer:
    root: Path
    run_id: str
    manifest: Document
    policy: SealedPolicy
    cancelled: Callable[[], bool]

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.root, self.run_id)

    @cached_property
    def _world(self) -> TaskWorld:
        has_tools = self.manifest["backend"] in ("host", "executor")
        return TaskWorld(self.root, self.policy.bundle, has_tools)

    def start(self, work: Work) -> Document:
        if self.manifest["backend"] == "inline" and work.kind != "specialist":
            return work.record("prepared", executor="inline:prepared")
        ways = {
            "specialist": self._specialist,
            "command": self._command,
            "approval": self._ask,
            "advice": self._ask,
            "verify": self._verify,
            "install": self._install,
        }
        return ways[work.kind](work)

    def settle(self, work: Work, waiting: Document, answer: Document) -> Document:
        """Finish a task that parked the run."""
        if work.kind == "install":
            return self._install(work)
        if work.kind == "specialist":
            facts = {"executor": "host:reported", "provenanceSource": "host-reported", **answer}
            return self._checked(work, answer["output"], facts)
        facts = {"executor": f"person:{answer['user']}", "output": answer["text"] or None}
        facts |= {"approvalId": waiting["approvalId"], "subject": waiting["subject"]}
        if answer["verdict"] == "reject":
            message = ": ".join(filter(None, [f"{answer['user']} rejected `{work.id}`", answer["text"]]))
            return work.record("rejected", **facts, error=problem("rejected", message))
        return work.record("done", **facts)

    def _limits(self, work: Work) -> Limits:
        """`work.seconds` is what the budgets have left, if one of them limits time."""
        if work.seconds is None:
            return Limits(cancelled=self.cancelled)
        return Limits(max(work.seconds, 0.001), self.cancelled)

    def _specialist(self, work: Work) -> Document:
        assert work.role
        task = prompts.assignment(self.manifest, work, self.policy.bundle.contracts(work.role))
        decision = self._world.at_dispatch(work.role, task)
        if decision.verdict in ("deny", "ask"):
            return work.failed("dispatch-refused", decision.text())
        prompt, backend = prompts.prompt(self.manifest, work, task), self.manifest["backend"]
        if backend == "inline":
            return work.record("prepared", executor="inline:prepared", prompt=prompt)
        if backend == "host":
            return work.record("awaiting-host", prompt=prompt)
        reply = self._call(work, work.role, prompt)
        record = self._replied(work, reply, decision.text())
        if record["status"] == "done" and reply.changed:
            self.workspace.pass_on(reply.commit)
        elif reply.kept:
            record["keptWork"] = reply.kept
        return record

    def _replied(self, work: Work, reply: Reply, warning: str) -> Document:
        if reply.error and self.cancelled():
            return work.record("cancelled", executor=reply.executor, usage=reply.usage)
        facts: Document = {
            "executor": reply.executor,
            "usage": reply.usage,
            "provenanceSource": "model-output",
        }
        facts["warnings"] = list(filter(None, [warning, *reply.notes]))
        facts |= _unconfined([reply.unconfined])
        if reply.error:
            cut = {"output": reply.output, "partial": True} if reply.output else {}
            return work.failed(reply.error["code"], reply.error["message"], **facts, **cut)
        if self.manifest["backend"] == "provider":
            return self._checked(work, reply.output, facts)
        facts |= {"commit": reply.commit, "changed": reply.changed}
        record = _judged(work, reply.output, reply.unmet, facts)
        # A host can read credentials. They are hidden only now, since hiding one may break a packet's JSON.
        said = {key: record[key] for key in ("output", "packet", "error")}
        return {**record, **redacted(said, self.policy.bundle)}

    def _call(self, work: Work, role: str, prompt: str) -> Reply:
        sealed = self.manifest["specialists"][role]
        if self.manifest["backend"] == "provider":
            # Slow to load, and no other backend needs it.
            from construct_runtime.subsystems.runs.backends.provider import complete

            timeout = {} if work.seconds is None else {"timeout": self._limits(work).seconds}
            return complete(
                sealed["provider"], sealed["api"], sealed["model"], sealed["prompt"], prompt, **timeout
            )
        assert work.commit
        return execute(
            self.workspace,
            work.commit,
            host=self.manifest["executor"],
            specialist=role,
            system=sealed["prompt"],
            prompt=prompt,
            policy=self.policy.document,
            model=sealed["model"],
            read_only=work.read_only,
            limits=self._limits(work),
        )

    def _checked(self, work: Work, output: str, facts: Document) -> Document:
        assert work.role
        decision = self._world.at_stop(work.role, output)
        if decision.verdict == "warn":
            facts = {**facts, "warnings": [*facts.get("warnings", ()), decision.text()]}
        return _judged(work, output, decision.text() if decision.verdict == "deny" else "", facts)

    def _command(self, work: Work) -> Document:
        assert work.commit
        check = run_command(self.workspace, work.commit, work.text, self._limits(work), self.policy.document)
        facts = {
            "executor": "command",
            "command": work.text,
            "output": check.output,
            "network": check.network,
            **_unconfined([check.unconfined]),
        }
        if check.passed:
            return work.record("done", **facts)
        if self.cancelled():
            return work.record("cancelled", **facts)
        return work.failed("command-failed", f"`{work.text}` {_ending(check.status)}", **facts)

    def _ask(self, work: Work) -> Document:
        """The id is a hash of the subject, so an answer given to one subject cannot count for another."""
        subject = {
            "runId": self.run_id,
            "task": work.id,
            "manifest": self.manifest["hash"],
            "question": work.text,
            "results": digest_of({task["id"]: task["output"] for task in work.earlier.tasks}),
            **_unconfined(task.get("unconfined") for task in work.earlier.tasks),
        }
        if work.attestation:
            checks = [
                {key: one[key] for key in ("name", "passed", "network")} for one in work.attestation["checks"]
            ]
            subject |= {key: work.attestation[key] for key in ("branch", "base", "commit")}
            subject["checks"] = checks
        elif work.commit != self.manifest["base"]:
            subject |= {"base": self.manifest["base"], "commit": work.commit}
        if "commit" in subject:
            subject |= self.workspace.summary(subject["base"], subject["commit"])
        return work.record(f"awaiting-{work.kind}", subject=subject, approvalId=digest_of(subject)[:12])

    def _verify(self, work: Work) -> Document:
        assert work.commit
        changed = differing(self.root, self.manifest["base"], work.commit)
        try:
            attestation = verify(
                self.workspace,
                branch=self.manifest["branch"],
                start=self.manifest["base"],
                head=work.commit,
                manifest=self.manifest["hash"],
                policy=self.policy.document,
                commands=work.step["run"] or [],
                message=subject_for(scrub(self.manifest["request"], self.policy.bundle), changed),
                limits=self._limits(work),
            )
        except MergeRefused as refused:
            if refused.code == "nothing-to-merge":
                return work.record("skipped", reason=str(refused))
            return work.failed(refused.code, str(refused))
        if self.cancelled():
            return work.record("cancelled")
        facts: Document = {"executor": "merge", "attestation": attestation}
        facts |= _unconfined(check["unconfined"] for check in attestation["checks"])
        if attestation["passed"]:
            return work.record("done", **facts)
        failed = [check for check in attestation["checks"] if not check["passed"]]
        output = "\n\n".join(f"$ {check['name']}\n{check['output']}" for check in failed)
        message = "; ".join(f"`{check['name']}` {_ending(check['status'])}" for check in failed)
        return work.failed("checks-failed", message, output=output, **facts)

    def _install(self, work: Work) -> Document:
        assert work.attestation
        try:
            merged = install(
                self.workspace,
                work.attestation,
                manifest=self.manifest["hash"],
                commit=work.attestation["commit"],
            )
        except MergeRefused as refused:
            if refused.code == "checkout-busy":
                return work.record("awaiting-checkout", reason=str(refused))
            return work.failed(refused.code, str(refused))
        return work.record("done", executor="merge", merge={key: merged[key] for key in ("branch", "commit")})


def _judged(work: Work, output: str, unmet: str, facts: Document) -> Document:
    """The record of a specialist's message. `unmet` is what its contracts hold against it."""
    packet, stopped = read_report(output)
    facts = {**facts, "output": output, "packet": packet}
    if stopped:
        return work.failed(stopped, f"{work.role} {_STOPPED[stopped]}", **facts)
    if faults := "\n".join(filter(None, [unmet, *work.objections(output)])):
        return work.failed("blocked-contract", faults, **facts)
    return work.record("done", **facts)


def _unconfined(reasons: Iterable[str | None]) -> Document:
    """The key is there only if something ran unconfined, so other approvals keep their ids."""
    reason = next(filter(None, reasons), None)
    return {"unconfined": reason} if reason else {}


def _ending(status: int | None) -> str:
    return "did not pass" if status is None else f"exited {status}"
