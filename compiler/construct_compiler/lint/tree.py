"""The folders being linted, each listed once."""

import os
from collections.abc import Iterator
from functools import cache

from construct_compiler.hosts.targets import all_places

_CLUTTER = frozenset({".git", "node_modules", ".venv", "venv", "__pycache__", ".tox", "site-packages"})
_COPIES = (
    "/.claude/worktrees",
    *(f"/.construct/{name}" for name in ("generated", "state", "adopted", "packs")),
)


@cache
def host_roots() -> frozenset[str]:
    """`.claude`, `.github` and the like."""
    return frozenset({".construct", ".vscode", *(place.path.partition("/")[0] for place in all_places())})


class Tree:
    def __init__(self) -> None:
        self._listings: dict[str, dict[str, os.DirEntry[str]]] = {}
        self._ignored: dict[str, frozenset[str]] = {}
        self._repositories: dict[str, str] = {"/": ""}
        self.unlisted: dict[str, str] = {}  # folders that could not be listed, with the reason

    def listing(self, folder: str) -> dict[str, os.DirEntry[str]]:
        if folder not in self._listings:
            self._listings[folder] = {}
            try:
                with os.scandir(folder) as found:
                    self._listings[folder] = dict(sorted((entry.name, entry) for entry in found))
            except OSError as error:
                self.unlisted[folder] = str(error.strerror)
        return self._listings[folder]

    def repository(self, folder: str) -> str:
        """The top of the git work tree that holds a folder, or ""."""
        if folder not in self._repositories:
            is_top = os.path.exists(f"{folder}/.git")
            self._repositories[folder] = folder if is_top else self.repository(os.path.dirname(folder))
        return self._repositories[folder]

    def ignored(self, folder: str) -> frozenset[str]:
        """What git ignores in the repository of a folder."""
        top = self.repository(folder)
        if top not in self._ignored:
            self._ignored[top] = _ask_git(top) if top else frozenset()
        return self._ignored[top]

    def walk(self, start: str) -> Iterator[tuple[str, list[str]]]:
        """Each folder with the names of its files. Hosts read their folders whether or not git ignores
        them, and through links, so there this does too."""
        roots = host_roots()
        pending = [(start, not roots.isdisjoint(start.split("/")))]
        followed = set()
        while pending:
            folder, hosted = pending.pop()
            ignored = () if hosted else self.ignored(start)
            files, folders = [], []
            for name, entry in self.listing(folder).items():
                if name in _CLUTTER or (entry.path in ignored and name not in roots):
                    continue
                if not (os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()):
                    files.append(name)
                elif entry.is_symlink():
                    real = os.path.realpath(entry.path)
                    leads_up = f"{os.path.realpath(folder)}/".startswith(real.rstrip("/") + "/")
                    if (hosted or name in roots) and real not in followed and not leads_up:
                        followed.add(real)
                        folders.append((entry.path, True))
                elif not entry.path.endswith(_COPIES):
                    folders.append((entry.path, hosted or name in roots))
            pending += reversed(folders)
            yield folder, files


def _ask_git(top: str) -> frozenset[str]:
    from construct_evaluator.git.repository import GitError, git

    try:
        listed = git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except GitError:
        return frozenset()
    return frozenset(f"{top}/{name.rstrip('/')}" for name in os.fsdecode(listed).split("\0") if name)
