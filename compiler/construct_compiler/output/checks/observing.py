"""Says that a whole pack or project is not enforced, since one line is easy to forget."""

from collections.abc import Iterator
from datetime import date

from construct_compiler.base.diagnostics import Diagnostic
from construct_compiler.source.language.resolving.adjustments import EVERYTHING
from construct_compiler.source.language.resolving.policy import Policy
from construct_evaluator.bundle.dates import as_of
from construct_evaluator.system.plurals import counted


def observed_groups(policy: Policy) -> Iterator[Diagnostic]:
    today = date.today().isoformat()
    rules = [as_of(one.lowered, today) or {} for one in policy.checked]
    in_force = {one.id: one for one in policy.adjustments if not one.until or one.until.isoformat() >= today}
    for name, adjust in in_force.items():
        reached = [one for one in rules if one.get("adjusted") == name != one["id"] and one.get("observe")]
        if reached:
            what = "the project" if name == EVERYTHING else f"the pack `{name}`"
            until = f" until {adjust.until}" if adjust.until else ""
            message = f"{what} only observes{until}, so {counted(len(reached), 'rule')} will stop nothing"
            advice = "`final` rules still hold. `construct report` shows what the others would have said"
            yield Diagnostic(
                "observing", message, adjust.span, f"{advice}; remove this line to enforce", "warning"
            )
