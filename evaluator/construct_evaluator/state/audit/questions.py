"""Tells the log when a question was approved in the host's own prompt.

No host reports the answer. But a call that was asked about and then ends was approved.
"""

from __future__ import annotations

from construct_evaluator.state.notes import load, try_save
from construct_evaluator.system.files import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.verdicts import Decision

_KEPT = 100


def note_question(path: str, decision: Decision) -> None:
    rules = [finding.rule for finding in decision.findings if finding.verdict == "ask"]
    try_save(path, {"rules": list(dict.fromkeys(rules))}, _KEPT)


def rules_approved(path: str) -> list[str]:
    """Only the one process that removes the note tells of it."""
    question = load(path)
    return question["rules"] if question and remove(path) else []
