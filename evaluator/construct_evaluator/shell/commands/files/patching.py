"""Patches: the `*** Begin Patch` format, and the files that a unified diff names."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Call, Given
from construct_evaluator.shell.interpret.files.writes import text_of, with_file_text, write_file
from construct_evaluator.shell.interpret.unknown_text import MARK, known, shown


def apply(call: Call, given: Given) -> None:
    line = call.line
    if "patch" in given or call.entry.get("stdin") == "patch":
        from construct_evaluator.model.patches import patch_effects

        text = "\n".join(given.get("patch") or given.get("stdin", []))
        call.run["opaque"] = MARK in text
        line.effects += patch_effects(shown(text), known(call.cwd), line.world)
        return
    texts = [text_of(line, path, call.cwd) or "" for path in given.get("diff", [])]
    # The work tree's own diff, applied in reverse, undoes every change.
    diffs = texts or given.get("stdin", [])
    call.run["discards"] = call.has("-R") and list(map(shown, diffs)) == ["$(git)"]
    if call.run["discards"]:
        _note_discard(call, diffs[0])
    texts += [with_file_text(line, text) for text in given.get("stdin", [])]
    for text in texts if "edit" not in given else ():
        _unified(call, shown(text))


def _note_discard(call: Call, diff: str) -> None:
    from construct_evaluator.shell.commands.flow import printers
    from construct_evaluator.shell.commands.git.discards import EVERYTHING, note

    # The reverse of a commit or a stash takes away nothing that git does not have.
    for printer in (one for one in printers(call, diff) if one.subcommands == ["diff"]):
        named = [word for word in printer.operands if MARK not in word and printer.kind(word)]
        source = "" if named == printer.operands and not printer.has("--cached", "--staged") else "HEAD"
        note(call, "files", {"paths": named or EVERYTHING, "source": source})


def _unified(call: Call, diff: str) -> None:
    strip = call.value("-p", "1")
    for section in ("\n" + diff).split("\n--- ")[1:]:
        old, new, *lines = [*section.split("\n"), ""]
        if not new.startswith("+++ "):
            continue
        old, new = (header.partition("\t")[0].strip().strip('"') for header in (old, new[4:]))
        if call.has("-R"):
            old, new = new, old
        path = (old if new == "/dev/null" else new).split("/", int(strip[:2]) if strip.isdecimal() else 1)[-1]
        if new == "/dev/null":
            write_file(call.line, path, call.cwd, follow=False, action="delete")
        else:
            mark = "-" if call.has("-R") else "+"
            added = "\n".join(each[1:] for each in lines if each[:1] == mark)
            write_file(call.line, path, call.cwd, added=added)
