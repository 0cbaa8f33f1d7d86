"""Paths and texts that are made from others."""

from __future__ import annotations

from construct_evaluator.decision.facts.general import as_searched
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.decision.facts.protocol import FactScope


def parent(scope: FactScope, path: str) -> str:
    return path.rstrip("/").rpartition("/")[0] or ("/" if path.startswith("/") else ".")


def basename(scope: FactScope, path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def stem(scope: FactScope, path: str) -> str:
    name = basename(scope, path)
    return name.rpartition(".")[0] or name


def ancestors(scope: FactScope, path: str) -> list[str]:
    folders = []
    while path not in (".", "/"):
        path = parent(scope, path)
        folders.append(path)
    return folders


def nearest(scope: FactScope, path: str, *names: str) -> str:
    world = scope.world
    for folder in ancestors(scope, path):
        if any(world.kind(world.absolute(f"{folder}/{name}")) for name in names):
            return folder
    return "."


def capture(scope: FactScope, text: str, expression: str) -> str:
    import re

    found = re.search(expression, as_searched(text, expression))
    if found is None:
        return ""
    groups = found.groups() or (found[0],)
    return next((group for group in groups if group is not None), "")


def replace(scope: FactScope, text: str, old: str, new: str) -> str:
    return text.replace(old, new) if old else text


def item(scope: FactScope, items: Any, position: Any) -> Any:
    if not isinstance(items, (list, tuple)) or not isinstance(position, int) or not position:
        return ""
    counted = items[:position] if position > 0 else items[::-1][:-position]
    # An unknown word of a command may be any number of words, so it hides the places beyond it.
    for one in counted:
        if isinstance(one, Unknown):
            return one
    return counted[-1] if len(counted) == abs(position) else ""
