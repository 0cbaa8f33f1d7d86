"""A rule's objection to an effect, and its wording. Most calls meet none, and so never load this."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.model.effects import Effect

# In the order in which findings are shown.
_LEADS = {"deny": "Denied by", "ask": "Approval needed for", "warn": "Warning from"}
_MAX_SHOWN = 8


class Finding:
    """One rule's objection to one effect.

    kind      "gate", "fence", "contract", or "check" for the evaluator's own
    action    the effect in a few words
    source    "file:line" of the rule
    facts     the facts that the condition read, never file or message text
    details   lines of evidence for the reader
    withheld  the verdict that a waiver or observe mode turned into a pass
    waiver    the reason that a person gave for passing the gate
    quotes    whether its message or hint holds text of the call, in which secrets must be hidden
    """

    quotes = False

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
        self.action = _action(effect)
        self.hint = hint
        self.source = source
        self.facts = facts or {}
        self.details = list(details)
        self.final = final
        self.withheld = ""
        self.waiver = ""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in sorted(vars(self).items()) if name not in ("effect", "quotes")}


def _action(effect: Effect) -> str:
    """A command's arguments and a URL's path are left out: they may hold a secret."""
    subject = effect.facts.get("program", "") if effect.kind == "run" else effect.subject
    shown = subject.what if isinstance(subject, Unknown) else subject
    if effect.kind == "fetch":
        from construct_evaluator.model.names import split_url

        shown = split_url(shown)[1]
    return f"{effect.kind} {shown}" if shown else ""


def message_for(findings: list[Finding]) -> str:
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in (one for verdict in _LEADS for one in findings if one.verdict == verdict):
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
