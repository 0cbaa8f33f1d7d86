"""Lowers a write or edit tool to the files that it changes, each with the text that it will hold."""

from __future__ import annotations

from construct_evaluator.hosts.payloads import PayloadError, listed, pick
from construct_evaluator.model.paths import file_effect
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.hosts.tools.calls import Call
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.facts import Action, Extent, Facts


def write_effects(call: Call) -> list[Effect]:
    form, world = call.form, call.world
    effects = _edit_effects(call) if "write" in form else []
    if "moves" in form:
        path = call.absolute(call.required("moves"))
        effects.append(file_effect("write", path, world, follow=False, **_removal(call, path, "rename")))
    if "patch" in form:
        from construct_evaluator.model.patches import patch_effects

        patched = patch_effects(call.required("patch"), call.cwd, world)
        # A host may understand a kind of patch that is not known here, and then the files are unknown too.
        effects += patched or [file_effect("write", Unknown("the files that the patch changes"), world)]
    return effects


def _removal(call: Call, path: str, action: Action) -> Facts:
    extent: Extent = "tree" if call.world.kind(path) == "folder" else "file"
    return {"action": action, "extent": extent}


def _edit_effects(call: Call) -> list[Effect]:
    edits = listed(call.value("edits")) if "edits" in call.form else [call.arguments]
    if not edits:
        raise PayloadError(f"the `{call.tool}` call lists no edits")
    by_file: dict[str, list[Any]] = {}
    for edit in edits:
        by_file.setdefault(call.absolute(call.required("write", edit)), []).append(edit)
    follow = not call.form.get("deletes")
    return [
        file_effect("write", path, call.world, follow, **_facts(call, path, by_file[path]))
        for path in by_file
    ]


def _facts(call: Call, path: str, edits: list[Any]) -> Facts:
    form = call.form
    if form.get("deletes"):
        return _removal(call, path, "delete")
    if form.get("makes_folder"):
        return {"folder": True}
    if not call.before:
        return {}
    content = call.value("content")
    if isinstance(content, str):
        return {"content": content, "replaces": True}
    text: str | None = call.world.text(path) if call.world.kind(path) else ""
    additions = []
    for edit in edits:
        old, new = pick(edit, form.get("old")), pick(edit, form.get("new"))
        new = "\n".join(map(str, listed(new))) if new is not None or old else None
        if new is None:
            return {}
        text = _replaced(text, old, new, bool(pick(edit, form.get("all"))))
        kept = set(old.splitlines()) if isinstance(old, str) else set()
        additions += [line for line in new.splitlines() if line not in kept]
    # Some hosts match loosely. The result is then unknown, but what is added is not.
    return {"added": "\n".join(additions)} if text is None else {"content": text}


def _replaced(text: str | None, old: Any, new: str, everywhere: bool) -> str | None:
    """The text after one replacement, or None if that cannot be told."""
    if text is None or not isinstance(old, str):
        return None
    if not old:
        return None if text else new
    if old not in text and "\r\n" in text:
        # Hosts show the model a CRLF file with plain newlines, and convert its edit back.
        old, new = (part.replace("\r\n", "\n").replace("\n", "\r\n") for part in (old, new))
    return text.replace(old, new, -1 if everywhere else 1) if old in text else None
