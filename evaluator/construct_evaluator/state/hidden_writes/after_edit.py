"""Puts the files that an unforeseen edit really changed to the gates, once it has run."""

from __future__ import annotations

import os
import time

from construct_evaluator.decision.decide import decide
from construct_evaluator.model.effects import Actor
from construct_evaluator.model.paths import file_effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.state.hidden_writes.before_edit import DOUBT, not_compared, text_matters
from construct_evaluator.state.session.world import SessionWorld
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.facts import Action
    from construct_evaluator.model.findings import Finding
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.state.disk import LiveWorld
    from construct_evaluator.state.session.history import History
    from construct_evaluator.state.work_tree.blobs import Blobs


MAX_SECONDS = 6.0
_DONE = "The command has already made this change. Put the file back as it was, or tell the user."


def judge_after(history: History, note: dict[str, Any], findings: list[Finding]) -> None:
    """Add a warning for each gate that objects, and a notice if not every file could be judged."""
    try:
        _judge(history, note, findings)
    except GitError as error:
        findings.append(not_compared(error))


def _judge(history: History, note: dict[str, Any], findings: list[Finding]) -> None:
    world, actor = history.world, Actor(history.event.agent or None)
    deadline = time.monotonic() + MAX_SECONDS
    comparison = Comparison(history, note)
    earlier = EarlierWorld(world, comparison)
    for number, (file, action) in enumerate(comparison.changes.items()):
        if time.monotonic() > deadline:
            left = len(comparison.changes) - number
            findings.append(not_compared(f"{left} files were left when time ran out"))
            return
        effect = file_effect("write", file, world, follow=False, action=action)
        earlier.file, earlier.existed = file, action != "create"
        if action != "delete" and (file in note["texts"] or text_matters(history, effect, earlier)):
            text = world.text(file)
            if text is not None and (action == "create" or earlier.text(file) is not None):
                effect.facts["content"] = text
        for finding in decide(history.bundle, [effect], earlier, actor).findings:
            is_certain = not any(line.startswith(DOUBT) for line in finding.details)
            if finding.kind == "gate" and is_certain and finding.rule not in note["spoken"]:
                findings.append(_as_warning(finding))


class EarlierWorld(SessionWorld):
    """Shows one `file` as it was before the call, since gates compare a write's text with the old one."""

    def __init__(self, now: LiveWorld, comparison: Comparison) -> None:
        vars(self).update(vars(now))
        # Whether a file was read first is a question for before the edit.
        self.given = {**now.given, "was-read": True}
        self.file = ""
        self.existed = True
        self._comparison = comparison

    def text(self, path: str) -> str | None:
        return self._comparison.old_text(path) if path == self.file else super().text(path)

    def text_before(self, path: str) -> str | Unknown:
        if path != self.file:
            return super().text_before(path)
        text = self.text(path) if self.existed else ""
        return Unknown("the earlier text, which was not kept") if text is None else text

    def tracked(self, path: str) -> Truth:
        """The call may have committed."""
        head = self._comparison.head
        return super().tracked(path) if head is None else self.committed(head, path)

    def kind(self, path: str) -> str | None:
        if path != self.file:
            return super().kind(path)
        return "file" if self.existed else None


class Comparison:
    """`changes` says of each absolute path whether the call created, changed or deleted it."""

    def __init__(self, history: History, note: dict[str, Any]) -> None:
        self._history, self._root = history, note["tree"]
        self._texts: dict[str, str | None] = note["texts"]
        self.head: str | None = note.get("snapshot", {}).get("head")
        self._old_blobs: dict[str, str] = {}
        self._blobs: Blobs | None = None
        texts = self._texts.items()
        existed = {file: text is not None for file, text in texts if text != history.world.text(file)}
        if "snapshot" in note and os.path.isdir(self._root):
            existed = self._with_tree(note, existed)
        self.changes = {file: _action(file, was) for file, was in existed.items()}

    def old_text(self, file: str) -> str | None:
        """None unless the text was kept, or the file was as in the commit."""
        if file in self._texts or file not in self._old_blobs:
            return self._texts.get(file)
        from construct_evaluator.state.work_tree.blobs import Blobs

        self._blobs = self._blobs or Blobs(self._root, list(self._old_blobs.values()))
        text = self._blobs.text(self._old_blobs[file])
        return text if isinstance(text, str) else None

    def _with_tree(self, note: dict[str, Any], existed: dict[str, bool]) -> dict[str, bool]:
        """Add what differs from the snapshot. Leave out what git put there, in a checkout or a pull."""
        from construct_evaluator.state.hidden_writes.gated_files import tree_with_gated_files
        from construct_evaluator.state.session.gits_work import own_changes
        from construct_evaluator.state.work_tree.snapshots import part_of

        snapshot = note["snapshot"]
        tree = tree_with_gated_files(self._history, self._root, snapshot)
        changed = tree.changed_since(snapshot)
        created = set(tree.absent_from(snapshot, changed))
        files = {path: os.path.normpath(f"{self._root}/{path}") for path in changed}
        self._old_blobs = {files[path]: blob for path, blob in tree.blobs_at(snapshot, changed).items()}
        own = {path for path in changed if path in snapshot["files"] and not os.path.lexists(files[path])}
        # Putting a file back as it was committed is no edit either.
        edited = set(tree.changed_since(part_of(snapshot, ())))
        own.update(edited.intersection(own_changes(self._history, self._root, note, changed)))
        restored = {file for path, file in files.items() if path not in own}
        found = {file: path not in created for path, file in files.items()} | existed
        return {file: was for file, was in found.items() if file not in restored}


def _action(file: str, existed: bool) -> Action:
    if not os.path.lexists(file):
        return "delete"
    return "change" if existed else "create"


def _as_warning(finding: Finding) -> Finding:
    """It is too late to deny or to ask. A gate that only observes stays silent."""
    if finding.verdict != "pass":
        finding.verdict, finding.hint = "warn", f"{_DONE} {finding.hint}".strip()
    return finding
