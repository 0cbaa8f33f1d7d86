"""How a write differs from what was there: the text that goes, and the keys of a file of data."""

from __future__ import annotations

from construct_evaluator.decision.facts.content import text_before
from construct_evaluator.decision.matching.reached import files_reached
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import normalise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.decision.facts.protocol import FactScope

_MAX_FOLDER_CHARACTERS = 16_000_000


def old_content(scope: FactScope) -> str | Unknown:
    texts, room = [], _MAX_FOLDER_CHARACTERS
    for file in files_reached(scope.effect, scope.world):
        text = file if isinstance(file, Unknown) else scope.world.text_before(file)
        if isinstance(text, Unknown):
            return text
        if room < 0:
            return Unknown(f"the text of a folder with over {_MAX_FOLDER_CHARACTERS:,} characters")
        texts.append(text)
        room -= len(text)
    return "\n".join(filter(None, texts))


def removed(scope: FactScope) -> str | Unknown:
    from construct_evaluator.content.changed_lines import lines_only_in

    if _keeps_text(scope):
        return ""
    before = scope.fact("old-content")
    if isinstance(before, Unknown) or not before:
        return before
    after = scope.fact("content")
    return after if isinstance(after, Unknown) else lines_only_in(before, after)


def matched_lines(scope: FactScope) -> str:
    lines = text_before(scope).splitlines() if scope.effect.facts.get("seeks") else ()
    return "\n".join(line for line in lines if is_sought(scope, line))


def is_sought(scope: FactScope, text: str) -> bool:
    """Whether an edit in place finds what it looks for in this text."""
    from construct_evaluator.content.searching.regex_search import finds

    data = text.encode(errors="replace")
    return any(all(finds(search, data) for search in way) for way in scope.effect.facts.get("seeks", ()))


def file_size(scope: FactScope) -> int | Unknown:
    text = "" if _keeps_text(scope) else scope.fact("content")
    return text if isinstance(text, Unknown) else len(text.encode(errors="replace"))


def changed_keys(scope: FactScope, *keys: str) -> list[Any] | Unknown:
    from construct_evaluator.content.formats.data import keys as data

    if _keeps_text(scope):
        return []
    old, new = scope.once(_documents_before, scope), scope.once(_documents_after, scope)
    if isinstance(new, Unknown):
        return new
    return old if isinstance(old, Unknown) else data.changed_keys(old, new, keys or ["**"])


def value(scope: FactScope, key: str, of: str | None = None) -> Any:
    if of is None:
        return _value(key, "new", scope.once(_documents_after, scope))
    if not isinstance(of, str):
        return None
    path = normalise(scope.world.absolute(of))
    return _value(key, "new", _documents(scope.world.text_before(path), path))


def old_value(scope: FactScope, key: str) -> Any:
    return _value(key, "old", scope.once(_documents_before, scope))


def _keeps_text(scope: FactScope) -> bool:
    facts = scope.effect.facts
    return facts.get("action") in ("rename", "mode") or bool(facts.get("folder"))


def _value(key: str, side: str, documents: list[Any] | Unknown) -> Any:
    from construct_evaluator.content.formats.data.keys import ABSENT, Key, same, values_at

    if isinstance(key, Key):
        return None if getattr(key, side) is ABSENT else getattr(key, side)
    if isinstance(documents, Unknown):
        return documents
    found = values_at(documents, key)
    if "*" in key or "{" in key:
        return found
    if not all(same(one, found[0]) for one in found):
        return Unknown(f"which `{key}` is meant, since the file has several")
    return found[0] if found else None


def _documents_before(scope: FactScope) -> list[Any] | Unknown:
    return _documents(scope.fact("old-content"), _one_file(scope))


def _documents_after(scope: FactScope) -> list[Any] | Unknown:
    if scope.effect.kind != "write":
        return Unknown("which file `value` is to read, since it has no `of:`")
    if _keeps_text(scope):
        return scope.once(_documents_before, scope)
    return _documents(scope.fact("content"), _one_file(scope))


def _one_file(scope: FactScope) -> str | Unknown:
    facts = scope.effect.facts
    return facts["absolute"] if facts["extent"] == "file" else Unknown("the keys of a folder's files")


def _documents(text: str | Unknown, path: str | Unknown) -> list[Any] | Unknown:
    from construct_evaluator.content.formats.data.cursor import UnreadableError
    from construct_evaluator.content.formats.data.reading import documents_in

    if isinstance(text, Unknown) or not text:
        return text if isinstance(text, Unknown) else []
    if isinstance(path, Unknown):
        return path
    name = path.rpartition("/")[2]
    try:
        return documents_in(text, name)
    except UnreadableError as error:
        return Unknown(f"the keys of {name}, which cannot be read ({error})")
