"""Fills in the templates of a rule's message and hint."""

from __future__ import annotations

from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.decision.conditions import evaluate
from construct_evaluator.model.texts import as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.decision.scope import Scope
    from construct_evaluator.model.findings import Finding

_MAX_VALUE = 1000
# This much past the cut is searched for secrets too, so that the cut cannot leave half of one unrecognised.
_MARGIN = 4000


def fill_in(finding: Finding, templates: dict[str, list[Any]], scope: Scope) -> None:
    inner = scope.of(finding.effect)
    if "message" in templates:
        finding.message = worded(templates["message"], inner)
    if "hint" in templates and finding.hint:
        finding.hint = worded(templates["hint"], inner)
    finding.quotes = True


def worded(template: list[Any], scope: Scope) -> str:
    """A value that is not known is shown as `...`, and the rest of the text still stands."""
    parts = template[1:] if template[0] == "join" else [template]
    return "".join(part[1] if part[0] == "const" else _shown(evaluate(part, scope), scope) for part in parts)


def _shown(value: Any, scope: Scope) -> str:
    text = printable(scope.bundle.redactor().text(as_text(value)[: _MAX_VALUE + _MARGIN]))
    return text if len(text) <= _MAX_VALUE else text[:_MAX_VALUE] + "..."
