"""Puts commits to the policy, with the trailers by which a person passes a gate, and reports the outcome."""

from __future__ import annotations

from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.decision.decide import decide
from construct_evaluator.git.commits.changes import Commit
from construct_evaluator.git.commits.world import CommitWorld, blobs_of
from construct_evaluator.git.repository import Repository
from construct_evaluator.model.effects import Actor
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import Decision, strictest
from construct_evaluator.state.session.handover import handed_over
from construct_evaluator.state.work_tree.blobs import Blobs
from construct_evaluator.system.plurals import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

VERSION = 1
TRAILER = "Construct-Allow"
REASON_PLACEHOLDER = "<reason>"


def judge_commits(
    repository: Repository, bundle: Bundle, commits: list[Commit], actor: Actor, base: str = ""
) -> Report:
    """Each commit stands alone: its trailers pass its own changes and no other's."""
    blobs = Blobs(repository.top, blobs_of(commits, repository.prefix))
    world = CommitWorld(repository, bundle, blobs, base)
    report = Report(bundle)
    for commit in commits:
        judged = Judged(commit.id, commit.message or "", len(commit.changes))
        waived = reasoned_waivers(judged.message)
        if actor.layer == "commit" and not commit.id:
            world.given = handed_over(repository.root, "commit", judged.message)
        for effect in world.effects(commit):
            judged.decision.findings += decide(bundle, [effect], world, actor, waived).findings
            content = effect.facts.pop("content", "")
            if isinstance(content, Unknown):
                report.notes.append(
                    f"{effect.subject}: {content.what} is not read, so only its path was judged"
                )
        report.judged.append(judged)
    return report


class Judged:
    """The decision on one commit or push. `id` is empty unless it is a commit that exists."""

    def __init__(self, id: str, message: str, files: int) -> None:
        self.id = id
        self.message = message
        self.files = files
        self.decision = Decision()

    def waivers(self) -> dict[str, str]:
        """The gates that objected and were passed, with the reasons."""
        return {finding.rule: finding.waiver for finding in self.decision.findings if finding.waiver}


class Report:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.judged: list[Judged] = []
        self.notes: list[str] = []

    def absorb(self, other: Report) -> None:
        """Add what another project's policy says of the same commits."""
        for ours, theirs in zip(self.judged, other.judged):
            ours.decision.findings += theirs.decision.findings
        self.notes += other.notes

    @property
    def verdict(self) -> str:
        return strictest(judged.decision.verdict for judged in self.judged)

    @property
    def exit_status(self) -> int:
        return int(self.verdict == "deny")

    def text(self) -> str:
        """Empty when there is nothing to say."""
        blocks = ["\n".join(self._lines(judged)) for judged in self.judged]
        blocks.append("\n".join(f"Note: {self._safe(note)}" for note in self.notes))
        return "\n\n".join(filter(None, blocks))

    def observed(self) -> str:
        """What the rules that only observe would have said. CI keeps no log in which to read it later."""
        lines = (
            f"Observed: {one.kind} `{one.rule}` would {one.withheld} {one.action}: {one.message}"
            for judged in self.judged
            for one in judged.decision.findings
            if one.withheld and not one.waiver
        )
        return "\n".join(dict.fromkeys(lines))

    def summary(self) -> str:
        outcome = {"deny": "denied", "pass": "passed"}.get(self.verdict, "passed with warnings")
        commits = sum(bool(judged.id) for judged in self.judged)
        files = counted(sum(judged.files for judged in self.judged), "changed file")
        waived = sum(len(judged.waivers()) for judged in self.judged)
        scope = f"{files} in {counted(commits, 'commit')}" if commits else files
        return f"construct check: {outcome}; {scope}" + (f", {counted(waived, 'waiver')}" if waived else "")

    def as_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "verdict": self.verdict,
            "commits": sum(bool(judged.id) for judged in self.judged),
            "files": sum(judged.files for judged in self.judged),
            "findings": [
                {
                    **finding.as_json(),
                    "waiver": self._safe(finding.waiver),
                    "commit": judged.id or None,
                    "path": self._redacted(str(finding.effect.facts.get("path", ""))) or None,
                }
                for judged in self.judged
                for finding in judged.decision.findings
            ],
            "waivers": [
                {"commit": judged.id, "gate": gate, "reason": self._safe(reason)}
                for judged in self.judged
                for gate, reason in judged.waivers().items()
            ],
            "notes": list(map(self._redacted, self.notes)),
        }

    def _lines(self, judged: Judged) -> Iterator[str]:
        objections, waivers = judged.decision.text(), judged.waivers()
        if judged.id and (objections or waivers):
            yield f"commit {judged.id[:12]} " + self._safe(judged.message.partition("\n")[0])
        if objections:
            yield objections
        for gate, reason in waivers.items():
            yield f"Waived gate `{gate}`: {self._safe(reason)}"
        yield from _way_out(judged)

    def _safe(self, text: str) -> str:
        """File names and messages are a contributor's text: they must not steer a terminal or a CI log."""
        return printable(self._redacted(text))

    def _redacted(self, text: str) -> str:
        return self.bundle.redactor().text(text)


def _way_out(judged: Judged) -> Iterator[str]:
    """Says which denials a trailer can pass, and how to write it."""
    denials = {
        finding.rule: finding
        for finding in judged.decision.findings
        # A branch that is deleted has no commit to carry a trailer.
        if finding.verdict == "deny" and finding.kind == "gate" and not finding.effect.facts.get("deleted")
    }
    named = waivers_in(judged.message)
    for gate, finding in denials.items():
        if finding.final:
            yield f"Gate `{gate}` is final: no trailer passes it."
        elif gate in named:
            yield f"The trailer for `{gate}` gives no reason."
    open_gates = [gate for gate, finding in denials.items() if not finding.final]
    lost = (one.rule for one in judged.decision.findings if (one.kind, one.verdict) == ("rule", "deny"))
    open_gates += dict.fromkeys(lost)
    if open_gates:
        yield "A person, never an agent, may pass this on the record by ending the commit's message with:"
        yield from (f"  {TRAILER}: {gate} {REASON_PLACEHOLDER}" for gate in open_gates)


def waivers_in(message: str) -> dict[str, str]:
    """Each gate that the message names, with its reason, which may be empty.

    A trailer counts on any line, since squashing commits moves theirs into the body.
    """
    waivers: dict[str, str] = {}
    for line in message.split("\n"):
        key, _, value = line.partition(":")
        if key.strip().lower() == TRAILER.lower() and value.strip():
            gate, _, reason = " ".join(value.split()).partition(" ")
            gate, reason = gate.strip("`:,"), reason.lstrip("-: ")
            meant = reason != REASON_PLACEHOLDER and any(char.isalnum() for char in reason)
            waivers[gate] = reason if meant else waivers.get(gate, "")
    return waivers


def reasoned_waivers(message: str) -> dict[str, str]:
    """Those that count: a trailer with no reason passes nothing."""
    return {gate: reason for gate, reason in waivers_in(message).items() if reason}
