"""Tells what a file is from its place, and leaves open what only its content can tell."""

import os
import re
from functools import cache
from typing import NamedTuple

from construct_compiler.base.project import SOURCES
from construct_compiler.source.corpus.names import is_document, is_skill_file
from construct_compiler.source.discovery.places import (
    host_roots,
    is_plugin,
    item_folders,
    plugin_folders,
    project_files,
)
from construct_compiler.source.discovery.quirks import conventions, quirks
from construct_compiler.source.discovery.tree import Tree
from construct_compiler.source.host_tables.raw import DEFAULT_DIALECT
from construct_compiler.source.host_tables.targets import Place, all_places, place_by_suffix, target

_FOLDER_KINDS = {
    **dict.fromkeys(("agents", "subagents", "sub-agents", "specialists"), "specialist"),
    **dict.fromkeys(("commands", "slash-commands"), "command"),
    **dict.fromkeys(("rules", "instructions"), "rule"),
    "skills": "resource",
    **dict.fromkeys(("docs", "doc", "templates", "ISSUE_TEMPLATE", "prompts", "references"), "prose"),
}
# What such a folder holds is partial or faulty on purpose, or repeats the real files.
_SET_ASIDE = {
    *("fixtures", "test-fixtures", "test_fixtures", "testdata", "test-data", "snapshots"),
    *("examples", "samples", "archive", "archived", "deprecated", "backup", "backups"),
    *("i18n", "locales", "translations"),
}
_LANGUAGE = r"[a-z]{2}[-_][A-Z][A-Za-z]{1,3}|de|es|fr|ja|ko|pt|ru|tr|vi|zh"
_CODE = (".py", ".ts", ".js", ".go", ".rs", ".java", ".rb", ".cs")
_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".ps1", ".json", ".yaml", ".yml", ".toml")
_OVERVIEW = re.compile(r"[A-Z_-]+\.md|(?i:readme.*|index\.md|.*overview\.md|_.*)")


class Role(NamedTuple):
    """What a file is.

    The kinds are `specialist`, `skill`, `command`, `rule`, `instructions` (AGENTS.md and the like),
    `resource` (Markdown in a skill's folder), `script` (code or data there), `config`, `policy`, `document`,
    and `misplaced` (in a host's folder, yet not read).
    """

    kind: str  # "?" and a hint until `settle` has seen the file's content
    host: str  # whose format it has; "" until then
    project: str  # the folder that holds its host's folder, or the top of its collection
    home: str = ""  # the host's folder that it lies in; "" in a plain collection

    @property
    def is_source(self) -> bool:
        """Construct reads it, and no host does."""
        return SOURCES in self.home

    @property
    def noun(self) -> str:
        return "agent" if self.kind == "specialist" else self.kind

    @property
    def place(self) -> Place:
        """Only for an agent, skill, command or rule that has a home."""
        return item_folders()["/".join(self.home.split("/")[-2:])]


class _Folder(NamedTuple):
    project: str
    place: Place | None = None
    home: str = ""
    in_skill: bool = False
    named: str = ""  # what the nearest telling folder name says its files are
    host: str = ""  # in a plugin that is for one host alone


@cache
def _collection_marks() -> frozenset[str]:
    """Names that show a folder to be the top of a collection."""
    return frozenset({".git", "plugin.json", "LICENSE", "LICENSE.md", "LICENSE.txt", *plugin_folders()})


def top_of(start: str, tree: Tree) -> str:
    """The folder whose files are the neighbours of those in `start`."""
    if repository := tree.repository(start):
        return repository
    folder = start
    while folder != "/":
        parent, name = os.path.split(folder)
        if name in host_roots():
            return parent
        if any(os.path.exists(f"{folder}/{mark}") for mark in _collection_marks() - {".git"}):
            return folder
        folder = parent
    return start


class Roles:
    """The roles of the files under one top folder."""

    def __init__(self, top: str, tree: Tree) -> None:
        self.top = top
        self.tree = tree
        self._folder = cache(self._describe)
        self._kind_in = cache(self._kind_by_folder_name)
        self._look_alikes = tuple(f"/{name}" for name in conventions().look_alikes)
        self._item_endings = tuple({"." + place.suffix.rpartition(".")[2] for place in all_places()})
        self._endings = (*self._item_endings, *{name.rpartition(".")[2] for name in project_files()})

    def of(self, folder: str, name: str) -> Role | None:
        """None for a file that is not ours to check."""
        lower = name.lower()
        if lower.endswith(".cx"):
            return Role("policy", DEFAULT_DIALECT, self.top)
        if "/skills/" in folder and lower.endswith(_SCRIPTS) and (skill := self._folder(folder)).in_skill:
            return Role("script", DEFAULT_DIALECT, skill.project, skill.home)
        if not lower.endswith(self._endings):
            return None
        parent, _, last = folder.rpartition("/")
        for project, path in (*_deep_places(folder, name), (parent, f"{last}/{name}"), (folder, name)):
            if path in project_files() and not self._folder(folder).in_skill:
                return Role(*project_files()[path], project, project)
        return self._of_item(folder, name) if lower.endswith(self._item_endings) else None

    def is_set_aside(self, folder: str) -> bool:
        """Whether it holds fixtures, examples or translations, which are checked only when they are named."""
        parent, _, name = folder.rpartition("/")
        is_translation = parent.endswith("/docs") and re.fullmatch(_LANGUAGE, name)
        if not is_translation and name.strip("_.") not in _SET_ASIDE:
            return False
        # A skill may have such a name or such a folder, and most hosts load from any folder in their own.
        inside = self._folder(folder)
        return not inside.in_skill and (not inside.place or inside.place.path in conventions().shallow)

    def _describe(self, path: str) -> _Folder:
        parent, name = os.path.split(path)
        above = _Folder(path) if path == self.top or path == "/" else self._folder(parent)
        parent_name = parent.rpartition("/")[2]
        place = item_folders().get(f"{parent_name}/{name}")
        if place and path.endswith(f"/{place.path}"):
            return _Folder(path.removesuffix(f"/{place.path}"), place, path)
        if parent_name in host_roots() and (meant := _meant_place(parent_name, name)):
            return _Folder(os.path.dirname(parent), meant, f"{os.path.dirname(parent)}/{meant.path}")
        if path.endswith(self._look_alikes) or above.named == "foreign":
            return above._replace(named="foreign")
        files, folders, _ = self.tree.listing(path)
        names, may_be_skill = files + folders, not above.place or above.place.kind == "skill"
        # In a folder of commands, agents or rules, `skill.md` is just one of them.
        if _FOLDER_KINDS.get(name) in ("command", "specialist", "rule") and "SKILL.md" not in files:
            may_be_skill = False
        if above.in_skill or (may_be_skill and any(map(is_skill_file, files))):
            # A skill at the top of a repository does not make all that is below it part of the skill.
            return above if path == self.top and ".git" in names else above._replace(in_skill=True)
        if above.place:
            return above
        # A folder of dotfiles holds some other tool's copies under the same names, so it stands apart.
        if name.startswith((".", "dot-", "dot_")) or not _collection_marks().isdisjoint(names):
            return _Folder(path, host=_plugin_host(names))
        if name in _FOLDER_KINDS and above.named != "prose":
            return above._replace(named=_FOLDER_KINDS[name])
        return above

    def _of_item(self, folder: str, name: str) -> Role | None:
        here = self._folder(folder)
        if here.named == "foreign":
            return None
        if here.place:
            return _placed(here, here.place, folder, name)
        if is_skill_file(name) and (here.in_skill or folder == self.top):
            if name != "SKILL.md" and self._is_published(here, folder):
                return None
            return Role("skill", here.host or DEFAULT_DIALECT, here.project)
        if not is_document(name):
            return None
        if here.in_skill:
            return Role("resource", DEFAULT_DIALECT, here.project)
        if place := place_by_suffix(name.lower()):
            return Role(place.kind, target(place.host).dialect, here.project)
        return Role("?prose" if is_overview(name) else self._kind_in(folder), here.host, here.project)

    def _is_published(self, here: _Folder, folder: str) -> bool:
        """A product offers `skill.md` for download from its site, or from the top of its code."""
        has_code = not {"src", "lib", "app"}.isdisjoint(self.tree.listing(folder).folders)
        return here.named == "prose" or os.path.basename(folder) in ("public", "static") or has_code

    def _has_host_folders(self, folder: str) -> bool:
        """Then its agents are there, and a name and a description do not make another file one."""
        roots = host_roots().difference(conventions().shared_roots, [".construct"])
        return not roots.isdisjoint(self.tree.listing(folder).folders) and not is_plugin(folder)

    def _kind_by_folder_name(self, folder: str) -> str:
        """A kind, or "?" and a hint for `settle`."""
        here = self._folder(folder)
        if not here.named:
            return "?project" if self._has_host_folders(here.project) else "?"
        if here.named == "prose":
            return "?prose"
        if any(name.endswith(_CODE) for name in self.tree.listing(folder).files):
            return "?"
        is_direct = _FOLDER_KINDS.get(os.path.basename(folder)) == here.named
        return "?specialist" if here.named == "specialist" and not is_direct else here.named


def is_overview(name: str) -> bool:
    return _OVERVIEW.fullmatch(name) is not None


def _plugin_host(names: list[str]) -> str:
    """The host whose format a plugin's files have, if its manifests tell."""
    hosts = [host for folder, host in plugin_folders().items() if folder in names]
    if DEFAULT_DIALECT in hosts:
        return ""
    return next((host for host in hosts if quirks(host).plugin_sets_format), "")


def _deep_places(folder: str, name: str) -> tuple[tuple[str, str], ...]:
    """For settings two folders down, such as `.github/hooks/*.json`: each project and path it may have."""
    if not name.endswith(".json"):
        return ()
    project, *inner = folder.rsplit("/", 2)
    return tuple((project, "/".join([*inner, each])) for each in (name, "*.json"))


def _meant_place(root: str, name: str) -> Place | None:
    """For `.claude/agent` or `.claude/Agents`, which no host reads."""
    written = f"{root}/{name}"
    alike = (place for place in all_places() if written.lower().rstrip("s") == place.path.rstrip("s"))
    return next((place for place in alike if place.path != written), None)


def _placed(here: _Folder, place: Place, folder: str, name: str) -> Role | None:
    host = target(place.host).dialect
    role = Role(place.kind, host, here.project, here.home)
    if (not is_document(name) and not name.endswith(place.suffix)) or name.lower() == "readme.md":
        return None
    if not f"{folder}/".startswith(f"{here.home}/"):
        return role._replace(kind="misplaced")
    if place.kind == "skill":
        if is_skill_file(name) and folder != here.home:
            return role
        return role._replace(kind="resource" if here.in_skill and folder != here.home else "misplaced")
    if role.is_source:
        return role._replace(host="")
    is_read = name.endswith((place.suffix, quirks(host).other_suffixes.get(place.kind, place.suffix)))
    return role if is_read else role._replace(kind="misplaced")
