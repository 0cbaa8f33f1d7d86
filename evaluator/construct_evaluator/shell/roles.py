"""Gives each option value and operand the effect of its role in the `commands` table."""

from __future__ import annotations

from construct_evaluator.effects import Effect
from construct_evaluator.globs import expand_braces
from construct_evaluator.shell import files
from construct_evaluator.shell.holes import FILES, MARK, hole, holes_in, is_downloaded, shown
from construct_evaluator.shell.line import LONGEST_PATH, absolute
from construct_evaluator.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.shell.calls import Call

# Roles that take more than a line or two, by the module whose `apply` serves them.
_BY_MODULE = {
    "launching": ("command", "script", "program", "assign", "mount"),
    "copying": ("copy", "move", "link", "sync", "target", "into"),
    "deleting": ("delete",),
    "code": ("code",),
    "sql": ("sql", "sql-file", "database"),
    "patching": ("patch", "diff"),
}
_INPUT_ROLES = ("script", "program", "code", "sql", "sql-file", "patch", "diff", "command")


def apply_roles(call: Call) -> None:
    given: dict[str, list[str]] = {}
    options = [(role, value) for _, role, value in call.options[call.own_options :] if value is not None]
    for role, value in [*options, *_operand_roles(call)]:
        given.setdefault("edit" if role == "read" and call.entry.get("in_place") else role, []).append(value)
    if call.launched:
        given["command"] = call.launched
    elif call.entry.get("command_after_dashes") and call.dashes is not None:
        given["command"] = call.operands[call.dashes :]
    for role, value in call.entry.get("defaults", {}).items():
        given.setdefault(role, [value])
    stdin = call.line.stdin
    if call.entry.get("stdin") and stdin is not None and not any(given.get(role) for role in _INPUT_ROLES):
        given["stdin"] = [stdin]
    _apply(call, given)


def _apply(call: Call, given: dict[str, list[str]]) -> None:
    for role, values in given.items():
        for value in values if role in _SIMPLE else ():
            _SIMPLE[role](call, value)
    if call.entry.get("prints") == "download":
        call.downloads = True
    elif call.entry.get("prints"):
        call.printed = _passed_on(call, given.get("read", []))
    for module, roles in _BY_MODULE.items():
        if any(role in given for role in roles) or ("stdin" in given and call.entry["stdin"] in roles):
            __import__(f"{__package__}.{module}", fromlist=["apply"]).apply(call, given)


def _operand_roles(call: Call) -> list[tuple[str, str]]:
    """Roles go by position. One that ends in `...` takes the operands that the others leave."""
    roles = call.entry.get("operands", [])
    operands = call.operands
    if roles[-1:] == ["target"] and ((call.has("-t") and call.values("-t")) or len(operands) == 1):
        roles = roles[:-1]
    spread: list[str] = []
    for role in roles:
        repeats = role.endswith("...") or role in ("command", "program")
        spread += [role.removesuffix("...")] * (len(operands) - len(roles) + 1 if repeats else 1)
    return list(zip(spread, operands))


def _passed_on(call: Call, paths: list[str]) -> str | None:
    """What a filter prints: its input, or for `lines` some lines of it."""
    texts = [files.written_text(call.line, path, call.cwd) for path in paths or ["-"]]
    if None in texts:
        return None
    text = "".join(each or "" for each in texts)
    if call.entry["prints"] == "input":
        return text
    found = holes_in(text)
    if not found or not all(each in call.line.selections for each in found):
        return None
    from construct_evaluator.shell.finding import narrow

    narrow(call, found)
    return text


def is_recursive(call: Call) -> bool:
    recursive = call.entry.get("recursive", False)
    return recursive is True or bool(recursive and call.has(*recursive))


def _is_folder(call: Call, path: str) -> bool:
    return call.line.kind(absolute(path, call.cwd)) == "folder"


def _read(call: Call, path: str) -> None:
    if path != "-" and len(path) <= LONGEST_PATH:
        extent = "tree" if _is_folder(call, path) else "file"
        call.downloads |= is_downloaded(files.read(call.line, path, call.cwd, extent=extent))


def _upload(call: Call, value: str) -> None:
    name, at, path = value.partition("@")
    if at and name[-1:] in ("", "="):
        _read(call, path.partition(";")[0])


def _write(call: Call, path: str) -> None:
    if path != "-":
        files.write(call.line, path, call.cwd)


def _edit(call: Call, path: str) -> None:
    line = call.line
    before, first = files.written_text(line, path, call.cwd), len(line.effects)
    files.write(line, path, call.cwd, action="change")
    call.edits += [(effect.facts, before) for effect in line.effects[first:]]
    for _, role, suffix in call.options:
        if role == "backup" and suffix:
            files.write(call.line, path + suffix, call.cwd)


def _revise(call: Call, path: str) -> None:
    _read(call, path)
    _edit(call, path)


def _revision(call: Call, name: str) -> None:
    """`HEAD:path` shows a file."""
    if ":" in name:
        _read(call, name.partition(":")[2])


def write_raw(call: Call, path: str) -> None:
    files.write(call.line, path, call.cwd, raw=True)


def _format(call: Call, path: str) -> None:
    """What a formatter changes in the whole project, or at an unknown path, is found afterwards."""
    line = call.line
    if not (MARK in path or "*" in path or _is_folder(call, path) or path.endswith("/...")):
        _edit(call, path)
        return
    call.run["opaque"] = True
    folder = path.partition("*")[0].rpartition("/")[0] if "*" in path else path.removesuffix("...")
    if MARK not in folder and _is_folder(call, folder) and not _is_project(call, folder):
        names = expand_braces(path.rpartition("/")[2]) if "*" in path and path.count("{") < 3 else []
        files.emit(line, "write", folder, call.cwd, action="change", extent="some", names=names)


def _is_project(call: Call, folder: str) -> bool:
    world, full = call.line.world, absolute(folder, call.cwd)
    return MARK not in full and world.relative(world.real(full)) == "."


def _save(call: Call, path: str, appends: bool = False) -> None:
    stdin = call.line.stdin
    files.save(call.line, path, call.cwd, hole("") if stdin is None else stdin, appends)


def _touch(call: Call, path: str) -> None:
    files.write(call.line, path, call.cwd, added="")


def make_folder(call: Call, path: str) -> None:
    line = call.line
    if not _is_folder(call, path):
        files.write(line, path, call.cwd, action="create", folder=True)
        parent = absolute(path, call.cwd).rstrip("/").rpartition("/")[0]
        while parent and MARK not in parent and line.kind(parent) is None:
            line.kinds[line.world.real(parent)] = "folder"
            parent = parent.rpartition("/")[0]


def _remove_folder(call: Call, path: str) -> None:
    if MARK + FILES not in path:  # Of many folders, it takes only those that hold nothing.
        files.write(call.line, path, call.cwd, action="delete", folder=True, only_empty=True)


def _mode(call: Call, path: str) -> None:
    mode = "".join(call.operands[:1])
    if call.program in ("chown", "chgrp"):
        only_grants = True
    else:
        grants = mode[-3:-2] == "7" if mode.isdigit() else "+" in mode and "-" not in mode and "=" not in mode
        only_grants = grants and call.program == "chmod" and not call.has("-r", "-w", "-x")
    extent = "tree" if is_recursive(call) else "file"
    files.write(call.line, path, call.cwd, action="mode", extent=extent, stays_usable=only_grants)


def _compress(call: Call, path: str, expands: bool = False) -> None:
    suffix = call.value("-S", call.entry.get("suffix", ""))
    if path != "-":
        files.write(call.line, path.removesuffix(suffix) if expands else path + suffix, call.cwd)
        if not call.has("-k"):
            files.write(call.line, path, call.cwd, follow=False, action="rename")


def fetch(call: Call, url: str) -> None:
    call.downloads = True
    host_is_known = MARK not in "/".join(url.split("/")[: 3 if "://" in url else 1])
    call.line.effects.append(Effect("fetch", {"url": shown(url) if host_is_known else Unknown(shown(url))}))


def fill_folder(call: Call, path: str) -> None:
    """What lands at the top of the project, or in an unknown working folder, is found afterwards."""
    if _is_project(call, path) or (path == "." and MARK in call.cwd):
        call.run["opaque"] = True
    else:
        files.write(call.line, path, call.cwd, action="create", extent="some")


_SIMPLE: dict[str, Callable[[Call, str], None]] = {
    "read": _read,
    "upload": _upload,
    "write": _write,
    "edit": _edit,
    "format": _format,
    "save": _save,
    "append": lambda call, path: _save(call, path, appends=True),
    "touch": _touch,
    "prefix": lambda call, path: _write(call, path + "*"),
    "mkdir": make_folder,
    "rmdir": _remove_folder,
    "folder": fill_folder,
    "device": write_raw,
    "revise": _revise,
    "revision": _revision,
    "mode": _mode,
    "compress": _compress,
    "expand": lambda call, path: _compress(call, path, expands=True),
    "url": fetch,
}
ROLES = ("text", *_SIMPLE, *(role for roles in _BY_MODULE.values() for role in roles))
