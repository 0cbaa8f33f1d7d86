"""Deletes, and whether one takes all that a folder holds."""

from __future__ import annotations

from construct_evaluator.model.globs import expand_braces
from construct_evaluator.shell.interpret.command_line import assumed_temp
from construct_evaluator.shell.interpret.files.paths import emit
from construct_evaluator.shell.interpret.files.writes import unfiltered, write_file
from construct_evaluator.shell.interpret.unknown_text import MARK, VARIABLE, hole, shown
from construct_evaluator.shell.syntax.tree import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Extent, Facts
    from construct_evaluator.shell.commands.calls import Call, Given


def apply(call: Call, given: Given) -> None:
    line, world = call.line, call.line.world
    recursive = call.is_recursive()
    by_folder: dict[str, set[str]] = {}
    for path in _expanded(call, given["delete"]) if call.entry.get("globs") else given["delete"]:
        if call.entry.get("pathspecs") and "*" in path:
            from construct_evaluator.shell.commands.git.files import pathspec

            path = pathspec(call, path)
        full = _if_temp_is_unset(call, call.absolute(path)) if path else ""
        if full and MARK not in full and not line.on_another_machine:
            folder, _, name = full.rstrip("/").rpartition("/")
            by_folder.setdefault(folder or "/", set()).add(name)
        own_file = line.kind(full) == "file" and line.relative(full) is not None
        extent: Extent = "tree" if (recursive or _is_broad_list(call, path)) and not own_file else "file"
        parent = full.rstrip("/").rpartition("/")[0]
        fresh = line.kinds.get(parent) == "folder" and world.kind(parent) is None
        if full:
            facts: Facts = {"action": "delete", "extent": extent, "fresh": fresh}
            if call.entry.get("pathspecs"):
                facts["takes-only"] = "tracked" if call.has("-f") else "committed"
            write_file(line, full, "/", follow=False, **facts)
    for folder, names in by_folder.items():
        real = world.real(folder)
        starred_outside = real in line.starred_folders and world.relative(real) is None
        if world.relative(real) == ".":
            call.run["empties-project"] = _is_everything(call, real, names)
        elif starred_outside and not recursive and _is_everything(call, real, names):
            emit(line, "write", real, "/", action="delete", extent="some", names=["[!.]*"])


def _expanded(call: Call, patterns: list[str]) -> list[str]:
    from construct_evaluator.shell.interpret.expansion.wildcards import match_files

    try:
        spellings = [one for pattern in patterns for one in expand_braces(pattern)]
    except ValueError as error:
        raise LimitError(str(error)) from None
    return [path for one in spellings for path in match_files(call.line, [(one, False)], call.cwd)]


def _is_broad_list(call: Call, path: str) -> bool:
    """Whether a filter made this path from a list that has files of any name, or outside the project."""
    line = call.line
    for word in unfiltered(line, path).split() if line.is_filter_hole(path) else ():
        chosen = line.selection(word)
        folder = call.absolute(word.partition(MARK)[0])
        if (chosen and not chosen.names) or line.relative(shown(folder)) is None:
            return True
    return False


def _is_everything(call: Call, folder: str, names: set[str]) -> bool:
    """Whether these are all the names that the folder shows, as `*` gives them."""
    starred = folder in call.line.starred_folders
    if "*" in names:  # It matched nothing, or was quoted.
        return starred
    fewest = 1 if starred else call.line.table.get("shared/whole-folder", {}).get("count", 1)
    if len(names) < fewest:
        return False
    visible = {name for name, _ in call.line.world.entries(folder) if name[0] != "."}
    return len(visible) >= fewest and visible <= names


def _if_temp_is_unset(call: Call, path: str) -> str:
    """With no TMPDIR, `$TMPDIR/*` is `/*`. Where that would matter, the path is unknown."""
    world = call.line.world
    rest = path.removeprefix(assumed_temp(world))
    if rest != path and rest[:1] == "/" and (world.temp[0] in call.line.starred_folders or world.kind(rest)):
        return hole("TMPDIR", VARIABLE) + rest
    return path
