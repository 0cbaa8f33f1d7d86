"""Finds the gates that could match an effect, in the tree of `tree.py`.

It may name a gate that does not match. It never leaves out one that would object.
"""

from __future__ import annotations

from construct_evaluator.bundle.format import OF_EACH_FILE
from construct_evaluator.decision.index.tree import Search, everything, marked_gates
from construct_evaluator.model.effects import FILE_EFFECTS, readings
from construct_evaluator.model.globs import names_in
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.world import World


def candidate_gates(effect: Effect, world: World, bundle: Bundle) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each gate after the strictest verdict that it can give, as an index of VERDICTS. Strictest first."""
    search = Search(effect, world, bundle.filed)
    facts = {**effect.facts, **world.given} if world.given else effect.facts
    for name, gates in (bundle.filed(f"{effect.kind} always") or {}).items():
        if not name or name in facts:
            search.found.update(number for number, needs in gates if _may_hold(needs, facts))
    if effect.kind == "run":
        _by_command(search)
    elif effect.kind in FILE_EFFECTS:
        _by_path(search)
    else:
        _by_subject(search)
    if not (search.found or search.doubtful):
        return
    sure, unsure = bundle.filed("ranks")
    ranks = {number: unsure[number] for number in search.doubtful if unsure[number]}
    ranks.update({number: sure[number] for number in search.found})
    for number in sorted(sorted(ranks), key=ranks.__getitem__, reverse=True):
        yield ranks[number], bundle.gate(number)


def _may_hold(needs: list[tuple[str, list[str] | None]], facts: Mapping[str, object]) -> bool:
    for name, values in needs:
        if name in OF_EACH_FILE and facts.get("exact"):
            continue
        value = facts.get(name)
        if not isinstance(value, Unknown) and not (value if values is None else value in values):
            return False
    return True


def _by_subject(search: Search) -> None:
    node, subject = search.node([]), search.effect.subject
    if "marked" not in node:
        search.meet(node, ())
    elif isinstance(subject, Unknown):
        search.doubtful.update(everything(node))
    else:
        from construct_evaluator.model.names import split_url, tool_name

        name = split_url(subject)[1] if search.effect.kind == "fetch" else tool_name(subject)
        search.meet(node, [name.casefold()])


def _by_command(search: Search) -> None:
    facts = search.effect.facts
    for program, operands, maybe_values in readings(facts):
        _by_words(search, [program, *operands], maybe_values)


def _by_words(search: Search, leading: list[str | Unknown], maybe_values: Sequence[int]) -> None:
    facts = search.effect.facts
    words = [*leading, *facts.get("options", ())]
    known = [word.casefold() for word in words if isinstance(word, str)]
    reached: dict[tuple[str, ...], dict[str, Any]] = {(): search.node([])}
    ways: list[tuple[str, ...]] = [()]
    for index, word in enumerate(leading, -1):
        longer = []
        for way in ways:
            if isinstance(word, Unknown):
                search.doubtful.update(reached[way].get("below", ()))
            elif "below" in reached[way]:
                longer.append((*way, word))
                reached[longer[-1]] = search.node(longer[-1])
        # A word that may be an option's value may also be passed over.
        ways = list({*longer, *ways}) if index in maybe_values else longer
        ways = [way for way in ways if "below" in reached[way]]
        if not ways:
            break
    for way, node in reached.items():
        search.meet(node, known)
        if len(known) < len(words) or (way and "unspelt" in facts):
            search.doubtful.update(marked_gates(node))


def _by_path(search: Search) -> None:
    facts = search.effect.facts
    if isinstance(facts["absolute"], Unknown):
        search.doubtful.update(search.node([]).get("below", ()))
        return
    for absolute in {facts["absolute"], facts.get("typed", facts["absolute"])}:
        home = below(search.world.home.casefold(), absolute.casefold())
        starts = {".": search.world.relative(absolute), "~": home, "/": absolute}
        if facts["extent"] != "file":
            from construct_evaluator.decision.index.folders import search_folder

            search_folder(search, absolute, starts)
            continue
        for top, path in starts.items():
            names = names_in(path.casefold()) if path else []
            for node in search.along(top, names) if path else ():
                search.meet(node, names)
