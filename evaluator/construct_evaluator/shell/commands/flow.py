"""Where a command's input comes from and where its output goes, once the whole line has been followed."""

from __future__ import annotations

from construct_evaluator.shell.interpret.unknown_text import MARK, holes_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from construct_evaluator.shell.commands.calls import Call


def wrappers(call: Call) -> list[Call]:
    """The commands that run it, nearest first."""
    return reached([call], lambda inner: [inner.wrapper] if inner.wrapper else [])[1:]


def upstream(call: Call) -> list[Call]:
    """The commands before it in a pipeline, nearest first."""
    return reached([call], lambda reader: reader.pipe.writers if reader.pipe is not None else [])[1:]


def downstream(call: Call) -> list[Call]:
    """The commands after it in a pipeline, nearest first."""
    return reached([call], lambda writer: writer.stdout.readers if writer.stdout.kind == "pipe" else [])[1:]


def reached(starts: list[Call], step: Callable[[Call], Iterable[Call]]) -> list[Call]:
    """The calls, and then all that any number of steps lead to."""
    calls, seen = list(starts), set(starts)
    for call in calls:
        new = [other for other in step(call) if other not in seen]
        calls += new
        seen.update(new)
    return calls


def printers(call: Call, text: str) -> list[Call]:
    """The commands whose unknown output is part of a word or an input of `call`."""
    known = call.line.printers
    return [known[MARK + label + MARK] for label in holes_in(text) if MARK + label + MARK in known]


def receivers(call: Call) -> list[tuple[str, Call]]:
    """Each command that gets the output with no other in between, and how: as its `stdin` or in a `word`.

    The way may be a pipe, a substitution, a variable, or a file that the line reads again.
    """
    stream, line = call.stdout, call.line
    how = "stdin" if stream.kind == "pipe" else "word"
    found = [(how, reader) for reader in stream.readers if stream.kind != "variable"]
    holes = [MARK + label + MARK for label in holes_in(call.printed or "")]
    for effect in line.effects[call.index + 1 :]:
        other = effect.call
        if other is None or other is call:
            continue
        if effect.kind == "run":
            if any(hole in word for hole in holes for word in other.words):
                found.append(("word", other))
            elif other.pipe is None and any(hole in (other.stdin or "") for hole in holes):
                found.append(("stdin", other))
        elif effect.kind == "read" and stream.path and effect.subject == output_file(call):
            found.append(("stdin", other))
    return list(dict.fromkeys(found))


def output_file(call: Call) -> str:
    """The file that gets its output, as an effect names it."""
    real = call.line.real(call.stdout.path)
    return call.line.world.relative(real) or real
