"""Copies, moves and links: where each source ends up."""

from __future__ import annotations

from construct_evaluator.model.globs import name_matches
from construct_evaluator.model.world import normalise
from construct_evaluator.shell.commands.files.writing import copy_of, reformat
from construct_evaluator.shell.interpret.command_line import absolute
from construct_evaluator.shell.interpret.files.paths import emit
from construct_evaluator.shell.interpret.files.writes import save_text, write_file
from construct_evaluator.shell.interpret.unknown_text import FILES, MARK, NAME, hole, is_downloaded, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Extent, Facts
    from construct_evaluator.shell.commands.calls import Call, Given


def apply(call: Call, given: Given) -> None:
    role = next((role for role in ("copy", "move", "link", "sync") if role in given), None)
    targets = given.get("into") or given.get("target") or (["."] if role == "link" else [])
    if role is None or not targets:
        return
    sources, target = given[role], targets[-1]
    exact = call.has("-T", "--no-dereference") and role != "sync" and not target.endswith("/")
    into = not exact and (
        "into" in given
        or len(sources) > 1
        or target.rpartition("/")[2] in ("", ".", "..")
        or (MARK + FILES in sources[0] and MARK not in target)
        or call.kind(target) == "folder"
    )
    keeps_folders = call.has("--parents") or (role == "sync" and call.has("--relative"))
    for source in sources:
        only_inside = role == "sync" and _gives_contents(call, source)
        name = source if keeps_folders else _base_name(source)
        destination = f"{target.rstrip('/')}/{name}" if into and not only_inside else target
        _transfer(call, role, source, destination)


def _gives_contents(call: Call, source: str) -> bool:
    if call.entry.get("copies_contents"):
        return call.kind(source) != "file"
    return source.endswith("/") and bool(call.entry.get("slash_means_contents"))


def _base_name(path: str) -> str:
    pieces = path.rstrip("/").rpartition("/")[2].rpartition(":")[2].split(MARK)
    return hole("", NAME).join(pieces[::2])


def _is_remote(path: str) -> bool:
    """As `host:path` is, and `namespace/pod:/path`."""
    return ":" in path.partition("/")[0] or ":/" in path


def _transfer(call: Call, role: str, source: str, destination: str) -> None:
    line, cwd = call.line, call.cwd
    if role == "link" or call.has("--symbolic-link"):
        _link(call, source, destination)
        return
    remote = role == "sync" and _is_remote(source)
    kind = None if remote else call.kind(source)
    looks_like_file = "." in _base_name(source)[1:-1]
    is_folder = kind == "folder" or (kind is None and role != "move" and not looks_like_file)
    tree = is_folder and call.is_recursive() and not (remote and call.kind(destination) == "file")
    text = line.written_text(source, cwd)
    if role != "move" and not remote:
        copied_to = shown(_base_name(destination)) if role == "copy" else ""
        facts: Facts = {"extent": "tree" if tree else "file", "copied-to": copied_to}
        emit(line, "read", source, cwd, **facts)
    if not (role == "sync" and (destination == "-" or _is_remote(destination))):
        copied = hole("") if remote else source
        if role == "sync" and (call.has("--delete") or call.entry.get("mirrors")):
            mirror = copy_of(call, copied, action="delete", extent="some", skips=_excluded(call))
            emit(line, "write", destination, cwd, **mirror)
        overwrites = _overwrites(call, role)
        copy = copy_of(call, copied, overwrites=overwrites)
        if call.has("-b", "--backup") and call.kind(destination) == "file":
            write_file(line, destination + call.value("-S", "~"), cwd)
        if tree:
            _copy_folder(call, call.absolute(source), call.absolute(destination), overwrites)
        elif text is not None and (MARK not in text or is_downloaded(text)):
            save_text(line, destination, cwd, text, appends=False, **copy)
        else:
            write_file(line, destination, cwd, follow=role != "move", **copy)
    if role == "move" or call.has("--remove-source-files"):
        extent: Extent = "file" if kind == "file" or (looks_like_file and kind is None) else "tree"
        write_file(line, source, cwd, follow=False, action="rename", extent=extent)
        if MARK + FILES in source:
            from construct_evaluator.shell.commands.files.found_folders import move

            move(call, source)


def _excluded(call: Call) -> list[str]:
    """Globs for what rsync neither copies nor deletes."""
    names = [] if "--delete-excluded" in call.words else [shown(one) for one in call.values("--exclude")]
    globs = [name.rstrip("/") if name[:1] == "/" else "*/" + name.rstrip("/") for name in names]
    return globs + [glob + "/*" for glob in globs]


def _overwrites(call: Call, role: str) -> bool:
    """Whether a file that is in the way is lost."""
    if call.has("--no-clobber", "--update=none", "--ignore-existing", "-b", "--backup"):
        return False
    # Git moves nothing over a file without force.
    return not (role == "move" and call.subcommands) or call.has("-f")


def _copy_folder(call: Call, source: str, destination: str, overwrites: bool) -> None:
    """Into a folder that exists, only the names that the source holds are written."""
    line = call.line
    if line.kind(destination) != "folder":
        write_file(line, destination, "/", **copy_of(call, source, action="create", extent="tree"))
        return
    entries = [] if MARK in source else line.world.entries(line.world.real(source))
    if not entries or len(line.effects) > 2000:
        write_file(line, destination, "/", action="create", extent="some")
        return
    for name, is_folder in entries:
        if is_folder:
            _copy_folder(call, f"{source}/{name}", f"{destination}/{name}", overwrites)
        else:
            is_copied = not any(name_matches(glob, f"{source}/{name}") for glob in _excluded(call))
            copy = copy_of(call, f"{source}/{name}", overwrites=overwrites) if is_copied else {}
            write_file(line, f"{destination}/{name}", "/", **copy)


def _link(call: Call, source: str, destination: str) -> None:
    line = call.line
    link = call.absolute(destination)
    write_file(
        line, link, "/", follow=False, overwrites=call.has("-f") and line.real(link) == normalise(link)
    )
    from_link = call.has("-s") and not call.has("--relative")
    if MARK not in link and len(line.links) < 100:
        line.links[normalise(link)] = absolute(source, link.rpartition("/")[0] if from_link else call.cwd)
        line.kinds[normalise(link)] = line.kind(line.links[normalise(link)])


def rename(call: Call) -> None:
    """Perl's `rename EXPRESSION FILE...`, and util-linux's `rename OLD NEW FILE...`."""
    first, *paths = call.operands or [""]
    is_perl = first[:1] in ("s", "y") and not first[1:2].isalnum() and first.count(first[1:2]) > 2
    replacement = paths.pop(0) if paths and not is_perl else ""
    for path in paths:
        new = path.replace(first, replacement, 1)
        if is_perl and MARK not in path:
            folder, slash, _ = path.rpartition("/")
            _transfer(call, "move", path, folder + slash + hole("rename", NAME))
        elif MARK in first + new + path:
            reformat(call, path)
        elif new != path:
            _transfer(call, "move", path, new)
