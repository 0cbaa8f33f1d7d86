"""Tells an overwrite that only ends an edit in place, as in `jq . f > new && mv new f`."""

from __future__ import annotations

from construct_evaluator.shell.commands import flow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.shell.commands.calls import Call


def is_made_from_itself(write: Effect, earlier: list[Effect]) -> bool:
    """Whether the new text comes from commands that had read the file before it was emptied."""
    if write.call is None:
        return False
    writes = {one.known_path: one for one in earlier if one.kind == "write"}
    reads: dict[Call, list[str]] = {}
    for read, following in zip(earlier, [*earlier[1:], write]):
        # What `<` reads comes just before its command.
        if read.kind == "read" and (reader := read.call or following.call):
            reads.setdefault(reader, []).append(read.known_path)
    handing: dict[Call, list[Call]] = {}
    for call in (one.call for one in earlier if one.kind == "run" and one.call):
        for receiver in call.stdout.readers:
            handing.setdefault(receiver, []).append(call)

    def feeders(call: Call) -> list[Call]:
        from_files = [one for path in reads.get(call, ()) if path in writes for one in _writers(writes[path])]
        return [*handing.get(call, ()), *flow.printers(call, "".join(call.words)), *from_files]

    if "copy-of" in write.facts:
        source = writes.get(write.facts["copy-of"])
        sources = _writers(source) if source else []
    else:
        # These run while the file is empty, so only what they are handed counts.
        writers = _writers(write)
        at_once = {*writers, *(one for writer in writers for one in flow.upstream(writer))}
        sources = [one for call in at_once for one in feeders(call) if one not in at_once]
    return any(
        write.known_path in (*reads.get(call, ()), *_named(call)) for call in flow.reached(sources, feeders)
    )


def _writers(write: Effect) -> list[Call]:
    call = write.call
    if call is None:
        return []
    return call.stdout.writers if call.stdout.path else [call]


def _named(call: Call) -> list[str]:
    """A program that no table lists is taken to read the files that it is given."""
    return [call.line.file_key(word, call.cwd) for word in call.operands if word]
