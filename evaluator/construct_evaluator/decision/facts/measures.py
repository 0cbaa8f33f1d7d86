"""Cuts a text into what a rule can count or compare: lines, matches and numbers."""

from __future__ import annotations

from construct_evaluator.decision.facts.general import as_searched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.decision.facts.protocol import FactScope


def lines(scope: FactScope, text: str) -> list[str]:
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []


def find_all(scope: FactScope, text: str, expression: str) -> list[str]:
    import re

    pattern = re.compile(expression)
    found = (match[min(pattern.groups, 1)] for match in pattern.finditer(as_searched(text, expression)))
    return [one for one in found if one is not None]


def lowered(scope: FactScope, before: Any, after: Any) -> bool:
    new = _numbers_by_words(after)
    for words, numbers in _numbers_by_words(before).items():
        old, now = sorted(numbers, reverse=True), sorted(new.get(words, ()), reverse=True)
        # A bound of 0 demands nothing, so it may go.
        if any(one < was for was, one in zip(old, now)) or any(old[len(now) :]):
            return True
    return False


def _numbers_by_words(values: Any) -> dict[str, list[float]]:
    """The last number in each value, by the letters before it. True counts as 1."""
    import re

    found: dict[str, list[float]] = {}
    for value in values if isinstance(values, list) else [values]:
        if isinstance(value, (int, float)):
            found.setdefault("", []).append(value)
        elif isinstance(value, str) and (numbers := list(re.finditer(r"-?[0-9]+(?:\.[0-9]+)?", value))):
            words = "".join(filter(str.isalpha, value[: numbers[-1].start()])).lower()
            found.setdefault(words, []).append(float(numbers[-1][0]))
    return found
