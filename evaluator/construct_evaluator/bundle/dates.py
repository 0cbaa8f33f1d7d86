"""A rule as it holds on one day. The evaluator reads the dates, so that an exception ends with no sync.

off_until  the last day on which the rule is disabled
dated      adjustments in order of precedence: each has its last day as `until`, and the keys that it changes
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_of(rule: dict[str, Any], today: str) -> dict[str, Any] | None:
    """None while it is disabled."""
    if today <= rule.get("off_until", ""):
        return None
    for changes in rule.get("dated", ()):
        if today <= changes["until"]:
            return with_changes(rule, changes)
    return rule


def with_changes(rule: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A change to None takes the key away."""
    changed = {**rule, **changes}
    return {key: value for key, value in changed.items() if value is not None or key not in changes}


def versions_of(rule: dict[str, Any]) -> list[dict[str, Any]]:
    """Every form that a rule may have on some day."""
    return [*(with_changes(rule, changes) for changes in rule.get("dated", ())), rule]
