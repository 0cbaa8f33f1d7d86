"""What the audit log keeps of a decision: enough to judge it again, and no secret or file content."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.events import Event
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.disk import LiveWorld


MAX_TEXT = 1000
MAX_ITEMS = 40
MAX_DEPTH = 6
MAX_CHARACTERS = 32_000  # in one record

# This much past the cut is searched for secrets too, so that the cut cannot leave half of one unrecognised.
_MARGIN = 4000
_CUT = "[cut]"
# A command's separate words. They are left out if it holds a secret, which a lone word would not reveal.
_PIECES = ("words", "operands", "options", "maybe_values", "synonyms", "unspelt")
# Kept though private or undeclared, since no rule can be matched again without them.
_FOR_REPLAY = (
    *_PIECES,
    *("command", "statements", "typed", "unparsed", "url", "remote", "source"),
    # Which files an effect on a folder reaches.
    *("extent", "names", "other-names", "skips", "filters", "paths", "matching", "seeks"),
    *("git-lists", "git-ignores", "exact", "flat", "suffix", "unplaced"),
)


def entry(event: Event, world: LiveWorld, decision: Decision, approved: Sequence[str] = ()) -> dict[str, Any]:
    cleaner = Cleaner(event, world.bundle)
    findings = sorted(decision.findings, key=lambda finding: finding.verdict != decision.verdict)
    used = decision.facts or [{}] * len(event.effects)
    named = {"agent": event.agent[:100], "tool": event.tool[:100], "cwd": event.cwd[:MAX_TEXT]}
    if cleaner.holds_secret(named):
        named = cleaner.copy(named, hide=True)
    record: dict[str, Any] = {
        "bundle": world.bundle.hash,
        "host": event.host,
        "session": event.session[:100],
        "agent": named["agent"],
        "agent_id": event.agent_id[:100],
        "moment": event.moment,
        "tool": named["tool"],
        "call": event.call_id[:100],
        "root": world.root,
        "cwd": named["cwd"],
        "verdict": decision.verdict,
        "findings": [_finding(finding, cleaner) for finding in findings[:MAX_ITEMS]],
        "effects": [_effect(*pair, cleaner) for pair in zip(event.effects[:MAX_ITEMS], used)],
    }
    if approved:
        record["approved"] = list(approved)
    if cleaner.cut or len(event.effects) > MAX_ITEMS or len(findings) > MAX_ITEMS:
        record["cut"] = True
    return record


def _may_keep(name: str, value: Any, bundle: Bundle) -> bool:
    if isinstance(value, bool) or name in _FOR_REPLAY:
        return True
    declared = bundle.table("facts").get(name)
    return declared is not None and not declared.get("private")


def _effect(effect: Effect, used: dict[str, Any], cleaner: Cleaner) -> dict[str, Any]:
    facts = {name: value for name, value in effect.facts.items() if _may_keep(name, value, cleaner.bundle)}
    computed = {name: value for name, value in used.items() if name not in facts}
    hide = cleaner.holds_secret(*facts.values(), *computed.values())
    if hide:
        facts = {name: value for name, value in facts.items() if name not in _PIECES}
    kept = {"kind": effect.kind, "facts": cleaner.copy(facts, hide)}
    if computed:
        kept["used"] = cleaner.copy(computed, hide)
    return {**kept, "redacted": True} if hide else kept


def _finding(finding: Finding, cleaner: Cleaner) -> dict[str, Any]:
    said = {name: value for name, value in finding.as_json().items() if value and name != "hint"}
    if "facts" in said:  # The effect has the pieces, unless they hold a secret.
        said["facts"] = {name: value for name, value in finding.facts.items() if name not in _PIECES}
    named = {name: said.pop(name) for name in ("rule", "kind", "verdict")}
    copied = cleaner.copy(said, cleaner.holds_secret(said))
    return {**named, **copied} if isinstance(copied, dict) else named


class Cleaner:
    """Copies the values of one record, with secrets hidden and its size bounded.

    `cut` says whether anything was left out.
    """

    def __init__(self, event: Event, bundle: Bundle) -> None:
        self._redact = bundle.redactor(event.command).text
        self.bundle = bundle
        self.cut = False
        self._left = MAX_CHARACTERS

    def holds_secret(self, *values: Any) -> bool:
        """One search of all the texts together, since nearly every call has none."""
        texts: list[str] = []
        _gather(values, MAX_DEPTH, texts)
        joined = " ".join(texts)
        return self._redact(joined) != joined

    def copy(self, value: Any, hide: bool, depth: int = MAX_DEPTH) -> Any:
        if isinstance(value, str):
            text = self._redact(value[: MAX_TEXT + _MARGIN]) if hide else value
            room = max(min(MAX_TEXT, self._left), 0)
            self._left -= min(len(text), room) + 4
            return text if len(text) <= room else text[:room] + self._cut()
        if not isinstance(value, (dict, list, tuple)):
            return {"unknown": self.copy(value.what, hide)} if isinstance(value, Unknown) else value
        if not depth or self._left <= 0:
            return self._cut()
        if len(value) > MAX_ITEMS:
            self._cut()
        if isinstance(value, dict):
            items = list(value.items())[:MAX_ITEMS]
            return {self.copy(key, hide): self.copy(item, hide, depth - 1) for key, item in items}
        return [self.copy(item, hide, depth - 1) for item in value[:MAX_ITEMS]]

    def _cut(self) -> str:
        self.cut = True
        return _CUT


def _gather(values: Iterable[Any], depth: int, texts: list[str]) -> None:
    """Add to `texts` at least every text that `Cleaner.copy` would keep."""
    for value in values:
        if isinstance(value, str):
            texts.append(value[: MAX_TEXT + _MARGIN])
        elif isinstance(value, Unknown):
            texts.append(value.what[: MAX_TEXT + _MARGIN])
        elif isinstance(value, dict) and depth:
            _gather(list(value.items())[:MAX_ITEMS], depth, texts)
        elif isinstance(value, (list, tuple)) and depth:
            _gather(value[:MAX_ITEMS], depth - 1, texts)
