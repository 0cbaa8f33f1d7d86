"""dd, tar, curl and wget, whose files depend on how their options combine."""

from __future__ import annotations

from construct_evaluator.shell.commands.files import writing
from construct_evaluator.shell.interpret.command_line import absolute
from construct_evaluator.shell.interpret.files.outside_paths import is_scratch
from construct_evaluator.shell.interpret.files.paths import emit, read_file
from construct_evaluator.shell.interpret.files.writes import save_text, write_file
from construct_evaluator.shell.interpret.unknown_text import DOWNLOAD, MARK, hole, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.facts import Extent, Facts
    from construct_evaluator.shell.commands.calls import Analyses, Call


def dd(call: Call) -> None:
    for operand in call.operands:
        key, _, path = operand.partition("=")
        if key == "if":
            read_file(call.line, path, call.cwd)
        elif key == "of":
            write_file(
                call.line, path, call.cwd, raw=True, overwrites="notrunc" not in "".join(call.operands)
            )


def tar(call: Call) -> None:
    line, operands = call.line, call.operands
    keys, values = "", {"f": call.value("-f"), "C": call.value("-C", ".")}
    if call.words[1:] and not call.words[1].startswith("-"):  # The old form: `tar czf out.tgz src`.
        keys, *operands = operands
        for key in keys:
            if key in values and operands:
                values[key], *operands = operands
    archive, folder = values["f"], call.absolute(values["C"])
    if call.has("-c", "-r", "-u", "--delete") or set(keys) & set("cru"):
        listed = line.written_text(call.value("-T"), call.cwd) if call.has("-T") else None
        for path in operands + (listed or "").splitlines():
            _pack(call, path, folder)
        if archive != "-":
            write_file(line, archive, call.cwd)
        return
    if archive != "-":
        emit(line, "read", archive, call.cwd)
    if (call.has("-x") or "x" in keys) and not (call.has("-O") or "O" in keys):
        call.run["opaque"] = True
        members = [] if call.has("--strip-components", "--transform") else operands
        for member in members:
            write_file(line, member, folder, extent="file" if "." in member[1:] else "tree")
        if not members:
            writing.fill_folder(call, values["C"])
        if not (call.has("-k", "--keep-old-files", "--skip-old-files", "--transform") or "k" in keys):
            _note_unpacking(call, archive, folder, operands, call.value("--strip-components"))


def unzip(call: Call) -> None:
    """Without `-o` it asks first, and takes the end of its input for a no."""
    if call.has("-o") and call.operands:
        _note_unpacking(call, call.operands[0], call.absolute(call.value("-d", ".")), call.operands[1:])


def _note_unpacking(call: Call, archive: str, folder: str, members: list[str], strip: str = "") -> None:
    if MARK not in archive + folder and call.kind(archive) == "file" and not is_scratch(call.line, folder):
        call.run["overwrites"] = True
        call.run["unpacks"] = {
            "archive": call.absolute(archive),
            "folder": call.line.real(folder),
            "strip": int(strip[:4]) if strip.isdecimal() else 0,
            "members": [shown(member) for member in members],
        }


def _pack(call: Call, path: str, folder: str) -> None:
    line = call.line
    extent: Extent = "file" if line.kind(absolute(path, folder)) == "file" else "tree"
    read = line.as_found(path, folder) if extent == "tree" else path
    facts: Facts = {"extent": extent}
    if line.selection(read):
        left_out = [f"*/{name.removeprefix('./').strip('/')}" for name in call.values("--exclude")]
        facts["skips"] = left_out + [glob + "/*" for glob in left_out]
    emit(line, "read", read, folder, **facts)
    if call.has("--remove-files"):
        write_file(line, path, folder, action="delete", extent=extent)


def _remote_name(url: str) -> str:
    return url.partition("?")[0].partition("://")[2].partition("/")[2].rpartition("/")[2] or "index.html"


def _download(call: Call, path: str, folder: str, overwrites: bool = True) -> None:
    if path != "-":
        save_text(call.line, path, call.absolute(folder), hole(call.program, DOWNLOAD), overwrites=overwrites)


def curl(call: Call) -> None:
    urls = call.operands + call.values("--url")
    for path in call.values("-o") + [_remote_name(url) for url in urls if call.has("-O")]:
        _download(call, path, call.value("--output-dir", "."))


def wget(call: Call) -> None:
    if call.has("-O"):
        _download(call, call.value("-O"), ".")
    elif call.has("-r", "-m", "-i"):
        call.run["opaque"] = True
    elif not call.has("--spider"):
        for url in call.operands:
            _download(call, _remote_name(url), call.value("-P", "."), overwrites=False)


ANALYSES: Analyses = {"dd": dd, "tar": tar, "unzip": unzip, "curl": curl, "wget": wget}
