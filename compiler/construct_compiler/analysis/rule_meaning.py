"""A rule of a bundle, and what is left of it once everything that changes no verdict is taken away."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from construct_evaluator.decision.rules.contracts import SIDES

Node = list[Any]
_WORDING = ("id", "source", "message", "hint", "advise", "consumer", "filled", "adjusted")
_UNORDERED = {"on", "patterns", "lines", "specialists", "producers", "require", "ensure"}


@dataclass(frozen=True, eq=False)
class Rule:
    """A gate, a fence or a contract in the bundle's form, with the outside facts of its policy."""

    kind: str
    document: dict[str, Any]
    outside: dict[str, Any]

    @property
    def id(self) -> str:
        return str(self.document["id"])

    @cached_property
    def meaning(self) -> str:
        """Equal for two rules that differ only in names, wording, order and place."""
        return json.dumps([self.kind, self._unworded(self.document)], sort_keys=True)

    def _unworded(self, part: dict[str, Any]) -> dict[str, Any]:
        # What a trigger tells is what it does.
        wording = ("id", "source", "hint") if self.kind == "trigger" else _WORDING
        plain = {name: value for name, value in part.items() if name not in wording}
        for name in plain.keys() & {"on", "lines", "require", "ensure"}:
            plain[name] = [self._unworded(one) for one in plain[name]]
        for name in plain.keys() & _UNORDERED:
            plain[name] = plain[name] and sorted({json.dumps(one, sort_keys=True) for one in plain[name]})
        return {**plain, "when": canonical(part.get("when"), self.outside, {})}

    def effects(self) -> list[str]:
        if self.kind == "contract":
            return [kind for kind, names in SIDES.items() if any(self.document[name] for name in names)]
        lines = self.document["lines" if self.kind == "fence" else "on"]
        kinds = [line["effect"] for line in lines]
        if self.kind == "fence":
            kinds.append("dispatch")  # A fence forbids every dispatch that it does not allow.
        return list(dict.fromkeys(kinds))


def rules_in(document: dict[str, Any]) -> list[Rule]:
    outside = document.get("records", {}).get("fact", {})
    return [
        Rule(kind, one, outside) for kind in ("gate", "fence", "contract") for one in document[f"{kind}s"]
    ]


def canonical(node: Node | None, outside: dict[str, Any], variables: dict[str, Any], depth: int = 0) -> Any:
    """A condition without its labels and the names of its variables."""

    def inner(part: Node) -> Any:
        return canonical(part, outside, variables, depth)

    match node:
        case ["var", name]:
            return ["var", variables.get(name, name)]
        case ["outside", *_, name]:
            return ["outside", outside.get(name)]
        case ["call", name, arguments, named, _]:
            return [name, sorted(named), *map(inner, [*arguments, *(named[key] for key in sorted(named))])]
        case ["all" | "any" as word, name, listed, body]:
            return [word, inner(listed), canonical(body, outside, {**variables, name: [depth]}, depth + 1)]
        case ["get", target, name]:
            return ["get", inner(target), name]
        case [str(word), *parts] if word not in ("const", "fact"):
            return [word, *map(inner, parts)]
    return node
