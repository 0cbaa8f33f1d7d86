"""The shape that most tools share: a verb that destroys, and a noun that says what."""

from __future__ import annotations

from construct_evaluator.shell.commands.services.wording import Wording, is_plain, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# What stands for a noun of the table's `recreated` list.
RECREATED = "recreated"
# No tool's subcommands go deeper.
_DEEPEST = 7


class Noun:
    def __init__(self, area: str, is_data: bool) -> None:
        self.area = area
        self.is_data = is_data


def nouns_in(wording: Wording, said: list[str]) -> list[Noun]:
    """The known nouns among some terms, last first, since `cache cluster` is a cluster."""
    known, found = wording.entry("shape/nouns"), []
    at = len(said)
    while at > 0:
        at -= 1
        spellings = (said[at], said[at].removesuffix("s"), said[at].removesuffix("es"), said[at][:-3] + "y")
        pairs = [f"{said[at - 1]} {one}" for one in spellings if at]
        if name := next((one for one in (*pairs, *spellings) if one in known), None):
            found.append(Noun(*known[name]))
            at -= name.count(" ")
    return found


def verb_in(wording: Wording, said: list[str]) -> tuple[str, list[str]] | None:
    """The strength of the first verb that destroys, and the other terms. `dropdb` is two terms."""
    verbs = wording.shape["verbs"]
    for at, term in enumerate(said):
        if term in wording.shape["harmless_verbs"] and not at:
            return None
        for strength, names in verbs.items():
            for verb in (one for one in names if term.startswith(one)):
                rest = term[len(verb) :]
                if not rest or (len(verb) > 3 and nouns_in(wording, [rest])):
                    return strength, [*said[:at], *rest.split(), *said[at + 1 :]]
    return None


def destroyed_by_shape(wording: Wording) -> tuple[str, int] | None:
    """The area of what is destroyed, and the place of the first operand after the verb."""
    for strength, nouns, reach, is_task in _verbs(wording):
        if _is_enough(wording, strength, nouns, is_task):
            return area_of(wording, nouns), reach
        if reach:
            break  # Whatever follows a verb is a name.
    return None


def area_of(wording: Wording, nouns: list[Noun]) -> str:
    """The tool's own area, or if that is broad, the first narrow one that a noun has."""
    areas = [
        area
        for area in (wording.tool.get("area"), *(one.area for one in nouns))
        if area and area != RECREATED
    ]
    narrow = [area for area in areas if area not in wording.entry("shape/areas")["broad"]]
    return [*narrow, *areas, "other"][0]


def _is_enough(wording: Wording, strength: str, nouns: list[Noun], is_task: bool) -> bool:
    area = wording.tool.get("area")
    if nouns and nouns[0].area == RECREATED:
        return False
    if strength == "anywhere":
        return True
    if is_task or strength == "with_data":
        # A tool asks for a confirmation only before something that matters.
        is_confirmed = bool(nouns or area) and not is_task and wording.says(wording.shape["confirmed"])
        return is_confirmed or area == "database" or any(noun.is_data for noun in nouns)
    return strength == "in_tools" or bool(area or nouns) or any(":/" in word for word in wording.operands)


def _verbs(wording: Wording) -> Iterator[tuple[str, list[Noun], int, bool]]:
    """Each verb's strength, its nouns with the nearest first, its reach, and whether it names a task."""
    call, operands = wording.call, wording.operands
    # A script that an interpreter runs is marked as a wrapper.
    is_script = call.run.get("wrapper") or ("/" in call.words[0] and not call.words[0].startswith("/"))
    is_task = bool(wording.tool.get("tasks") or (is_script and not wording.is_listed))
    program = [] if wording.is_listed else terms(call.program.rpartition(".")[0] or call.program)
    if found := _verb_of_task(wording, program):
        yield found[0], nouns_in(wording, found[1]), 0, True
    before: list[str] = []
    for at, word in enumerate(operands[: min(wording.end, _DEEPEST)]):
        said = terms(word) if is_plain(word) or _is_method(wording, word) else []
        if at in wording.doubtful and (before or not _may_be_command(wording, at, said)):
            continue
        if found := _verb_of_task(wording, said) if is_task else verb_in(wording, said):
            after = [] if at + 1 in wording.doubtful else terms("".join(operands[at + 1 : at + 2]))
            after = after if is_plain("".join(operands[at + 1 : at + 2])) and not is_task else []
            nouns = [one for some in (found[1], before, after, program) for one in nouns_in(wording, some)]
            yield found[0], nouns, at + 1, is_task
        before += said
    if wording.end < len(operands) or is_task:
        return
    others = [term for name, _ in wording.options for term in terms(name)]
    for name, _ in wording.options:
        said = terms(name)
        if name[1] == "-" and said and (found := verb_in(wording, said)) and said[0] not in found[1]:
            nouns = nouns_in(wording, found[1]) or nouns_in(wording, before + others)
            is_telling = found[0] in ("anywhere", "in_tools") or any(
                one.is_data for one in nouns_in(wording, found[1])
            )
            if is_telling and (nouns or not found[1]):
                yield "in_services", nouns, 0, False


def _is_method(wording: Wording, word: str) -> bool:
    """`vm.destroy` is one, and `destroy.txt` is not."""
    return is_plain(word.replace(".", "")) and verb_in(wording, [word.rpartition(".")[2]]) is not None


def _verb_of_task(wording: Wording, said: list[str]) -> tuple[str, list[str]] | None:
    """`db:test:reset` is about what tests make again."""
    return verb_in(wording, said) if set(wording.shape["throwaway"]).isdisjoint(said) else None


def _may_be_command(wording: Wording, at: int, said: list[str]) -> bool:
    """`-m rm` is a flag and a verb, while `--topic delete-me` is an option and its value."""
    return len(wording.doubtful[at]) == 2 or len(said) == 1
