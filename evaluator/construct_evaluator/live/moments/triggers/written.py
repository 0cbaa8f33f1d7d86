"""The files that a call really wrote, for triggers. They are noted before it and compared after it."""

from __future__ import annotations

import os

from construct_evaluator.model.effects import Effect, is_opaque
from construct_evaluator.model.paths import file_effect
from construct_evaluator.state.notes import load, save
from construct_evaluator.system.files import change_stamp, key_of, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from construct_evaluator.model.facts import Action
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.world import World
    from construct_evaluator.state.session.history import History

_KEPT = 20
_MAX_TEXTS = 500
_MAX_CHARACTERS = 4 * 1024 * 1024


def note_files(history: History, findings: list[Finding]) -> None:
    """Raises OSError."""
    world, files = history.world, _named_files(history)
    note: dict[str, Any] = {"tree": world.root, "stamps": {file: _stamp(file) for file in files}}
    if any(map(_may_write_others, history.event.effects)):
        from construct_evaluator.state.hidden_writes.before_edit import tree_note
        from construct_evaluator.system.git import GitError

        try:
            note.update(tree_note(history))
            # Git has the old text of every other file.
            files += [f"{world.root}/{path}" for path in note["snapshot"]["files"]]
        except GitError as error:
            findings += _not_compared(history, error)
    if files or "snapshot" in note:
        note["texts"] = _texts(files[:_MAX_TEXTS], world) if _reads_text(history) else {}
        note["strays"] = sorted(_strays(history))
        save(_note_path(history), note, keep=_KEPT)


def files_written(history: History, findings: list[Finding]) -> Iterator[tuple[Effect, World]]:
    """A write for each file, with a world in which the file is as it was."""
    world, path = history.world, _note_path(history)
    note = load(path) or {"tree": world.root, "stamps": {}, "texts": {}, "strays": []}
    remove(path)
    changes, earlier = _named_changes(history, note["stamps"]), None
    if "snapshot" in note or _reads_text(history):
        from construct_evaluator.state.hidden_writes.after_edit import Comparison, EarlierWorld
        from construct_evaluator.system.git import GitError

        try:
            comparison = Comparison(history, note)
        except GitError as error:
            findings += _not_compared(history, error)
            comparison = Comparison(history, {"tree": note["tree"], "texts": note["texts"]})
        changes = {**comparison.changes, **changes}
        earlier = EarlierWorld(world, comparison) if _reads_text(history) else None
    # A stray must go back as it was, and a formatter would undo that.
    for file in sorted(changes.keys() - {*note["strays"], *_strays(history)}):
        effect = file_effect("write", file, world, follow=False, action=changes[file])
        if earlier:
            earlier.file, earlier.existed = file, changes[file] != "create"
            text = "" if changes[file] == "delete" else world.text(file)
            if text is not None:
                effect.facts["content"] = text
        yield effect, earlier or world


def _not_compared(history: History, error: Exception) -> list[Finding]:
    from construct_evaluator.live.moments.triggers.saying import notice_once

    return notice_once(history, f"Triggers cannot follow the files that scripts write: {error}.")


def _named_changes(history: History, stamps: dict[str, list[int]]) -> dict[str, Action]:
    """An edit tool that succeeded has written its file. Of a command, only the disk can tell."""
    event = history.event
    changes: dict[str, Action] = {}
    for file in dict.fromkeys([*stamps, *_named_files(history)]):
        now = _stamp(file)
        is_taken_on_trust = not event.status and (not event.command or not stamps)
        if os.path.isdir(file) or not (is_taken_on_trust or stamps.get(file, now) != now):
            continue
        if now:
            changes[file] = "change" if stamps.get(file, now) else "create"
        elif stamps.get(file):
            changes[file] = "delete"
    return changes


def _named_files(history: History) -> list[str]:
    writes = (effect for effect in history.event.effects if effect.kind == "write")
    return [one.known_path for one in writes if _is_one_file(one) and one.facts.get("action") != "mode"]


def _is_one_file(write: Effect) -> bool:
    return isinstance(write.facts["absolute"], str) and write.facts["extent"] == "file"


def _may_write_others(effect: Effect) -> bool:
    if effect.kind == "write":
        return not _is_one_file(effect)
    if effect.kind == "run":
        return is_opaque(effect.facts) or "edits_unknown" in effect.facts
    return effect.kind == "call"


def _stamp(file: str) -> list[int]:
    """Empty if the file is not there."""
    try:
        return list(change_stamp(os.stat(file)))
    except (OSError, ValueError):
        return []


def _reads_text(history: History) -> bool:
    return any(trigger.get("texts") for trigger in history.bundle.section("triggers"))


def _texts(files: list[str], world: World) -> dict[str, str]:
    texts, room = {}, _MAX_CHARACTERS
    for file in files:
        text = world.text(file)
        if text is not None and len(text) <= room:
            texts[file] = text
            room -= len(text)
    return texts


def _strays(history: History) -> set[str]:
    if not history.is_fenced():
        return set()
    from construct_evaluator.state.hidden_writes.strays import stray_files

    return stray_files(history)


def _note_path(history: History) -> str:
    return f"{history.own_folder('triggers')}/{key_of(history.call_key(), history.world.root)}"
