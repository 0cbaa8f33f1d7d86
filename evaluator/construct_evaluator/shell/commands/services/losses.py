"""Says what a command destroys elsewhere: by its tool's phrases, as a request, or by its shape."""

from __future__ import annotations

from construct_evaluator.model.names import split_url
from construct_evaluator.shell.commands.services.verbs import destroyed_by_shape
from construct_evaluator.shell.commands.services.wording import Wording, long_runs, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Facts

_MOST_NAMES = 6


def note_loss(wording: Wording, run: Facts) -> None:
    found = _loss(wording)
    if found is None or wording.says(
        [*wording.shape["help"], *wording.shape["dry_run"], *wording.tool.get("dry_run", ())]
    ):
        return
    area, reach, names = found
    if area in ("database", "volume") and _is_throwaway(wording, names):
        return
    command = [word for at, word in enumerate(wording.operands[:reach]) if at not in wording.doubtful]
    action = " ".join(map(_safe, [wording.call.program, *command]))
    listed = ", ".join(map(_safe, names[:_MOST_NAMES]))
    if len(names) > _MOST_NAMES:
        listed += f" and {len(names) - _MOST_NAMES} more"
    run["destroys"] = area
    run["destroyed"] = [f"{action}: {listed}" if listed else action]


def _loss(wording: Wording) -> tuple[str, int, list[str]] | None:
    """The area, how many operands say what is done, and what it is done to."""
    tool = wording.tool
    length, reach = wording.best(tool.get("requests", ()))
    if length or "clients" in tool:
        from construct_evaluator.shell.commands.services.requests import destroying_code, destroying_request

        names = destroying_request(wording, reach) if length else destroying_code(wording)
        if names or length:
            return (tool.get("area", "http"), reach, names) if names else None
    has_shape = "area" in tool or tool.get("tasks") or not wording.is_listed
    destroys = [*tool.get("destroys", {}).items()]
    if not wording.is_listed:
        destroys += wording.shape["destroys"].items()
    (length, reach), area = max(((wording.best(some), area) for area, some in destroys), default=((0, 0), ""))
    spared = wording.best(tool.get("spares", ()))[0]
    if length > spared:
        # A phrase for a sync reaches over the places, which are its names.
        return area, 0 if area == "sync" else reach, wording.names(0 if area == "sync" else reach)
    if spared or not has_shape or wording.says(wording.shape["spares"]):
        return None
    if found := destroyed_by_shape(wording) or _step_back_in_production(wording):
        return found[0], found[1], wording.names(found[1])
    return None


def _step_back_in_production(wording: Wording) -> tuple[str, int] | None:
    """Undoing one migration drops what it added, which matters only where the data does."""
    said = [term for word in wording.operands[: wording.end] for term in terms(word)]
    migrates = "database" in wording.tool.get("destroys", {}) or wording.tool.get("area") == "database"
    if migrates and not set(wording.shape["in_production"]).isdisjoint(said) and _is_production(wording):
        return "database", wording.end
    return None


def _is_production(wording: Wording) -> bool:
    settings = [
        value for name, value in wording.call.run["environment"].items() if name.endswith(("ENV", "URL"))
    ]
    words = [*wording.operands, *(value for _, value in wording.options), *settings]
    return any(
        term in wording.shape["production"] for word in words if isinstance(word, str) for term in terms(word)
    )


def _is_throwaway(wording: Wording, names: list[str]) -> bool:
    """What a cloud holds is never taken for one, whatever it is called."""
    if wording.tool.get("area") in wording.entry("shape/areas")["broad"] or _is_production(wording):
        return False
    environment, shape = wording.call.run["environment"], wording.shape
    if any(environment.get(name) == "test" or f"{name}=test" in names for name in shape["test_settings"]):
        return True
    return bool(names) and all(is_throwaway_name(name, shape["throwaway"]) for name in names)


def is_throwaway_name(name: str, marks: list[str]) -> bool:
    """Only the last name of a path or an address counts."""
    return not set(marks).isdisjoint(terms(name.partition("?")[0].rpartition("/")[2]))


def _safe(word: str) -> str:
    """A name as a question may show it: with no password, query, text, or anything like a token."""
    if "://" in word:
        scheme, host, rest = split_url(word)
        word = f"{scheme}://{host}{rest}"
    word = word.partition("?")[0].partition("=")[0]
    if "@" in word and ":" in word.rpartition("@")[0]:
        word = word.rpartition("@")[2]
    for run in long_runs(word):
        word = word.replace(run, "…")
    return "…" if len(word.split()) > 1 else word[:120]
