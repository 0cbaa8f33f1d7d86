"""The roles that write."""

from __future__ import annotations

from construct_evaluator.model.globs import expand_braces
from construct_evaluator.model.world import normalise
from construct_evaluator.shell.commands.arguments import UNLISTED, Arguments
from construct_evaluator.shell.commands.files.reading import read
from construct_evaluator.shell.interpret.files.paths import emit
from construct_evaluator.shell.interpret.files.writes import note_seeks, save_text, write_file
from construct_evaluator.shell.interpret.unknown_text import FILES, MARK, hole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Unpack

    from construct_evaluator.model.facts import Extent, Facts
    from construct_evaluator.shell.commands.calls import Call, Roles


def write(call: Call, path: str) -> None:
    if path != "-":
        facts: Facts = {"replaces": True} if call.kind(path) == "file" else {}
        write_file(call.line, path, call.cwd, **facts)


def overwrite(call: Call, path: str) -> None:
    if path != "-":
        write_file(call.line, path, call.cwd, overwrites=True)


def save(call: Call, path: str, appends: bool = False) -> None:
    stdin = call.line.stdin
    overwrites = not (appends or call.entry.get("in_place", False))
    save_text(call.line, path, call.cwd, hole("") if stdin is None else stdin, appends, overwrites=overwrites)


def edit(call: Call, path: str) -> None:
    line = call.line
    first = len(line.effects)
    write_file(line, line.as_found(path, call.cwd), call.cwd, action="change")
    edits = [effect.facts for effect in line.effects[first:]]
    call.edits += edits
    if call.entry.get("looks_for"):
        note_seeks(edits, [[["extended", "I", call.entry["looks_for"]]]])
    for _, role, suffix in call.options:
        if role == "backup" and suffix:
            write_file(line, path + suffix, call.cwd)


def revise(call: Call, path: str) -> None:
    read(call, path)
    edit(call, path)


def reformat(call: Call, path: str) -> None:
    """What a formatter changes in the whole project, or at an unknown path, is left `opaque`."""
    if path == "-" or ((path.isdecimal() or "=" in path) and "/" not in path and not call.kind(path)):
        call.run["opaque"] = True  # The input, or the value of an option that is not listed.
        return
    if not (MARK in path or "*" in path or call.kind(path) == "folder" or path.endswith("/...")):
        edit(call, path)
        return
    call.run["opaque"] = True
    top = path.partition("*")[0].rpartition("/")[0] if "*" in path else path.removesuffix("...")
    if MARK not in top and call.kind(top) == "folder" and not _is_project(call, top):
        names = expand_braces(path.rpartition("/")[2]) if "*" in path and path.count("{") < 3 else []
        emit(call.line, "write", top, call.cwd, action="change", extent="some", names=names)


def fill_folder(call: Call, path: str) -> None:
    """What lands at the top of the project, or in an unknown working folder, is left `opaque`."""
    # After `--`, a word with a dash is an option that is passed on.
    if _is_project(call, path) or (path == "." and MARK in call.cwd) or path.startswith("-"):
        call.run["opaque"] = True
    else:
        write_file(call.line, path, call.cwd, action="create", extent="some")


def output(call: Call, value: str) -> None:
    """A file or a folder, by its look. A word such as `json` or `type=local` names a format."""
    kind, is_file = call.kind(value), "." in value.rpartition("/")[2].strip(".")
    if value[:1] == MARK or not set(value).isdisjoint(":={") or not (kind or is_file or "/" in value):
        return
    (fill_folder if kind == "folder" or not (kind or is_file) else write)(call, value)


def _is_project(call: Call, path: str) -> bool:
    full = call.absolute(path)
    return MARK not in full and call.line.relative(full) == "."


def mkdir(call: Call, path: str) -> None:
    line = call.line
    if call.kind(path) != "folder":
        write_file(line, path, call.cwd, action="create", folder=True)
        parent = call.absolute(path).rstrip("/").rpartition("/")[0]
        while parent and MARK not in parent and line.kind(parent) is None:
            line.kinds[line.real(parent)] = "folder"
            parent = parent.rpartition("/")[0]


def rmdir(call: Call, path: str) -> None:
    if MARK + FILES not in path:  # Given a search's folders, it removes only the empty ones.
        facts: Facts = {"action": "delete", "folder": True, "only-empty": True}
        write_file(call.line, path, call.cwd, **facts)


def mode(call: Call, path: str) -> None:
    usable, locks = _only_grants(call), _locks_folders(call)
    extent: Extent = "tree" if call.is_recursive() or (locks and call.kind(path) == "folder") else "file"
    facts: Facts = {"action": "mode", "extent": extent, "stays-usable": usable}
    write_file(call.line, path, call.cwd, **facts)
    if MARK + FILES in path and (locks or call.is_recursive()):
        from construct_evaluator.shell.commands.files.found_folders import change_mode

        change_mode(call, path, usable)


def _locks_folders(call: Call) -> bool:
    """Whether the owner loses the right to enter a folder, and so all that is in it."""
    if call.entry.get("sets") != "rights":
        return False
    if call.has("-r", "-w", "-x", "--reference"):
        return call.has("-x")
    rights = call.operand(0)
    if rights.isdigit():
        return rights.zfill(3)[-3] in "0246"
    enters = True
    for clause in rights.split(","):
        change = clause.lstrip("ugoa")
        if set(clause.removesuffix(change) or "a") & set("ua") and ("x" in change.lower() or "=" in change):
            enters = "x" in change.lower().partition("-")[0]
    return not enters


def _only_grants(call: Call) -> bool:
    """Whether the owner keeps every right."""
    if call.entry.get("sets") != "rights":
        return call.entry.get("sets") == "owner"
    rights = call.operand(0)
    if call.has("-r", "-w", "-x"):
        return False
    return rights[-3:-2] == "7" if rights.isdigit() else all(map(_spares_owner, rights.split(",")))


def _spares_owner(clause: str) -> bool:
    change = clause.lstrip("ugoa")
    who = clause.removesuffix(change)
    adds = change[:1] == "+" and set(change).isdisjoint("-=")
    return adds or change.lower() == "=rwx" or (who != "" and set(who) <= set("go"))


def copy_of(call: Call, source: str, /, **facts: Unpack[Facts]) -> Facts:
    """The facts of a write, and which file it copies if that is known."""
    full = call.absolute(source).rstrip("/")
    if MARK in full or call.line.on_another_machine:
        return facts
    folder, _, name = full.rpartition("/")
    return {**facts, "copy-of": normalise(f"{call.line.real(folder or '/')}/{name}")}


def compress(call: Call, path: str, reverse: bool = False) -> None:
    suffix = call.value("-S", call.entry.get("suffix", ""))
    if path != "-":
        result = path.removesuffix(suffix) if reverse else path + suffix
        write_file(call.line, result, call.cwd, **copy_of(call, path, overwrites=call.has("-f", "--force")))
        if call.has("--rm") if call.knows("--rm") else not call.has("-k"):
            write_file(call.line, path, call.cwd, follow=False, action="rename")


def by_usual_options(call: Call, usual: Arguments) -> None:
    """`usual` is the command as the table's `*` entry reads it. Its own entry's options win."""
    if usual.entry.get("dry_run"):
        return
    for spellings, role, value in usual.options:
        if role == "output" and value and not any(map(call.knows, spellings)):
            output(call, value)
    if call.entry is UNLISTED and usual.entry.get("in_place"):
        for index, path in enumerate(usual.operands):
            is_named = MARK not in path and ("/" in path or call.kind(path) == "file")
            if is_named and index not in usual.maybe_values:
                reformat(call, path)


ROLES: Roles = {
    "write": write,
    "overwrite": overwrite,
    "edit": edit,
    "revise": revise,
    "format": reformat,
    "save": save,
    "append": lambda call, path: save(call, path, appends=True),
    "touch": lambda call, path: write_file(call.line, path, call.cwd, added=""),
    "mode": mode,
    "device": lambda call, path: write_file(call.line, path, call.cwd, raw=True),
    "output": output,
    "prefix": lambda call, start: write(call, start + "*"),
    "folder": fill_folder,
    "mkdir": mkdir,
    "rmdir": rmdir,
    "compress": compress,
    "expand": lambda call, path: compress(call, path, reverse=True),
}
