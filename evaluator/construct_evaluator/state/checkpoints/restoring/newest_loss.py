"""Finds the newest loss that really happened, and the part of a checkpoint that takes it back.

A checkpoint is no proof of a loss: the person may have declined the call, and most prompts are followed only
by ordinary edits. So each kept file is compared with what came next, which is its copy in a later checkpoint
or else the disk.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from construct_evaluator.state.checkpoints.checkpoint import (
    ABSENT,
    CALL,
    COMMITTED,
    EDIT,
    FILE,
    FOLDER,
    STRAY,
    UNDO,
    Checkpoint,
    Entry,
)
from construct_evaluator.state.checkpoints.contents import digest_of_file, file_chunks
from construct_evaluator.state.checkpoints.likeness import MAX_BYTES, is_companion, is_edit, kept_its_size
from construct_evaluator.state.checkpoints.restoring.plan import Plan, kind_at
from construct_evaluator.state.checkpoints.restoring.timeline import Span, Timeline, changed_at
from construct_evaluator.state.checkpoints.store import Store

_HALF, _ALL = 0.5, 1.0
_BRIEF_SECONDS = 0.1


def newest_loss(store: Store, root: str, timeline: Timeline) -> Plan | None:
    """Among the checkpoints of one work tree."""
    checkpoints = [checkpoint for checkpoint in store.load_all() if checkpoint.root == root]
    best: Loss | None = None
    for rank, checkpoint in enumerate(checkpoints):
        # Only a checkpoint of everything can lose its files after a later one was taken.
        if best and not checkpoint.whole and checkpoint.time <= best.moment:
            continue
        loss = Loss(store, Plan(checkpoint), checkpoints[:rank][::-1], timeline)
        if loss.find() and (best is None or loss.moment > best.moment):
            best = loss
        if best and checkpoint.whole and checkpoint.time <= best.moment:
            break
    return best.with_later_work() if best else None


class Loss:
    """Narrows a plan to what was lost. `later` has the later checkpoints, oldest first."""

    def __init__(self, store: Store, plan: Plan, later: list[Checkpoint], timeline: Timeline) -> None:
        self._store, self._plan, self._timeline = store, plan, timeline
        self._checkpoint = checkpoint = plan.checkpoint
        self._later = [one for one in later if one.kind != UNDO or one.finished]
        self._own = timeline.span_of(checkpoint.call, checkpoint.time)
        self._spans = timeline.scripts(checkpoint.root, checkpoint.time) if checkpoint.whole else []
        self._spans += [self._own] if self._own and self._own not in self._spans else []
        self._guilty = {self._own} if self._own else set()
        self._committed: dict[str, bytes] = {}
        self.moment = checkpoint.time

    def find(self) -> bool:
        plan, checkpoint = self._plan, self._checkpoint
        if not checkpoint.whole and any(one.undoes == checkpoint.id for one in self._later):
            return False
        if checkpoint.kind == UNDO:
            return bool(plan and checkpoint.finished and checkpoint.replaces)
        if checkpoint.kind == STRAY:
            touched = {
                path for path in plan.files if os.path.lexists(path) and changed_at(path) > checkpoint.time
            }
            plan.narrow(plan.files.keys() - touched)
            return bool(plan)
        paths = [path for path, entry in plan.files.items() if entry.kind != FOLDER and self._is_ours(path)]
        self._read_committed(paths)
        lost = self._lost_to_scripts(paths) if checkpoint.whole else self._lost_to_call(paths)
        plan.staged = {path: row for path, row in plan.staged.items() if self._was_unstaged(path, row, lost)}
        if not (lost or plan.refs or any(row[2] for row in plan.staged.values())):
            return False
        plan.narrow(lost | self._taken_along(paths))
        if checkpoint.kind == EDIT:
            # An edit tool's write is ordinary work, so any other loss since the prompt comes before it.
            prompts = (
                one.time for one in self._store.listed() if one.time < checkpoint.time and one.is_prompt()
            )
            self.moment = max(prompts, default=0.0)
        return True

    def with_later_work(self) -> Plan:
        """The plan, knowing which of the files that it overwrites hold more than the loss's doing."""
        if self._checkpoint.kind == STRAY:
            return self._plan
        files = [path for path in self._plan.files if kind_at(path) == FILE and os.path.getsize(path)]
        self._read_committed(files)
        self._plan.later_work = [
            path
            for path in files
            if not any(span.has_ended and span.holds(changed_at(path)) for span in self._spans)
            and (os.path.getsize(path) > MAX_BYTES or _read(path) != self._committed.get(path))
        ]
        return self._plan

    def _is_ours(self, path: str) -> bool:
        """Not if a later checkpoint holds the same file, or an undo has dealt with it."""
        entry = self._plan.files[path]
        for later in self._later:
            if later.undoes == self._checkpoint.id and path in later.files:
                return False
        for later in self._next_keepers(path):
            if following := later.files.get(path):
                return (following.kind, following.content) != (entry.kind, entry.content)
            if entry.kind == COMMITTED and (later.whole or path in later.modes):
                return False
        return True

    def _next_keepers(self, path: str) -> Iterator[Checkpoint]:
        """The later checkpoints, but for those of declined calls whose file a script then took."""
        entry = self._plan.files[path]
        for later in self._later:
            kept = later.files.get(path, Entry(COMMITTED) if path in later.modes else None)
            is_same = kept is not None and (kept.kind, kept.content) == (entry.kind, entry.content)
            if not (is_same and self._checkpoint.whole and self._was_overtaken(later, path)):
                yield later

    def _was_overtaken(self, later: Checkpoint, path: str) -> bool:
        own = self._timeline.span_of(later.call, later.time)
        if later.kind != CALL or (own and own.has_ended):
            return False
        scripts = (span for span in self._spans if span is not own and span.begin > later.time)
        return any(span.holds(changed_at(path)) for span in scripts)

    def _lost_to_call(self, paths: list[str]) -> set[str]:
        own = self._own
        # While nothing says that the call was declined, any loss of words is its doing.
        is_open = self._checkpoint.kind != EDIT and (own is None or own.end == float("inf"))
        share = _ALL if is_open and not any(one.whole for one in self._later) else _HALF
        kept = [path for path in paths if self._plan.files[path].kind not in (ABSENT, COMMITTED)]
        lost = {path for path in kept if self._is_damaged(path, share)}
        if self._checkpoint.kind == EDIT:
            return lost
        # One loss shows that the call ran, and when, though its end was never reported.
        ran_until = min(map(changed_at, lost)) + _BRIEF_SECONDS if lost else 0.0
        return lost.union(path for path in kept if self._is_by(own, path) or changed_at(path) < ran_until)

    def _lost_to_scripts(self, paths: list[str]) -> set[str]:
        limit = next((one.time for one in self._later if one.whole), float("inf"))
        suspects: dict[str, list[Span]] = {}
        for path in paths:
            if self._plan.files[path].kind == ABSENT or is_companion(path):
                continue
            moment = changed_at(path)
            if not os.path.lexists(path):
                scripts = [span for span in self._spans if span.begin <= min(moment, limit)]
            else:
                scripts = [span for span in self._spans if span.holds(moment)]
                # With no script on record, a replaced file counts only if git cannot bring it back.
                if not scripts and (self._spans or self._plan.files[path].kind == COMMITTED):
                    continue
            if not self._was_foreseen(path, scripts) and self._is_damaged(path, _HALF):
                suspects[path] = scripts
        lost = suspects.keys() - self._moved(set(suspects))
        for scripts in filter(None, map(suspects.get, lost)):
            self.moment = max(self.moment, scripts[-1].begin)
            self._guilty.update(scripts if len(scripts) == 1 else ())
        return lost

    def _was_foreseen(self, path: str, scripts: list[Span]) -> bool:
        """A call that names a file is judged, and has its own checkpoint if it loses anything."""
        named = self._timeline.last_naming(path, self._checkpoint.root)
        if named is None or named is self._own:
            return False
        if any(one.call == named.call and self._was_overtaken(one, path) for one in self._later):
            return False
        is_in_git = self._plan.files[path].kind == COMMITTED and not os.path.lexists(path)
        return named.begin > (scripts[-1].begin if scripts and not is_in_git else self._checkpoint.time)

    def _taken_along(self, paths: list[str]) -> set[str]:
        """The other changes of the calls that did the damage, and the folders that they removed."""
        files, is_whole = self._plan.files, self._checkpoint.whole
        folders = [path for path, entry in files.items() if entry.kind == FOLDER and kind_at(path) != FOLDER]
        along = {path for path in paths if any(self._is_by(span, path) for span in self._guilty)}
        if not is_whole:
            reverted = (path for path in paths if files[path].kind == ABSENT and self._is_reverted(path))
            return along.union(folders, reverted, (path for path in paths if files[path].kind == COMMITTED))
        filled = {os.path.dirname(path) for path in self._checkpoint.files}
        gone = {path for path in paths if files[path].kind == FILE and self._went_with_loss(path)}
        return along.union(gone - self._moved(gone), (path for path in folders if path not in filled))

    def _went_with_loss(self, path: str) -> bool:
        guilty = [span for span in self._spans if span in self._guilty and span.holds(changed_at(path))]
        return bool(guilty) and not os.path.lexists(path) and not self._was_foreseen(path, guilty)

    def _is_by(self, span: Span | None, path: str) -> bool:
        return span is not None and span.has_ended and os.path.lexists(path) and span.holds(changed_at(path))

    def _is_reverted(self, path: str) -> bool:
        tree = self._plan.trees.of(path)
        return tree is not None and path in tree.committed and path not in tree.changed

    def _is_damaged(self, path: str, share: float) -> bool:
        entry = self._plan.files[path]
        following = next((one.files[path] for one in self._next_keepers(path) if path in one.files), None)
        try:
            if entry.kind not in (FILE, COMMITTED):
                return True
            old = self._committed.get(path, b"") if entry.kind == COMMITTED else self._text(entry)
            tree = self._plan.trees.of(path)
            if entry.kind == FILE and old is not None and tree and tree.has_saved(path, old):
                return (
                    self._checkpoint.kind != EDIT and not self._checkpoint.whole and not os.path.lexists(path)
                )
            if (following.kind if following else kind_at(path)) != FILE:
                return True
            size = following.size if following else os.path.getsize(path)
            new = self._text(following) if following else (_read(path) if size <= MAX_BYTES else None)
        except OSError:
            return True  # Restoring it then says what is wrong.
        if old is None or new is None:
            return share == _ALL or not kept_its_size(entry.size, size)
        if entry.kind == COMMITTED:
            return not is_edit(old, new)
        committed = self._committed.get(path)
        if old == new:
            return share == _ALL
        return new == committed or not is_edit(old, new, committed or b"", share)

    def _was_unstaged(self, path: str, row: list[str], lost: set[str]) -> bool:
        """Not if something else is staged there by now, or it was committed."""
        tree = self._plan.trees.of(path)
        if tree is None or tree.changed.get(path, " ") not in " D" or row[1] in tree.saved_blobs:
            return False
        on_disk = self._checkpoint.files.get(path, Entry(ABSENT))
        return path in lost or not self._checkpoint.whole or row[2] != on_disk.content

    def _moved(self, lost: set[str]) -> set[str]:
        """Those that are gone, and whose bytes are in a file that was not there before."""
        files = self._plan.files
        gone = [
            path
            for path in lost
            if files[path].kind == FILE and files[path].size and not os.path.lexists(path)
        ]
        tree = self._plan.trees.of(self._checkpoint.root)
        if not gone or tree is None:
            return set()
        sizes = {files[path].size for path in gone}
        new = [
            path for path in tree.untracked() if path not in self._checkpoint.files and kind_at(path) == FILE
        ]
        found = {digest_of_file(path) for path in new if os.path.getsize(path) in sizes}
        return {path for path in gone if files[path].content in found}

    def _read_committed(self, paths: list[str]) -> None:
        needed = [path for path in paths if path not in self._committed and kind_at(path) == FILE]
        for tree, group in self._plan.trees.grouped(needed).items():
            self._committed |= tree.committed_texts(group)

    def _text(self, entry: Entry) -> bytes | None:
        return self._store.contents.read(entry.content) if entry.size <= MAX_BYTES else None


def _read(path: str) -> bytes:
    return b"".join(file_chunks(path))
