"""Searches of settings that can show no secret, such as `grep ^PORT .env` and `env | grep PATH`."""

from __future__ import annotations

from construct_evaluator.shell.commands import flow
from construct_evaluator.shell.commands.env_files import settings_in
from construct_evaluator.shell.commands.searching.options import search_of
from construct_evaluator.shell.commands.services.wording import Wording, is_secret_name, long_runs
from construct_evaluator.shell.interpret.files.writes import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.commands.calls import Call

# With one of these a search shows lines that it does not match.
_SHOWS_MORE = ("-v", "-A", "-B", "-C", "-z", "-U", "--passthru")
_SHORTEST_NAME = 2


def harmless_names(wording: Wording, search: Call) -> list[str] | None:
    """The plain names that a search is for. None if it is for a secret, or may find anything."""
    sought = search_of(search)
    if (
        sought is None
        or search.has(*_SHOWS_MORE)
        or any(name[1:].isdigit() for name in search.option_names())
    ):
        return None
    pattern = sought[2].replace("\\b", "").replace("\\|", "|").replace("\n", "|").replace(".*", "")
    names = ["".join(letter for letter in one if letter not in "^$()=\\") for one in pattern.split("|")]
    known = wording.entry("shape/credentials")
    for name in names:
        if len(name) < _SHORTEST_NAME or not name.isidentifier() or is_secret_name(name, known):
            return None
        if any(word in name.lower() for word in known["searches"]):
            return None
    return names


def note_harmless_search(wording: Wording) -> None:
    """Mark the `.env` files that a search reads as not shown, if no line that it finds there is a secret."""
    search, line = wording.call, wording.call.line
    feeding = flow.upstream(search)
    if not all(call.run.get("passes-lines") for call in feeding) or not (
        names := harmless_names(wording, search)
    ):
        return
    known = wording.entry("shape/credentials")
    for at, effect in enumerate(line.effects):
        if effect.kind != "read" or effect.call not in (search, *feeding):
            continue
        facts, path = effect.facts, effect.facts["absolute"]
        if (
            not isinstance(path, str)
            or facts["extent"] != "file"
            or not search.names_env_file(str(facts["name"]))
        ):
            continue
        text = text_at(line, path, at)
        if text is not None and (settings := settings_in(text)) is not None:
            found = [
                one.partition("=") for one in settings if any(name.lower() in one.lower() for name in names)
            ]
            if not any(is_secret_name(name, known) or _may_be_secret(value) for name, _, value in found):
                facts["loaded"] = True


def _may_be_secret(value: str) -> bool:
    """An address may hold a password or a key, whatever its setting is called."""
    has_login = "://" in value and ("@" in value or "?" in value)
    return has_login or "password" in value.lower() or bool(long_runs(value))
