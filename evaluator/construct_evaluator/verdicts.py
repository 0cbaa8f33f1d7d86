"""A decision: the strictest verdict of every rule that matched, with the evidence."""

from __future__ import annotations

from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from construct_evaluator.effects import Effect

VERDICTS = ("pass", "warn", "ask", "deny")
_LEADS = {"deny": "Denied by", "ask": "Approval needed for", "warn": "Warning from", "pass": "Noted by"}
_MAX_SHOWN = 8


def strictest(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index, default="pass")


class Finding:
    """One rule's objection to one effect.

    kind      "gate", "fence", "contract", or "check" for the evaluator's own
    source    "file:line" of the rule
    facts     the facts that the condition read, never file or message text
    details   lines of evidence for the reader
    withheld  the verdict that a waiver or observe mode turned into a pass
    waiver    the reason that a person gave for passing the gate
    """

    __slots__ = (
        "details",
        "effect",
        "facts",
        "final",
        "hint",
        "kind",
        "message",
        "rule",
        "source",
        "verdict",
        "waiver",
        "withheld",
    )

    def __init__(
        self,
        rule: str,
        kind: str,
        verdict: str,
        message: str,
        effect: Effect,
        hint: str = "",
        source: str = "",
        facts: dict[str, Any] | None = None,
        details: Sequence[str] = (),
        final: bool = False,
    ) -> None:
        self.rule = rule
        self.kind = kind
        self.verdict = verdict
        self.message = message
        self.effect = effect
        self.hint = hint
        self.source = source
        self.facts = facts or {}
        self.details = list(details)
        self.final = final
        self.withheld = ""
        self.waiver = ""

    @property
    def action(self) -> str:
        """The effect in a few words. A command's arguments are left out: they may hold a secret."""
        effect = self.effect
        subject = effect.facts.get("program", "") if effect.kind == "run" else effect.subject
        shown = subject.what if isinstance(subject, Unknown) else subject
        if effect.kind == "fetch":
            from construct_evaluator.rules.triggers import split_url

            shown = split_url(shown)[1]
        return f"{effect.kind} {shown}" if shown else ""

    def as_json(self) -> dict[str, Any]:
        found = {name: getattr(self, name) for name in self.__slots__ if name != "effect"}
        return {**found, "action": self.action}


class Decision:
    """`facts` has, for each effect in turn, what the conditions read, whether or not a rule matched."""

    __slots__ = ("facts", "findings")

    def __init__(self, findings: list[Finding] | None = None) -> None:
        self.findings = findings or []
        self.facts: list[dict[str, Any]] = []

    @property
    def verdict(self) -> str:
        return strictest(finding.verdict for finding in self.findings)

    def text(self) -> str:
        """For the agent or the person: each rule, its reason, and what to do instead."""
        groups: dict[tuple[str, str, str], list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda finding: -VERDICTS.index(finding.verdict)):
            if finding.verdict != "pass":
                groups.setdefault((finding.rule, finding.verdict, finding.message), []).append(finding)
        return "\n".join(_describe(group) for group in groups.values())


def _describe(group: list[Finding]) -> str:
    first = group[0]
    lead = f"{_LEADS[first.verdict]} Construct {first.kind}"
    if first.kind == "contract" and first.verdict == "deny":
        lead = "BLOCKED_CONTRACT: contract"
    evidence = list(dict.fromkeys(line for one in group for line in (one.action, *one.details) if line))
    if len(evidence) > _MAX_SHOWN:
        evidence[_MAX_SHOWN:] = [f"and {len(evidence) - _MAX_SHOWN} more"]
    where = f" ({first.source})" if first.source else ""
    lines = [f"{lead} `{first.rule}`{where}: {first.message}", *(f"  - {line}" for line in evidence)]
    return "\n".join([*lines, f"  {first.hint}"] if first.hint else lines)
