"""Turns the paths that a command names into effects, knowing what can be known of them."""

from __future__ import annotations

from construct_evaluator.model.effects import Effect
from construct_evaluator.model.paths import file_effect, is_stream
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import normalise
from construct_evaluator.shell.interpret.command_line import LONGEST_PATH, absolute
from construct_evaluator.shell.interpret.unknown_text import MARK, shown
from construct_evaluator.shell.syntax.tree import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Unpack

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.shell.interpret.command_line import Line

_SOCKETS = ("/dev/tcp/", "/dev/udp/")


def read_file(line: Line, path: str, cwd: str, /, **facts: Unpack[Facts]) -> str:
    """Add a read. Returns the file's text if this line wrote it, and a hole if not."""
    emit(line, "read", path, cwd, **facts)
    return line.written_text(path, cwd) or line.file_hole(path, cwd)


def emit(line: Line, kind: str, path: str, cwd: str, /, follow: bool = True, **facts: Unpack[Facts]) -> None:
    """Add a read or a write to the line's effects. `follow` is false for what acts on a symlink itself."""
    full = _through_links(line, absolute(path, cwd), follow)
    if full.startswith(_SOCKETS):
        protocol, host = full.split("/")[2:4]
        address = shown(f"{protocol}://{host}")
        line.effects.append(Effect("fetch", {"url": Unknown(address) if MARK in host else address}))
        return
    if not path or is_stream(full):
        return
    if len(full) > LONGEST_PATH:
        raise LimitError(f"a path is longer than {LONGEST_PATH:,} characters")
    line.spend(2)
    if line.on_another_machine and not full.startswith("/dev/"):
        from construct_evaluator.shell.interpret.files.outside_paths import on_this_machine

        full = on_this_machine(line, kind, full, facts)
        if not full:
            return
    if MARK in full:
        from construct_evaluator.shell.interpret.files.vague_paths import vague_effect

        effect = vague_effect(line, kind, full, facts)
    else:
        effect = file_effect(kind, full, line.world, follow, **facts)
        if follow:
            line.resolved[full] = effect.known_path
    if facts.get("action") == "delete" and effect.facts["zone"] == "temp":
        from construct_evaluator.shell.interpret.files.outside_paths import is_reached_by_chance

        if is_reached_by_chance(line) and effect.facts["extent"] != "file":
            effect.facts["zone"] = "outside"
    line.effects.append(effect)
    if kind == "write" and (isinstance(effect.facts["path"], Unknown) or effect.facts["extent"] == "some"):
        line.latest_run["opaque"] = True


def _through_links(line: Line, path: str, follow: bool) -> str:
    """The path past any symlink that this line has made."""
    for link, target in line.links.items():
        plain = normalise(path)
        if plain.startswith(link + "/") or (plain == link and (follow or path.endswith("/"))):
            path = target + plain[len(link) :]
    return path
