"""Edits that could not be judged beforehand, because their target or their text was unknown.

This notes how the files are before such a call. `after_edit.py` then puts each one that really changed to the
gates, and the agent is told at once what they would have said.
"""

from __future__ import annotations

import os

from construct_evaluator.decision.index.search import candidate_gates
from construct_evaluator.decision.rules.gates import check_gate
from construct_evaluator.decision.scope import Scope
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.paths import file_effect
from construct_evaluator.state.notes import save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.world import World
    from construct_evaluator.state.session.history import History

KEPT = 20
MAX_KEPT_CHARACTERS = 2 * 1024 * 1024
MAX_KEPT_FILES = 500

DOUBT = "cannot tell beforehand"


def note_before(history: History, edits: list[Effect], findings: list[Finding]) -> None:
    """Keep what the comparison will need, or add a notice that there will be none. Raises OSError."""
    world = history.world
    files = [edit.known_path for edit in edits if is_one_file(edit)]
    note: dict[str, Any] = {"tree": world.root}
    if not all(map(is_one_file, edits)):
        from construct_evaluator.system.git import GitError

        try:
            note.update(tree_note(history))
        except GitError as error:
            findings.append(not_compared(error))
            return
        # Only files with uncommitted work need their text kept. Git has the old text of the others.
        files += [f"{world.root}/{path}" for path in list(note["snapshot"]["files"])[:MAX_KEPT_FILES]]
    note["texts"] = _texts_wanted(history, files)
    if note["texts"] or "snapshot" in note:
        # These gates have spoken before the call, so they stay silent after it.
        note["spoken"] = [finding.rule for finding in findings if finding.kind == "gate"]
        save(history.edit_path(), note, keep=KEPT)


def tree_note(history: History) -> dict[str, Any]:
    """What a later comparison of the whole work tree needs. Raises GitError or OSError."""
    from construct_evaluator.state.hidden_writes.gated_files import tree_with_gated_files
    from construct_evaluator.state.session.gits_work import mark

    snapshot = tree_with_gated_files(history, history.world.root).snapshot()
    return {"snapshot": snapshot, **mark(history, snapshot)}


def not_compared(cause: object) -> Finding:
    from construct_evaluator.state.session.notices import notice

    return notice("hidden-writes", f"What an edit of unknown files changes cannot be checked: {cause}.")


def is_one_file(edit: Effect) -> bool:
    return isinstance(edit.facts.get("absolute"), str) and edit.facts["extent"] == "file"


def _texts_wanted(history: History, files: list[str]) -> dict[str, str | None]:
    """The text of each file whose change a gate would have to read. None for one that is not there yet."""
    texts, room = {}, MAX_KEPT_CHARACTERS
    for file in files:
        if text_matters(history, file_effect("write", file, history.world), history.world):
            text = history.world.text(file)
            if not os.path.lexists(file) or (text is not None and len(text) <= room):
                texts[file] = text
                room -= len(text or "")
    return texts


def text_matters(history: History, effect: Effect, world: World) -> bool:
    """Whether a gate needs this file's text to reach a verdict.

    A gate that reads every file, such as the search for secrets, is left to the git hook if that runs it too.
    """
    any_file = Effect("write", {**effect.facts, "path": "_", "name": "_"})
    for _, gate in candidate_gates(effect, world, history.bundle):
        if _is_in_doubt(history, gate, effect, world):
            names_files = any(line["patterns"] for line in gate["on"])
            if gate.get("agents") or names_files or not _is_in_doubt(history, gate, any_file, world):
                return True
    return False


def _is_in_doubt(history: History, gate: dict[str, Any], effect: Effect, world: World) -> bool:
    scope = Scope(effect, Actor(history.event.agent or None), world, history.bundle)
    findings = check_gate({**gate, "unknown": "warn"}, scope)
    return any(line.startswith(DOUBT) for finding in findings for line in finding.details)
