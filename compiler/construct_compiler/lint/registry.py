"""Finds the rules, which are the modules of the `rules` package."""

import os
from functools import cache
from importlib import import_module
from typing import Any

FOLDER = os.path.join(os.path.dirname(__file__), "rules")


@cache
def all_rules() -> dict[str, Any]:
    """Each rule's module, by its code."""
    names = sorted(name[:-3] for name in os.listdir(FOLDER) if name.endswith(".py") and name[0] != "_")
    return {name.replace("_", "-"): import_module(f"{__package__}.rules.{name}") for name in names}


@cache
def rules_with(function: str, kind: str = "") -> dict[str, Any]:
    rules = all_rules().items()
    return {code: rule for code, rule in rules if function in vars(rule) and (not kind or kind in rule.KINDS)}


def summary(code: str) -> str:
    rule = all_rules().get(code)
    return str(rule.__doc__).partition("\n")[0] if rule else code.replace("-", " ").capitalize() + "."
