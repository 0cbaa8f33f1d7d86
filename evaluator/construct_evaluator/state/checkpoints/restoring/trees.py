"""What git says of the work trees that a checkpoint names. A tree that git cannot read has nothing."""

from __future__ import annotations

import os
from functools import cached_property

from construct_evaluator.model.world import below
from construct_evaluator.state.checkpoints.checkpoint import Checkpoint
from construct_evaluator.state.work_tree.fingerprints import object_id
from construct_evaluator.system.git import READ_ONLY, GitError, batch_contents, git


class Tree:
    """Paths are absolute. `head` is the commit that it had at the checkpoint."""

    def __init__(self, top: str, record: dict[str, str], since: float) -> None:
        self.top = top
        self.head = record["head"]
        self.common = record["common"]
        self._since = since

    @cached_property
    def committed(self) -> dict[str, tuple[str, str]]:
        """The mode and blob id of each file in `head`."""
        rows = self._rows(self._ask(self.common, "ls-tree", "-r", "-z", self.head))
        return {path: (mode, blob) for path, (mode, kind, blob) in rows if kind == "blob"}

    @cached_property
    def index(self) -> dict[str, tuple[str, str]]:
        rows = self._rows(self._ask(self.top, "ls-files", "-z", "--stage"))
        return {path: (mode, blob) for path, (mode, blob, _) in rows}

    @cached_property
    def changed(self) -> dict[str, str]:
        """The tracked files that differ from today's HEAD, each with a letter for how the index does."""
        listing = self._ask(self.top, "status", "--porcelain", "-z", "--no-renames", "-uno")
        return {f"{self.top}/{line[3:]}": line[0] for line in listing.split("\0") if line}

    @cached_property
    def saved_blobs(self) -> set[str]:
        """What commits and the stash have taken in since the checkpoint."""
        since = f"--since=@{int(self._since) - 1} +0000"
        commits = ("--all", since, *(["^" + self.head] if self.head else []))
        log = self._ask(self.top, "log", "-m", "--root", "--raw", "--no-abbrev", "--format=", *commits)
        return {line.split(" ")[3] for line in log.split("\n") if line.startswith(":")}

    def untracked(self) -> list[str]:
        listing = self._ask(self.top, "ls-files", "-z", "--others", "--exclude-standard")
        return [f"{self.top}/{path}" for path in listing.split("\0") if path]

    def committed_texts(self, paths: list[str]) -> dict[str, bytes]:
        paths = [path for path in paths if path in self.committed]
        asked = "".join(self.committed[path][1] + "\n" for path in paths).encode()
        blobs = batch_contents(git(self.common, "cat-file", "--batch", stdin=asked)) if paths else ()
        return {path: text or b"" for path, text in zip(paths, blobs)}

    def has_saved(self, path: str, content: bytes) -> bool:
        """Whether git can give this content back."""
        blob = object_id(b"blob", content, self.head)
        return self.committed.get(path, ("", ""))[1] == blob or blob in self.saved_blobs

    def check_out(self, paths: list[str], folder: str) -> None:
        """Write committed files under a scratch folder, through git's filters. Raises GitError."""
        place = {
            "GIT_DIR": self.common,
            "GIT_WORK_TREE": folder + "/files",
            "GIT_INDEX_FILE": folder + "/index",
        }
        os.makedirs(place["GIT_WORK_TREE"])
        names = b"".join(os.fsencode(path[len(self.top) + 1 :]) + b"\0" for path in paths)
        options = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=")
        for arguments in (("read-tree", self.head), ("checkout-index", "-z", "--stdin")):
            git(place["GIT_WORK_TREE"], *arguments, stdin=names, env=os.environ | place, options=options)

    def _rows(self, listing: str) -> list[tuple[str, list[str]]]:
        rows = (line.partition("\t") for line in listing.split("\0") if line)
        return [(f"{self.top}/{path}", fields.split(" ")) for fields, _, path in rows]

    def _ask(self, folder: str, *arguments: str) -> str:
        # Without its own `.git`, the repository around it would answer.
        if folder == self.top and not os.path.exists(folder + "/.git"):
            return ""
        try:
            return os.fsdecode(git(folder, *arguments, options=READ_ONLY))
        except GitError:
            return ""


class Trees:
    def __init__(self, checkpoint: Checkpoint) -> None:
        innermost_first = sorted(checkpoint.trees.items(), reverse=True)
        self._trees = [Tree(top, record, checkpoint.time) for top, record in innermost_first]

    def of(self, path: str) -> Tree | None:
        return next((tree for tree in self._trees if below(tree.top, path) is not None), None)

    def grouped(self, paths: list[str]) -> dict[Tree, list[str]]:
        groups: dict[Tree, list[str]] = {}
        for path in paths:
            if tree := self.of(path):
                groups.setdefault(tree, []).append(path)
        return groups
