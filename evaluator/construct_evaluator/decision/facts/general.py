"""The general facts that take a few lines each, in the groups of `policy/facts/`."""

from __future__ import annotations

from construct_evaluator.model.globs import text_matches
from construct_evaluator.model.truth import Unknown, any_of
from construct_evaluator.model.world import normalise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.decision.facts.protocol import FactScope
    from construct_evaluator.model.truth import Truth


# Who acts


def agent(scope: FactScope) -> str:
    return scope.actor.agent or ""


def layer(scope: FactScope) -> str:
    return scope.actor.layer


def effect(scope: FactScope) -> str:
    return scope.effect.kind


# Commands and fetches


def has(scope: FactScope, *options: str) -> Truth:
    from construct_evaluator.decision.matching.commands import has_option

    return any_of(has_option(option, scope.effect.facts) for option in options)


def env(scope: FactScope, name: str) -> str | Unknown:
    return scope.effect.facts.get("environment", {}).get(name, "")


def domain(scope: FactScope) -> str | Unknown:
    from construct_evaluator.model.names import split_url

    url = scope.effect.subject
    return url if isinstance(url, Unknown) else split_url(url)[1]


# Files


def recursive(scope: FactScope) -> bool:
    return scope.effect.facts["extent"] != "file"


def located(scope: FactScope) -> bool:
    return not isinstance(scope.effect.facts["path"], Unknown)


def ignored(scope: FactScope) -> Truth:
    path = scope.effect.facts["absolute"]
    return path if isinstance(path, Unknown) else scope.world.ignored(path)


def exists(scope: FactScope, path: str) -> bool:
    return bool(path) and scope.world.kind(scope.world.absolute(path)) is not None


def text_of(scope: FactScope, path: str) -> str:
    return scope.world.text(normalise(scope.world.absolute(path))) or ""


# Git


def branch(scope: FactScope) -> str | Unknown:
    folder = scope.effect.facts.get("cwd", scope.world.root)
    return folder if isinstance(folder, Unknown) else scope.world.branch(folder)


def files(scope: FactScope) -> Unknown:
    return Unknown("the files committed")


def revision(scope: FactScope) -> str | Unknown:
    facts = scope.effect.facts
    folder, source = facts.get("cwd", scope.world.root), facts.get("source")
    if not isinstance(folder, str) or not isinstance(source, str):
        return Unknown("the commit pushed")
    return scope.world.commit(folder, source)


# Text and lists


def matches(scope: FactScope, path: str, *globs: str) -> bool:
    from construct_evaluator.decision.matching.paths import path_matches

    return path_matches(globs, path, scope.world)


def like(scope: FactScope, text: str, *patterns: str) -> bool:
    return text_matches(patterns, text)


def contains(scope: FactScope, text: str, *parts: str) -> bool:
    return any(part in (as_searched(text, part) if "\n" in part else text) for part in parts)


def regex(scope: FactScope, text: str, expression: str) -> bool:
    import re

    return re.search(expression, as_searched(text, expression)) is not None


def as_searched(text: str, sought: str) -> str:
    """A file from Windows is searched as any other, unless its line ends or its first mark are sought."""
    if any(mark in sought.lower() for mark in ("\r", "\\r", "\\x0d", "\ufeff", "\\ufeff")):
        return text
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def lower(scope: FactScope, text: str) -> str:
    return text.lower()


def count(scope: FactScope, value: Any) -> int:
    return len(value) if isinstance(value, (str, list, tuple, dict)) else 0
