"""Facts for the `quality` pack."""

from __future__ import annotations

from construct_evaluator.decision.facts.content import text_before
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.decision.facts.protocol import FactScope


def json_errors(scope: FactScope, comments: bool, *template_markers: str) -> list[str] | Unknown:
    from construct_evaluator.content.formats.jsonc import error_in

    after = scope.fact("content")
    if isinstance(after, Unknown):
        return after
    error = error_in(after, comments, template_markers) if after else None
    before = text_before(scope) if error else ""
    if before and error_in(before):
        if error_in(before, comments=True) and "\n<<<<<<< " not in "\n" + before:
            return []
        error = error_in(after, comments or not error_in(before, comments=True), template_markers)
    return [error] if error else []


def changed_sections(scope: FactScope, *names: str) -> list[str] | Unknown:
    from construct_evaluator.content.formats.sections import is_under, sections_in
    from construct_evaluator.decision.facts.change import changed_keys, is_sought

    keys = changed_keys(scope)
    if not isinstance(keys, Unknown):
        return [f"[{name}]" for name in names if any(is_under(key, name) for key in keys)]
    old, after = sections_in(text_before(scope), names), scope.fact("content")
    if isinstance(after, Unknown):
        changed = [name for name, lines in old.items() if is_sought(scope, "\n".join(lines))]
    else:
        # Otherwise a file could be made malformed first, and then mended with other settings.
        new = sections_in(after, names)
        changed = [name for name in names if old.get(name) != new.get(name)]
    return [f"[{name}]" for name in changed] or keys
