"""What a filter such as `cat`, `head` or `sed` prints. What it makes of its input is not worked out."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Call
from construct_evaluator.shell.interpret.unknown_text import FILES, NAME, hole, holes_in

# The values of an entry's `prints`.
PRINTS = ("input", "lines", "download", "cut", "sed", "awk", "matches", "tr", "rev")
_SEPARATORS = ("\\n", "\\0", "\\000", "\n", " ")


def filter_output(call: Call, prints: str, paths: list[str]) -> str | None:
    """The filter's input, some lines of it, or a hole that remembers it. None if nothing is known."""
    line = call.line
    texts = [line.written_text(path, call.cwd) for path in paths or ["-"]]
    text = "".join(hole("") if each is None else each for each in texts)
    if prints == "tr" and _swaps_separators(call) and None not in texts:
        # A NUL stands for a hole here, and `xargs -0` is taken to read lines.
        old, new = (" " if word == " " else "\n" for word in call.words[1:])
        return text.replace(old, new)
    if prints in ("input", "lines"):
        call.run["passes-lines"] = {"save...", "append..."}.isdisjoint(call.entry.get("operands", ()))
    elif prints in ("cut", "sed", "awk", "matches") and call.names_env_file(line.text):
        from construct_evaluator.shell.commands.env_files import note_hidden_values

        note_hidden_values(call)
    if prints == "input":
        if None not in texts:
            return text
        if call.downloads or line.stdout is line.terminal or "-" in (paths or ["-"]):
            return None
        return "".join(each or line.file_hole(path, call.cwd) for path, each in zip(paths, texts))
    if line.stdout is line.terminal:
        return None
    kinds = {each[:1] for each in holes_in(text)}
    if not kinds <= {FILES, NAME}:
        is_chained = line.is_filter_hole(text) and not call.downloads
        return line.filter_hole(call.program, text) if is_chained else None
    printed: str | None = None
    if prints == "lines" and NAME not in kinds:
        from construct_evaluator.shell.commands.searching.file_lists import filtered_list

        printed = filtered_list(call, text)
    # No filter makes a path of a plain name, short of adding a slash.
    if printed is None and NAME in kinds and "/" not in text + "".join(call.words[1:]):
        return hole(call.program, NAME) + "\n"
    return line.filter_hole(call.program, text) if printed is None and prints != "lines" else printed


def _swaps_separators(call: Call) -> bool:
    """`tr '\\n' '\\0'` leaves a list of files the same list."""
    return len(call.words) == 3 and all(word in _SEPARATORS for word in call.words[1:])
