"""Whether an edit of a host's settings leaves our hooks whole and on. In any doubt it does not."""

from __future__ import annotations

import json

from construct_evaluator.content.formats.jsonc import blank_comments, blank_extras
from construct_evaluator.content.formats.schemas import is_plainly_valid, unfolded
from construct_evaluator.model.globs import text_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.decision.facts.protocol import FactScope

_OURS = "construct_evaluator/launcher.sh"
_BOM = "\ufeff"


def keeps_hooks(scope: FactScope) -> bool:
    facts, world = scope.effect.facts, scope.world
    path = facts["path"]
    file = scope.bundle.table("wiring").get(path) if isinstance(path, str) else None
    if not file or facts["extent"] != "file" or facts.get("action") not in ("create", "change"):
        return False
    text, absolute = scope.fact("content"), scope.effect.known_path
    old_text = world.text(absolute) if world.kind(absolute) else "{}"
    if not isinstance(text, str) or old_text is None:
        return False
    try:
        old, new = json.loads(blank_extras(old_text).strip() or "{}"), _as_the_host_reads(text, file)
        return (
            isinstance(old, dict)
            and isinstance(new, dict)
            and is_plainly_valid(unfolded(file["schema"]), new)
            and _our_entries(old, file["in_place"]) == _our_entries(new, file["in_place"])
            and not any(_is_set(new, keys, values) for keys, values in file["switches"])
            and _variables(old, file["variables"]) == _variables(new, file["variables"])
        )
    except (ValueError, RecursionError):
        return False


def _as_the_host_reads(text: str, file: dict[str, Any]) -> Any:
    """Raises ValueError for a text that the host may refuse."""
    refuses = file["refuses"]
    if 0 < file["max_bytes"] < len(text.encode()):
        raise ValueError("too large")
    if "bom" in refuses and text.startswith(_BOM):
        raise ValueError("a byte order mark")
    text = text.removeprefix(_BOM)
    if "comments" not in refuses:
        text = blank_comments(text)
    settings = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    if "slashes-in-strings" in refuses and any(mark in json.dumps(settings) for mark in ("//", "/*")):
        raise ValueError("the host takes part of a string for a comment")
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("hosts differ on which of two equal keys counts")
    return dict(pairs)


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _our_entries(settings: dict[str, Any], in_place: bool) -> list[str]:
    """Each handler of ours with its event and its group's keys, and with its position if that matters."""
    found = []
    hooks = settings.get("hooks")
    for event, entries in hooks.items() if isinstance(hooks, dict) else ():
        for at, entry in enumerate(entries if isinstance(entries, list) else ()):
            is_group = isinstance(entry, dict) and isinstance(entry.get("hooks"), list)
            group = {**entry, "hooks": None} if is_group else None
            for inner, handler in enumerate(entry["hooks"] if is_group else [entry]):
                if _OURS in str(handler):
                    position = [at, inner] if in_place else None
                    found.append(json.dumps([event, group, handler, position], sort_keys=True))
    return sorted(found)


def _is_set(settings: Any, keys: list[str], values: list[Any]) -> bool:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return any(one in values for one in (settings if isinstance(settings, list) else [settings]))


def _variables(settings: dict[str, Any], names: list[str]) -> dict[str, Any]:
    given = settings.get("env")
    pairs = given.items() if isinstance(given, dict) else ()
    return {name: value for name, value in pairs if text_matches(names, name)}
