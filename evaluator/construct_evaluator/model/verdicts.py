"""Verdicts, and a decision: the strictest verdict of every rule that objected, with the evidence."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.truth import Truth

VERDICTS = ("pass", "warn", "ask", "deny")

# What a session's order comes to in git and CI. The change is a person's, or its tool call was judged.
JUDGED_AT_THE_CALL = Unknown("the session, which only a tool call has")


def strictest(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index, default="pass")


def verdict_for(rule: dict[str, Any], verdict: str, truth: Truth, kind: str, layer: str) -> str:
    """What a prohibition comes to, for a kind of effect at a layer."""
    if truth is JUDGED_AT_THE_CALL:
        return "pass"
    if isinstance(truth, Unknown):
        chosen = rule.get("unknown", "ask")
        if chosen == "pass" or (kind == "commit" and layer == "tool" and not rule.get("agents")):
            return "pass"  # The git hook, or `live/git_hook_stand_in.py`, will know everything.
        # At a stop, doubt only warns: the agent could do nothing to remove it, and would never finish.
        verdict = "warn" if kind == "stop" or (chosen, verdict) == ("ask", "warn") else chosen
    elif not truth:
        return "pass"
    nobody_to_ask = layer != "tool" or kind == "stop"
    return "warn" if verdict == "ask" and nobody_to_ask else verdict


class Decision:
    """`facts` has, for each effect in turn, what the conditions read, whether or not a rule matched."""

    def __init__(self, findings: list[Finding] | None = None) -> None:
        self.findings = findings or []
        self.facts: list[dict[str, Any]] = []

    @property
    def verdict(self) -> str:
        return strictest(finding.verdict for finding in self.findings)

    def text(self) -> str:
        """For the agent or the person: each rule, its reason, and what to do instead."""
        if not self.findings:
            return ""
        from construct_evaluator.model.findings import message_for

        return message_for(self.findings)
