"""What a rule may ask of a session: its last prompt, and what its agents have read, loaded and done."""

from __future__ import annotations

from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.truth import Truth

_NO_SESSION = Unknown("what came earlier, since there is no session")


class Past:
    """The past where there is no session. Subclasses know one."""

    def __init__(self) -> None:
        self._wanted: set[str] = set()
        self._alongside: set[str] = set()

    def asked(self, phrase: str) -> Truth:
        """Whether the person's last prompt asks for it."""
        return _NO_SESSION

    def files_read(self) -> Collection[str] | Unknown:
        """The `path` of each file that the actor has been shown."""
        return _NO_SESSION

    def skills(self) -> Collection[str]:
        """The skills that the actor has loaded by name."""
        return ()

    def gates(self) -> Collection[str] | Unknown:
        """The gates that matched an earlier call which went ahead, whoever made it."""
        return _NO_SESSION

    def failed(self, patterns: Sequence[str]) -> Truth:
        """Whether a matching command has failed since the actor's start."""
        return _NO_SESSION

    def arguments(self) -> Any:
        """The input of the tool call that is being judged."""
        return {}

    def awaits_prompt(self) -> bool:
        """Whether keys sent to a terminal could be taken for the person's consent."""
        return False

    def alongside(self, gates: Collection[str]) -> bool:
        """Whether one of these gates matches the call that is being judged, as far as is known yet."""
        self._wanted.update(gates)
        return not self._alongside.isdisjoint(gates)

    def learn_from(self, findings: Iterable[Finding]) -> bool:
        """Take in a decision. True if it changes an answer of `alongside`, so the call is judged again."""
        matched = self._wanted.intersection(gates_in(findings))
        is_news = not matched <= self._alongside
        self._alongside, self._wanted = (self._alongside | matched if is_news else set()), set()
        return is_news


def gates_in(findings: Iterable[Finding]) -> list[str]:
    """The gates that matched, also those that only observe."""
    return [finding.rule for finding in findings if finding.kind == "gate"]


def files_shown(effects: Sequence[Effect]) -> list[str]:
    """The single files that a call shows. One that it only runs or copies is not seen by the agent."""
    reads = [effect.facts for effect in effects if effect.kind == "read"]
    shown = [one for one in reads if one["extent"] == "file" and not one.get("loaded")]
    return [one["path"] for one in shown if isinstance(one["path"], str) and not one.get("copied-to")]
