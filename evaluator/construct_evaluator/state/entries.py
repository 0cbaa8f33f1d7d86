"""What the audit log keeps of a decision: enough to judge it again, and no secret or file content."""

from __future__ import annotations

from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from construct_evaluator.effects import Effect
    from construct_evaluator.events import Event
    from construct_evaluator.live_world import LiveWorld
    from construct_evaluator.verdicts import Decision, Finding

MAX_TEXT = 1000
MAX_ITEMS = 40
MAX_DEPTH = 6
MAX_CHARACTERS = 32_000  # in one record

# Searched for secrets before a text is cut, so that the cut cannot leave half of one unrecognised.
_MARGIN = 4000
_CUT = "[cut]"
# The pieces of a command, where a password stands apart from the option that gives it away.
_PIECES = ("words", "operands", "options", "maybe_values")
# Kept though private or undeclared, since no rule can be matched again without them.
_FOR_REPLAY = (
    *_PIECES,
    "command",
    "statements",
    "url",
    "remote",
    "source",
    "extent",
    "names",
    "typed",
    "unparsed",
)


def entry(event: Event, world: LiveWorld, decision: Decision) -> dict[str, Any]:
    cleaner = Cleaner(world)
    findings = sorted(decision.findings, key=lambda finding: finding.verdict != decision.verdict)
    used = decision.facts or [{}] * len(event.effects)
    record: dict[str, Any] = {
        "bundle": world.bundle.hash,
        "host": event.host,
        "session": event.session[:100],
        "agent": event.agent[:100],
        "agent_id": event.agent_id[:100],
        "moment": event.moment,
        "tool": event.tool[:100],
        "call": event.call_id[:100],
        "root": world.root,
        "cwd": event.cwd[:MAX_TEXT],
        "verdict": decision.verdict,
        "findings": [_finding(finding, cleaner) for finding in findings[:MAX_ITEMS]],
        "effects": [_effect(*pair, cleaner) for pair in zip(event.effects[:MAX_ITEMS], used)],
    }
    if cleaner.cut or len(event.effects) > MAX_ITEMS or len(findings) > MAX_ITEMS:
        record["cut"] = True
    return record


class Cleaner:
    """Copies values with their secrets hidden and their size bounded."""

    __slots__ = ("_declared", "_left", "_triggers", "_world", "cut")

    def __init__(self, world: LiveWorld) -> None:
        self._world = world
        self._triggers = world.bundle.summary("secret-triggers")
        self._declared = world.bundle.table("facts")
        self._left = MAX_CHARACTERS
        self.cut = False

    def may_keep(self, name: str, value: Any) -> bool:
        if isinstance(value, bool) or name in _FOR_REPLAY:
            return True
        return name in self._declared and not self._declared[name].get("private")

    def holds_secret(self, *values: Any) -> bool:
        """One search of all the texts together, since nearly every call has none."""
        texts: list[str] = []
        _gather(values, MAX_DEPTH, texts)
        joined = " ".join(texts)
        return self.redact(joined) != joined

    def redact(self, text: str) -> str:
        folded = text.lower()
        if not any(map(folded.__contains__, self._triggers)):
            return text
        from construct_evaluator.content.secrets import redact

        return redact(text, self._world.bundle.table("secrets"))

    def copy(self, value: Any, hide: bool, depth: int = MAX_DEPTH) -> Any:
        if isinstance(value, str):
            text = self.redact(value[: MAX_TEXT + _MARGIN]) if hide else value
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


def _effect(effect: Effect, used: dict[str, Any], cleaner: Cleaner) -> dict[str, Any]:
    facts = {name: value for name, value in effect.facts.items() if cleaner.may_keep(name, value)}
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
