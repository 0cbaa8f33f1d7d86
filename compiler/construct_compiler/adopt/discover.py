"""Finds what there is to import, in hosts' folders and in plain collections."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from construct_compiler.adopt.report import Report
from construct_compiler.corpus.files import Walker, group_skills, is_document, is_skill_file
from construct_compiler.corpus.frontmatter import parse
from construct_compiler.corpus.model import SkillFile
from construct_compiler.corpus.read import GLOB_KEYS
from construct_compiler.emit.instructions import instruction_files
from construct_compiler.emit.targets import HOSTS, Kind, Place, all_places, target
from construct_compiler.ownership.tracking import ignored
from construct_evaluator.git.repository import GitError, git

_HEAD = 1 << 16  # enough of a file to hold its front matter
_FOLDER_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("agents", "agent", "subagents", "specialists"), "specialist"),
    **dict.fromkeys(("commands", "command"), "command"),
    **dict.fromkeys(("rules", "instructions"), "rule"),
}


@dataclass(frozen=True)
class Found:
    kind: Kind
    file: Path
    name: str
    """Its path within the folder of its kind, from which its id is made."""
    group: str
    """The host or the plugin that it comes from, to tell it from a namesake."""
    place: Place | None = None
    folder: str = ""
    """The folder that a nested instruction file governs."""
    files: tuple[SkillFile, ...] = ()


@dataclass
class Finder:
    root: Path
    report: Report

    def shown(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix() if file.is_relative_to(self.root) else str(file)

    def in_project(self) -> Iterator[Found]:
        """Only what a host would load."""
        for place in all_places():
            yield from self.under(self.root / place.path)
        try:
            listing = git(str(self.root), "ls-files", "-zco", "--exclude-standard", "--", "*.md")
            names = os.fsdecode(listing).split("\0")
        except GitError:
            names = Walker(self.root).files(self.root)
        nested = {target(host).instructions.file for host in HOSTS}
        names = sorted(name for name in names if name.rpartition("/")[2] in nested and name[0] != ".")
        for name in dict.fromkeys([*instruction_files(), *names]):
            file = self.root / name
            if file.is_file() and file.resolve().is_relative_to(self.root):
                yield from filter(None, [_instructions(file, self.root)])

    def under(self, path: Path) -> Iterator[Found]:
        inside = path.is_relative_to(self.root)
        base = self.root if inside else path if path.is_dir() else path.parent
        if path.is_file() and not is_skill_file(path.name):
            yield from self._classified(path.parent, [path.name], base, named=True)
            return
        folder = path.parent if path.is_file() else path
        walker = Walker(base)
        if inside and folder.exists() and not folder.resolve().is_relative_to(self.root):
            walker.refused.append(folder)
            names = []
        else:
            names = [name for name in walker.files(folder) if not name.startswith(".construct/")]
        for link in walker.refused:
            message = "left out: this link is broken or leads out of the folder"
            self.report.say("warning", "link-refused", self.shown(link), message, "import its target by name")
        if folder == self.root:
            hidden = ignored(str(self.root), names)
            names = [name for name in names if name not in hidden]
        skills, rest = group_skills(folder, names)
        for name, files in skills.items():
            file = folder / name
            place, _ = _host_folder(file)
            yield Found("skill", file, f"{file.parent.name}/SKILL.md", "", place, files=files)
        yield from self._classified(folder, rest, base)

    def _classified(self, folder: Path, names: list[str], base: Path, named: bool = False) -> Iterator[Found]:
        found = {name: _classify(folder / name, base) for name in names}
        is_collection = base != self.root and any(one and not one.place for one in found.values())
        for name, one in found.items():
            if one and not (is_collection and one.place and one.place.kind == "instructions"):
                yield one
            elif one or is_document(name.rpartition("/")[2]) or named:
                cause = (
                    "it describes the collection itself" if one else "not an agent, rule, skill or command"
                )
                self.report.say("note", "not-imported", self.shown(folder / name), f"left out: {cause}")


def _host_folder(file: Path) -> tuple[Place | None, str]:
    """The host folder that a file lies in, at any depth, and its path within that."""
    for place in all_places():
        _, found, name = file.as_posix().rpartition(f"/{place.path}/")
        if found:
            return place, name
    return None, ""


def _instructions(file: Path, base: Path) -> Found | None:
    path = file.relative_to(base).as_posix()
    if place := instruction_files().get(path):
        return Found("rule", file, path.replace("/", "-").removeprefix(".") + ".md", place.host, place)
    place = instruction_files().get(file.name)
    if place and place.path == target(place.host).instructions.file and not path.startswith("."):
        return Found("rule", file, path.replace("/", "-") + ".md", place.host, place, path.rpartition("/")[0])
    return None


def _classify(file: Path, base: Path) -> Found | None:
    place, name = _host_folder(file)
    if place and place.kind not in ("skill", "instructions"):
        # Cursor ignores a rule that ends in `.md`, so importing one would switch it on.
        suffix = "." + place.suffix.rpartition(".")[2]
        loads = file.name.lower().endswith(suffix) and (suffix == ".toml" or is_document(file.name))
        return Found(place.kind, file, name, target(place.host).dialect, place) if loads else None
    if found := _instructions(file, base):
        return found
    return _in_collection(file, base) if is_document(file.name) else None


def _in_collection(file: Path, base: Path) -> Found | None:
    folders = [folder for folder in file.parents if folder.is_relative_to(base)]
    home = next((folder for folder in folders if folder.name.lower() in _FOLDER_KINDS), None)
    by_suffix = (one.kind for one in all_places() if one.suffix != ".md" and file.name.endswith(one.suffix))
    kind = next(by_suffix, None) or (_FOLDER_KINDS[home.name.lower()] if home else _by_front_matter(file))
    if kind is None or kind == "instructions":
        return None
    name = file.relative_to(home).as_posix() if home else file.name
    return Found(kind, file, name, home.parent.name if home else file.parent.name)


def _by_front_matter(file: Path) -> Kind | None:
    try:
        with file.open(encoding="utf-8", errors="replace") as stream:
            document = parse(stream.read(_HEAD))
    except OSError:
        return "specialist"  # reading it in earnest will name the cause
    keys = document.fields.keys()
    if keys & {*GLOB_KEYS, "alwaysApply"}:
        return "rule"
    if "argument-hint" in keys and "name" not in keys:
        return "command"
    unclosed = any(defect.kind == "unclosed" for defect in document.defects)
    return "specialist" if unclosed or "name" in keys or keys & {"tools", "mode"} else None
