"""Finds the gates that could match an effect, in the tree that `filing.py` builds.

It may name a gate that does not match. It never leaves out one that would object.
"""

from __future__ import annotations

from construct_evaluator.effects import FILE_EFFECTS
from construct_evaluator.truth import Unknown
from construct_evaluator.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence
    from typing import Any

    from construct_evaluator.bundle import Bundle
    from construct_evaluator.effects import Effect
    from construct_evaluator.world import World

STARTS, ENDS, HOLDS = range(3)


def node_name(kind: str, way: Sequence[str]) -> str:
    return "\0".join((kind, *way)).casefold()


def candidate_gates(effect: Effect, world: World, bundle: Bundle) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each gate after the strictest verdict that it can give, as an index of VERDICTS. Strictest first."""
    search = Search(effect, world, bundle)
    if effect.kind == "run":
        search.command()
    elif effect.kind in FILE_EFFECTS:
        search.path()
    else:
        search.subject()
    sure, unsure = bundle.filed("ranks")
    ranks = {number: unsure[number] for number in search.doubtful if unsure[number]}
    ranks.update({number: sure[number] for number in search.found})
    for number in sorted(sorted(ranks), key=ranks.__getitem__, reverse=True):
        yield ranks[number], bundle.gate(number)


class Search:
    """`found` gates may match. `doubtful` ones can at most be unknown to match."""

    __slots__ = ("bundle", "doubtful", "effect", "found", "world")

    def __init__(self, effect: Effect, world: World, bundle: Bundle) -> None:
        self.effect = effect
        self.world = world
        self.bundle = bundle
        self.found: set[int] = set(bundle.filed(f"{effect.kind} always") or ())
        self.doubtful: set[int] = set()

    def node(self, way: Sequence[str]) -> dict[str, Any]:
        return self.bundle.filed(node_name(self.effect.kind, way)) or {}

    def meet(self, node: dict[str, Any], names: Collection[str]) -> None:
        """Take the node's own gates, bar those whose mark none of the case-folded names has."""
        self.found.update(node.get("here", ()))
        for (side, size), marked in node.get("marked", {}).items():
            if side == HOLDS:
                met = set(filter("\0".join(names).__contains__, marked))
            else:
                met = {name[:size] if side == STARTS else name[-size:] for name in names}
            self.found.update(*map(marked.get, met & marked.keys()))

    def subject(self) -> None:
        node, subject = self.node([]), self.effect.subject
        if "marked" not in node:
            self.meet(node, ())
        elif isinstance(subject, Unknown):
            self.doubtful.update(everything(node))
        else:
            from construct_evaluator.rules.triggers import split_url, tool_name

            name = split_url(subject)[1] if self.effect.kind == "fetch" else tool_name(subject)
            self.meet(node, [name.casefold()])

    def command(self) -> None:
        facts = self.effect.facts
        leading = [facts.get("program", ""), *facts.get("operands", ())]
        words = [*leading, *facts.get("options", ())]
        known = [word.casefold() for word in words if isinstance(word, str)]
        reached: dict[tuple[str, ...], dict[str, Any]] = {(): self.node([])}
        ways: list[tuple[str, ...]] = [()]
        for index, word in enumerate(leading, -1):
            longer = []
            for way in ways:
                if isinstance(word, Unknown):
                    self.doubtful.update(reached[way].get("below", ()))
                elif "below" in reached[way] and (*way, word) not in reached:
                    reached[(*way, word)] = self.node([*way, word])
                    longer.append((*way, word))
                elif (*way, word) in reached:
                    longer.append((*way, word))
            ways = list({*longer, *ways}) if index in facts.get("maybe_values", ()) else longer
            ways = [way for way in ways if "below" in reached[way]]
            if not ways:
                break
        for node in reached.values():
            self.meet(node, known)
            if len(known) < len(words):
                self.doubtful.update(marked_gates(node))

    def path(self) -> None:
        facts = self.effect.facts
        if isinstance(facts["absolute"], Unknown):
            self.doubtful.update(self.node([]).get("below", ()))
            return
        for absolute in {facts["absolute"], facts.get("typed", facts["absolute"])}:
            home = below(self.world.home.casefold(), absolute.casefold())
            starts = {".": self.world.relative(absolute), "~": home, "/": absolute}
            if facts["extent"] != "file":
                from construct_evaluator.index.folders import search_folder

                search_folder(self, absolute, starts)
                continue
            for top, path in starts.items():
                names = names_in(path) if path else []
                for node in self.along(top, names) if path else ():
                    self.meet(node, names)

    def along(self, top: str, names: list[str]) -> Iterator[dict[str, Any]]:
        """The nodes from `top` toward a path, as far as there are any."""
        for count in range(len(names) + 1):
            node = self.node([top, *names[:count]])
            yield node
            if "below" not in node:
                return


def names_in(path: str) -> list[str]:
    return [name for name in path.casefold().split("/") if name and name != "."]


def marked_gates(node: dict[str, Any]) -> list[int]:
    return [one for marked in node.get("marked", {}).values() for some in marked.values() for one in some]


def everything(node: dict[str, Any]) -> list[int]:
    return [*node.get("here", ()), *marked_gates(node), *node.get("below", ())]
