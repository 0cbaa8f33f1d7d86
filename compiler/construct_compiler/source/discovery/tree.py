"""The folders of a run, each listed once, and what git ignores in them."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from construct_compiler.source.discovery.places import host_roots
from construct_compiler.source.discovery.quirks import conventions
from construct_evaluator.system.checkouts import is_top

_CLUTTER = frozenset({".git", "node_modules", ".venv", "venv", "__pycache__", ".tox", "site-packages"})
_OWN_COPIES = (".construct/generated", ".construct/state", ".construct/adopted", ".construct/packs")


class Listing(NamedTuple):
    """The names in a folder, sorted."""

    files: list[str]
    folders: list[str]
    linked_folders: list[str]


class Tree:
    def __init__(self) -> None:
        self.unlisted: dict[str, str] = {}  # folders that could not be listed, with the reason
        self.listing = cache(self._listing)
        self.repository = cache(self._repository)
        self._hints = cache(self._gitignore_hints)
        self._ignored = cache(_ask_git)

    def _listing(self, folder: str) -> Listing:
        try:
            return _list(folder)
        except OSError as error:
            self.unlisted[folder] = str(error.strerror)
            return Listing([], [], [])

    def _repository(self, folder: str) -> str:
        """The top of the git work tree that holds a folder, or ""."""
        if folder == "/":
            return ""
        return folder if is_top(folder) else self.repository(os.path.dirname(folder))

    def is_in_absent_submodule(self, path: str) -> bool:
        """A submodule that is not checked out is an empty folder, and git makes no other."""
        while not os.path.exists(path):
            path = os.path.dirname(path)
        is_empty = os.path.isdir(path) and not any(self.listing(path))
        return is_empty and os.path.exists(f"{self.repository(path)}/.gitmodules")

    def would_ignore(self, paths: Iterable[str]) -> set[str]:
        """Those of some absent files that git would ignore. It is asked only where it could say yes."""
        likely = [path for path in paths if any(map(path.__contains__, self._hints(os.path.dirname(path))))]
        if not likely:
            return set()
        from construct_compiler.base.files.tracking import ignored

        return ignored("/", likely)

    def _gitignore_hints(self, folder: str) -> set[str]:
        """The longest plain part of each .gitignore pattern that applies in a folder."""
        top = self.repository(folder)
        above = self._hints(os.path.dirname(folder)) if top and folder != top else set()
        return above | _plain_parts(f"{folder}/.gitignore") if top else set()

    def ignored(self, folder: str) -> dict[str, set[str]]:
        """The names that git ignores in the repository of a folder, by the folder that holds them."""
        top = self.repository(folder)
        return self._ignored(top) if top else {}

    def walk(self, start: str) -> Iterator[tuple[str, list[str]]]:
        """Each folder with the names of its files. Hosts read their folders whether or not git ignores
        them, and through links, so there this does too."""
        roots = host_roots()
        copies = tuple(f"/{name}" for name in (*_OWN_COPIES, *conventions().checkouts))
        starts_hosted = not roots.isdisjoint(start.split("/"))
        ignored = {} if starts_hosted else self.ignored(start)
        pending, followed = [(start, starts_hosted)], set[str]()
        while pending:
            folder, hosted = pending.pop()
            files, folders, links = self.listing(folder)
            skipped = _CLUTTER
            if not hosted and folder in ignored:
                skipped |= ignored[folder] - roots
                files = [name for name in files if name not in skipped]
            yield folder, files
            for name in reversed(sorted(folders + links) if links else folders):
                path, is_hosted = f"{folder.rstrip('/')}/{name}", hosted or name in roots
                if name in skipped or path.endswith(copies):
                    continue
                if name not in links or (is_hosted and _leads_somewhere_new(path, followed)):
                    pending.append((path, is_hosted))


def _list(folder: str) -> Listing:
    files, folders, links = [], [], []
    with os.scandir(folder) as found:
        for entry in found:
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.name)
            elif entry.is_symlink() and os.path.isdir(entry.path):
                links.append(entry.name)
            else:
                files.append(entry.name)
    return Listing(sorted(files), sorted(folders), sorted(links))


def _plain_parts(ignore_file: str) -> set[str]:
    try:
        with open(ignore_file, encoding="utf-8-sig", errors="replace") as file:
            patterns = [line.strip() for line in file if line.strip() and line[0] not in "#!"]
    except OSError:
        return set()
    return {max(re.split(r"[*?\\]|\[.*\]", pattern), key=len) for pattern in patterns}


def _leads_somewhere_new(link: str, followed: set[str]) -> bool:
    real = os.path.realpath(link)
    leads_up = f"{os.path.realpath(os.path.dirname(link))}/".startswith(real.rstrip("/") + "/")
    is_new = real not in followed and not leads_up
    followed.add(real)
    return is_new


def _ask_git(top: str) -> dict[str, set[str]]:
    from construct_evaluator.system.git import GitError, fields

    ignored: dict[str, set[str]] = {}
    with suppress(GitError):
        for path in fields(top, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory"):
            folder, _, name = f"{top}/{path}".rstrip("/").rpartition("/")
            ignored.setdefault(folder, set()).add(name)
    return ignored
