"""What a command line writes, and the text that its later commands then find in a file."""

from __future__ import annotations

from construct_evaluator.model.paths import is_stream
from construct_evaluator.model.world import below
from construct_evaluator.shell.interpret.command_line import absolute
from construct_evaluator.shell.interpret.files.paths import emit
from construct_evaluator.shell.interpret.unknown_text import MARK, hole, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Unpack

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.shell.interpret.command_line import Line


def text_of(line: Line, path: str, cwd: str) -> str | None:
    """A file's text as the command will find it, from this line or from the disk."""
    text = line.written_text(path, cwd)
    full = absolute(path, cwd)
    is_on_disk = text is None and MARK not in full and not line.on_another_machine
    return line.world.text(full) if is_on_disk else text


def with_file_text(line: Line, text: str, longest: int | None = None) -> str:
    """`text` with the holes that `< FILE` and `$(cat FILE)` have left filled in, as far as can be."""
    pieces = text.split(MARK)
    for at in range(1, len(pieces), 2):
        pieces[at] = unread = MARK + pieces[at] + MARK
        if unread in line.file_holes:
            found = text_at(line, *line.file_holes[unread])
            pieces[at] = unread if found is None else found[:longest]
            line.spend(0, len(pieces[at]))
    return "".join(pieces)


def text_at(line: Line, path: str, count: int) -> str | None:
    """A file's text after the line's first `count` effects. None if it is missing or not known."""
    if MARK in path:
        return None
    real = line.real(path)
    for effect in reversed(line.effects[:count]):
        facts = effect.facts
        written = facts.get("absolute")
        if effect.kind != "write" or facts.get("action") == "mode" or facts.get("folder"):
            continue
        if isinstance(written, str) and below(written, real):
            content = facts.get("content") if written == real else None
            return content if isinstance(content, str) else None
    return line.world.text(real)


def unfiltered(line: Line, text: str) -> str:
    """`text` with each filter's unknown output replaced by its input, which is the best guess at it."""
    for printed, given in reversed(line.filter_inputs.items()):
        line.spend(0, len(text) + text.count(printed) * len(given))
        text = text.replace(printed, given)
    return text


def save_text(
    line: Line, path: str, cwd: str, text: str, /, appends: bool = False, **facts: Unpack[Facts]
) -> None:
    """Add a write of `text`. Where it has holes, gates still see the known stretches as `added`."""
    if is_stream(path):
        return
    likely = unfiltered(line, text)
    if likely.split(MARK)[::2] != ["", ""] and (appends or MARK in text):
        facts["added"] = shown(likely)
    if appends and line.kind(absolute(path, cwd)):
        # Both sides of an `if` are followed, so there the pieces do not add up to the file.
        in_doubt = line.depth > 1 and line.written_text(path, cwd) is not None
        before = None if MARK in text or in_doubt else text_of(line, path, cwd)
        text = (hole("cat") if before is None else before) + text
    if MARK not in text:
        facts["content"] = text
    elif appends:
        facts["removed"] = ""
    line.spend(0, len(text))
    write_file(line, path, cwd, **facts)
    line.texts[line.file_key(path, cwd)] = text


def write_file(line: Line, path: str, cwd: str, /, follow: bool = True, **facts: Unpack[Facts]) -> None:
    """Add a write, and remember what it leaves on the disk."""
    gone = facts.get("action") in ("delete", "rename")
    full = absolute(path, cwd)
    if "overwrites" in facts and not (
        facts["overwrites"] and (line.kind(full) == "file" or line.selection(path))
    ):
        del facts["overwrites"]
    first = len(line.effects)
    emit(line, "write", path, cwd, follow, **facts)
    if facts.get("action") == "mode" or not path:
        return
    key = line.file_key(path, cwd)
    for earlier in line.last_writes.get(key, ()):
        earlier.facts["superseded"] = True
    line.last_writes[key] = line.effects[first:]
    if key in line.texts:
        line.texts[key] = hole("cat")
    if gone:
        line.kinds[key] = None
    elif facts.get("folder") or facts.get("extent", "file") != "file":
        line.kinds[key] = "folder"
    elif line.kind(full) is None:
        line.kinds[key] = "file"


def note_seeks(edits: list[Facts], seeks: list[list[list[str]]]) -> None:
    """These edits change only files in which the searches find something. `model/facts.py` has the form."""
    for facts in edits:
        if isinstance(facts["absolute"], str) and "unplaced" not in facts:
            facts["seeks"] = seeks
            if facts["extent"] != "file":
                facts.update({"extent": "some", "exact": True, "name": facts["absolute"].rpartition("/")[2]})
