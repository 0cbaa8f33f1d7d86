"""A commit as a world and a row of effects. The work tree may differ, so it is never read."""

from __future__ import annotations

from construct_evaluator.git.commits.changes import Commit, lines_changed
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.paths import location
from construct_evaluator.model.truth import Unknown, any_of
from construct_evaluator.model.world import below, normalise
from construct_evaluator.state.disk import LiveWorld
from construct_evaluator.state.work_tree.blobs import Blobs
from construct_evaluator.system.git import attempt, fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.git.commits.changes import Change
    from construct_evaluator.git.repository import Repository
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.truth import Truth

# Symlinks and submodules have other modes, and no text.
_FILE_MODE = "100"


def blobs_of(commits: list[Commit], prefix: str) -> list[str]:
    """The blobs that judging these commits reads, in order."""
    return [
        blob
        for commit in commits
        for change in commit.changes
        if change.path.startswith(prefix) and change.status != "D"
        for mode, blob in ((change.mode, change.blob), (change.old_mode, change.old_blob))
        if mode.startswith(_FILE_MODE)
    ]


class CommitWorld(LiveWorld):
    """As at a tool call, the file under judgment reads as it was before. All others read as committed.

    `base` is the commit that a range starts from, in CI.
    """

    def __init__(self, repository: Repository, bundle: Bundle, blobs: Blobs, base: str = "") -> None:
        super().__init__(repository.root, bundle)
        self._repository = repository
        self._blobs = blobs
        self._base = base
        self._commit = Commit("", [], None)
        self._changed: list[str] = []
        self._judged: tuple[str, Change] | None = None
        self._listing: dict[str, dict[str, tuple[str, str]]] | None = None
        self._deleted: Blobs | None = None
        self._lines: dict[str, int] | None = None
        self._base_texts: dict[str, str | None] = {}

    def effects(self, commit: Commit) -> Iterator[Effect]:
        """Judge each before taking the next: the world shows the old text of the latest one's file."""
        prefix = self._repository.prefix
        paths = dict.fromkeys(path for c in commit.changes for path in (c.old_path, c.path))
        self._changed = [path[len(prefix) :] for path in paths if path.startswith(prefix)]
        self._commit, self._listing, self._deleted, self._lines = commit, None, None, None
        for change in commit.changes:
            yield from self._writes(change)
        self._judged = None
        merge = len(commit.parents) > 1
        if self._changed or not (merge or commit.changes):
            text = Unknown("the commit message") if commit.message is None else commit.message
            yield Effect("commit", {"text": text, "files": self._changed, "merge": merge})

    def _writes(self, change: Change) -> Iterator[Effect]:
        prefix = self._repository.prefix
        if change.status in "DR" and change.old_path.startswith(prefix):
            yield self._write(
                change.old_path, change, {"action": "delete" if change.status == "D" else "rename"}
            )
        if change.status == "D" or not change.path.startswith(prefix):
            return
        new: Facts = {"content": ""}
        if change.mode.startswith(_FILE_MODE):
            new = {"content": self._blobs.text(change.blob), "file-size": self._blobs.size(change.blob)}
        if change.status in "AR":
            yield self._write(change.path, change, {**new, "action": "create"})
        elif change.status == "T" or change.blob != change.old_blob:
            yield self._write(change.path, change, {**new, "action": "change"})
        if change.status in "MR" and change.mode != change.old_mode:
            yield self._write(change.path, change, {"action": "mode"})

    def _write(self, path: str, change: Change, facts: Facts) -> Effect:
        absolute = f"{self._repository.top}/{path}"
        self._judged = (absolute, change)
        return Effect("write", {**facts, **location(absolute, self), "extent": "file"})

    def text(self, path: str) -> str | None:
        text = self._text(path)
        return None if isinstance(text, Unknown) else text

    def text_before(self, path: str) -> str | Unknown:
        text = self._text(path)
        return "" if text is None else text

    def _text(self, path: str) -> str | Unknown | None:
        if not self._judged or path != self._judged[0]:
            mode, blob = self._entry(path)
            return self._blobs.text(blob) if mode.startswith(_FILE_MODE) else None
        change = self._judged[1]
        if not change.old_mode.startswith(_FILE_MODE):
            return None
        if change.status != "D":
            return self._blobs.text(change.old_blob)
        # Few policies read a deleted file, so these are fetched only now, and then together.
        if self._deleted is None:
            gone = [one for one in self._commit.changes if one.status == "D"]
            blobs = [one.old_blob for one in gone if one.old_mode.startswith(_FILE_MODE)]
            self._deleted = Blobs(self._repository.top, blobs)
        return self._deleted.text(change.old_blob)

    def trusted_text(self, path: str) -> str | None:
        if not self._base:
            return self.text(path)
        if path not in self._base_texts:
            name = f"{self._base}:{below(self._repository.top, path)}"
            found = attempt(self._repository.top, "cat-file", "blob", name)
            self._base_texts[path] = None if found.status else found.output.decode("utf-8-sig", "replace")
        return self._base_texts[path]

    def tracked(self, path: str) -> Truth:
        if self._judged and path == self._judged[0]:
            change = self._judged[1]
            return change.status != "A" and path == f"{self._repository.top}/{change.old_path}"
        return any_of(self.committed(parent, path) for parent in self._commit.parents)

    def on_base_branch(self, path: str) -> Truth:
        return self.committed(self._base, path) if self._base else super().on_base_branch(path)

    def branch_files(self) -> list[str] | Unknown:
        return self.with_the_branchs(self._changed, self._base, self._commit.id)

    def lines_committed(self) -> dict[str, int]:
        if self._lines is None:
            counts, prefix = lines_changed(self._repository, self._commit), self._repository.prefix
            self._lines = {path: counts.get(prefix + path, 0) for path in self._changed}
        return self._lines

    def kind(self, path: str) -> str | None:
        return "folder" if path in self._folders() else "file" if self._entry(path)[0] else None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        return sorted((name, not mode) for name, (mode, _) in self._folders().get(folder, {}).items())

    def real(self, path: str) -> str:
        return normalise(path)

    def relative(self, path: str) -> str | None:
        return below(self.root, path)

    def branch(self, folder: str) -> str | Unknown:
        if self._commit.id:
            return Unknown("the branch that the commit was made on")
        return super().branch(folder)

    def changed(self) -> list[str]:
        return self._changed

    def _entry(self, path: str) -> tuple[str, str]:
        folder, _, name = normalise(path).rpartition("/")
        return self._folders().get(folder, {}).get(name, ("", ""))

    def _folders(self) -> dict[str, dict[str, tuple[str, str]]]:
        """Each folder's names with their mode and blob, both empty for a folder. Few policies ask."""
        if self._listing is None:
            top = self._repository.top
            command = ["ls-tree", "-r", self._commit.id] if self._commit.id else ["ls-files", "-s"]
            self._listing = {top: {}}
            for row in fields(top, *command):
                header, _, path = row.partition("\t")
                words = header.split()
                entry = (words[0], words[2 if self._commit.id else 1])
                folder = f"{top}/{path}"
                while folder != top:
                    folder, _, name = folder.rpartition("/")
                    self._listing.setdefault(folder, {})[name] = entry
                    entry = ("", "")
        return self._listing
