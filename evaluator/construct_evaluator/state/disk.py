"""The disk as a `World`. `session/` and `git/commits/` each build their own on it."""

from __future__ import annotations

import os
import stat
import time

from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import World, below, normalise
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import names_in
from construct_evaluator.system.layout import CONFIG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from mmap import mmap
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.losses import Losses
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.state.outside_facts import OutsideFacts
    from construct_evaluator.state.stakes.stakes import Stakes
    from construct_evaluator.state.work_tree.commits import CommittedFiles

MAX_TEXT_BYTES = 32 * 1024 * 1024

# A hook inherits the host's API keys, so only variables that name a place or a user are ever read.
# Not `CLAUDE_PROJECT_DIR`: a hook has it, and the agent's shell does not.
_KNOWN_VARIABLES = ("HOME", "TMPDIR", "USER", "LOGNAME", "VIRTUAL_ENV")
_NO_SESSION = Unknown("the session's history")
# For more names than this, one listing of their folder is quicker than a look at each.
_MAX_PROBES = 50


class DiskWorld(World):
    """The project at `root`, seen from `cwd`.

    Every linked git worktree stands for the project. `root` becomes the one that holds `cwd`, while
    `project` stays the folder whose state is used.
    """

    def __init__(self, root: str, cwd: str | None = None) -> None:
        home = os.path.realpath(os.path.expanduser("~"))
        self.project = os.path.realpath(root)
        self.for_user = self.project == home and not os.path.exists(f"{home}/{CONFIG}")
        root = _repository_at_hand(home, cwd) if self.for_user else self.project
        self.checkout = find_checkout(root)
        # The way from the top of a work tree to the project, as "" or "/apps/web".
        self.prefix = root[len(self.checkout.top) :] if self.checkout else ""
        trees = [top + self.prefix for top in self.checkout.work_trees()] if self.checkout else [root]
        super().__init__(trees[0], home, _temp_folders(home))
        self.ignore_case = _ignores_case(self.project)
        # Longest first, since a worktree may lie inside another.
        self._trees = sorted(trees, key=len, reverse=True)
        self._listings: dict[tuple[str, ...], frozenset[str] | None] = {}
        self._committed: dict[str, CommittedFiles] = {}
        if cwd:
            self.work_in(cwd)

    def work_in(self, cwd: str) -> None:
        if len(self._trees) > 1:
            here = self.real(cwd)
            self.root = next((tree for tree in self._trees if below(tree, here)), self.root)

    def top_of(self, path: str) -> str | None:
        """The top of the repository's work tree that holds a path."""
        tops = (tree.removesuffix(self.prefix) for tree in self._trees)
        return next((top for top in tops if below(top, path)), None)

    def is_in_other_project(self, path: str) -> bool:
        """Whether the path or a folder above it, in its work tree, has another project's config."""
        top = self.top_of(path)
        while top and len(path) >= len(top):
            if path != top + self.prefix and os.access(f"{path}/{CONFIG}", os.F_OK):
                return True
            path = path.rpartition("/")[0]
        return False

    def today(self) -> str:
        return time.strftime("%Y-%m-%d")

    def env(self, name: str) -> str | None:
        return os.environ.get(name) if name in _KNOWN_VARIABLES or name.startswith("XDG_") else None

    def variables(self) -> list[str]:
        return list(os.environ)

    def kind(self, path: str) -> str | None:
        try:
            return "folder" if stat.S_ISDIR(os.stat(path).st_mode) else "file"
        except (OSError, ValueError):
            return None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        try:
            with os.scandir(folder) as found:
                return sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in found)
        except (OSError, ValueError):
            return []

    def real(self, path: str) -> str:
        try:
            return os.path.realpath(path)
        except (OSError, ValueError):
            return normalise(path)

    def text(self, path: str) -> str | None:
        content = self.content(path)
        if not isinstance(content, bytes):
            return None
        if b"\0" in content:
            from construct_evaluator.content.formats.wide_text import wide_text

            return wide_text(content)
        return content.decode("utf-8", "replace").removeprefix("\ufeff")

    def text_before(self, path: str) -> str | Unknown:
        text = self.text(path)
        if text is None and os.path.isfile(path) and not isinstance(self.content(path), bytes):
            return Unknown("the text of a file that is too large, or cannot be read")
        return text or ""

    def content(self, path: str) -> bytes | mmap | None:
        """A file that is too large to read as text is mapped."""
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):  # Opening a pipe or a device could wait for ever.
                return None
            with open(path, "rb", buffering=0) as file:
                if status.st_size <= MAX_TEXT_BYTES:
                    return file.readall()
                from mmap import ACCESS_READ, mmap

                return mmap(file.fileno(), 0, access=ACCESS_READ)
        except (OSError, ValueError):
            return None

    def listed_by_git(self, folder: str, arguments: Sequence[str]) -> frozenset[str] | None:
        from construct_evaluator.system.git import READ_ONLY, GitError, git

        key = (folder, *arguments)
        if key not in self._listings:
            try:
                printed = git(folder, *arguments, options=READ_ONLY, timeout=5)
                self._listings[key] = frozenset(os.fsdecode(printed).split("\0"))
            except GitError:
                self._listings[key] = None
        return self._listings[key]

    def relative(self, path: str) -> str | None:
        for tree in self._trees:
            start = path[: len(tree)]
            found = below(start if self.ignore_case and start.lower() == tree.lower() else tree, path)
            if found:
                return found
        return None

    def ignored(self, path: str) -> bool:
        checkout = find_checkout(os.path.dirname(path))
        return checkout is not None and checkout.ignores(path)

    def repository_top(self, path: str) -> str:
        return self.top_of(path) or self.root.removesuffix(self.prefix)

    def tracked(self, path: str) -> Truth:
        checkout = find_checkout(os.path.dirname(path))
        return self.committed(checkout.commit() if checkout else None, path)

    def edited(self, path: str) -> bool:
        checkout = find_checkout(path)
        return checkout is None or checkout.edited(path)

    def on_base_branch(self, path: str) -> Truth:
        checkout = find_checkout(os.path.dirname(path))
        # Before the first commit there is no branch, and nothing on one.
        has_commits = checkout is not None and checkout.commit()
        return self.committed(self._files_of(checkout.top).base() if checkout and has_commits else None, path)

    def committed(self, commit: str | Unknown | None, path: str) -> Truth:
        """Whether a commit of the repository that holds the file has it."""
        checkout = find_checkout(os.path.dirname(path))
        if isinstance(commit, Unknown):
            return commit
        if not commit or checkout is None:
            return False
        return self._files_of(checkout.top).holds(commit, os.path.relpath(path, checkout.top))

    def with_the_branchs(
        self, files: list[str] | Unknown, base: str = "", tip: str = ""
    ) -> list[str] | Unknown:
        """`files`, and those that the commits up to `tip` have changed since they left the base."""
        checkout = find_checkout(self.root)
        if isinstance(files, Unknown) or checkout is None or not checkout.commit():
            return files
        commits = self._files_of(checkout.top)
        start = base or commits.base()
        earlier = (
            start if isinstance(start, Unknown) else commits.changed_since(start, tip or "HEAD", self.root)
        )
        return earlier if isinstance(earlier, Unknown) else sorted({*earlier, *files})

    def _files_of(self, top: str) -> CommittedFiles:
        from construct_evaluator.state.work_tree.commits import CommittedFiles

        return self._committed.setdefault(top, CommittedFiles(top, self.ignore_case))

    def branch(self, folder: str) -> str | Unknown:
        checkout = find_checkout(self.real(folder))
        branch = checkout.branch() if checkout else None
        return Unknown("the current branch") if branch is None else branch


def _repository_at_hand(home: str, cwd: str | None) -> str:
    """A policy installed in the home folder guards whichever repository the agent works in."""
    start = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or cwd or home)
    checkout = find_checkout(start)
    for folder in (checkout.top if checkout else start, start):
        if not below(folder, home):
            return folder
    # The home folder is never the project, or deleting anything in it would be ordinary work.
    return home + "/.construct/no-project"


def _temp_folders(home: str) -> list[str]:
    """TMPDIR comes first, but cannot open up the home folder or the whole disk."""
    chosen = os.environ.get("TMPDIR", "")
    folders = [os.path.realpath(chosen)] if chosen.startswith("/") else []
    folders = [folder for folder in folders if not below(folder, home)]
    return list(dict.fromkeys([*folders, os.path.realpath("/tmp"), os.path.realpath("/var/tmp")]))


def _ignores_case(root: str) -> bool:
    try:
        return os.path.samefile(root + "/.CONSTRUCT", root + "/.construct")
    except OSError:
        return False


class LiveWorld(DiskWorld):
    """It knows of no session, so what has happened in one is unknown. `SessionWorld` adds that."""

    def __init__(self, root: str, bundle: Bundle, cwd: str | None = None) -> None:
        super().__init__(root, cwd)
        self.bundle = bundle
        self._outside: OutsideFacts | None = None
        self._looked_at: tuple[object, Stakes] | None = None
        self._links: list[list[str]] | None = None

    def links(self) -> Sequence[Sequence[str]]:
        """Looked for at each event, since anyone may make or move a link at any time."""
        if self._links is None:
            self._links = [[link, os.path.realpath(link)] for link in self._named_links()]
            # In a submodule or a subfolder, what rules call `.git` lies elsewhere.
            if self.checkout and self.relative(self.checkout.common_dir) != ".git":
                self._links.append([self.root + "/.git", self.checkout.common_dir])
        return self._links

    def _named_links(self) -> Iterator[str]:
        on_disk = {".": self.root, "~": self.home, "": ""}  # Each folder, by how rules spell it.
        for item in self.bundle.summary("paths"):
            named, _, names = item.partition("\0")
            if named not in on_disk:
                continue
            for name in self._present(on_disk[named], names.split("/")):
                path = on_disk[f"{named}/{name}"] = f"{on_disk[named]}/{name}"
                if os.path.islink(path):
                    yield path

    def _present(self, folder: str, names: list[str]) -> list[str]:
        if len(names) <= _MAX_PROBES:
            return [name for name in names if os.access(f"{folder}/{name}", os.F_OK, follow_symlinks=False)]
        listed = {name.lower() for name in names_in(folder + "/")}
        return [name for name in names if name.lower() in listed]

    def commit(self, folder: str, revision: str) -> str | Unknown:
        checkout = find_checkout(self.real(folder))
        commit = checkout.commit(revision) if checkout else None
        return commit or Unknown(f"the commit at {revision}")

    def stakes(self, session: str = "") -> Stakes:
        from construct_evaluator.state.stakes.stakes import Stakes

        return Stakes(self, self.bundle.table("rebuilt"), self.project, session)

    def _stakes_of(self, effect: Effect) -> Stakes:
        """The effects of one command line share what git says."""
        line = effect.call.line if effect.call else effect
        if self._looked_at is None or self._looked_at[0] is not line:
            self._looked_at = line, self.stakes()
        return self._looked_at[1]

    def losses(self, effect: Effect) -> Losses | None:
        return self._stakes_of(effect).of(effect)

    def unwired_by(self, effect: Effect, names: Sequence[str]) -> list[str] | Unknown:
        return self._stakes_of(effect).unwired_by(effect, names)

    def changed(self) -> list[str] | Unknown:
        """The files that differ from HEAD."""
        from construct_evaluator.state.work_tree.snapshots import WorkTree, unknown_changes
        from construct_evaluator.system.git import GitError

        try:
            return WorkTree(self.root).dirty()
        except GitError as error:
            return unknown_changes(error)

    def branch_files(self) -> list[str] | Unknown:
        # Whoever left them uncommitted, and not only a session's actor.
        return self.with_the_branchs(LiveWorld.changed(self))

    def created(self) -> list[str] | Unknown:
        return _NO_SESSION

    def passed(self, patterns: Sequence[str], since: Sequence[str] | None) -> Truth:
        return _NO_SESSION

    def ran(self, patterns: Sequence[str]) -> Truth:
        return _NO_SESSION

    def was_read(self, path: str) -> Truth:
        return _NO_SESSION

    def outside(self, name: str, *arguments: Any) -> Any:
        if self._outside is None:
            from construct_evaluator.state.outside_facts import OutsideFacts

            self._outside = OutsideFacts(self.root, self.project, self.bundle)
        return self._outside.value(name, *arguments)
