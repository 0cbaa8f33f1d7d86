"""Brace expansion and file name globs, as the shell does them."""

from __future__ import annotations

from construct_evaluator.model.globs import expand_braces, is_literal, name_matches
from construct_evaluator.shell.interpret.command_line import Line, absolute
from construct_evaluator.shell.interpret.selections import Selection
from construct_evaluator.shell.interpret.unknown_text import MARK, NAME, hole
from construct_evaluator.shell.syntax.tree import LimitError, Text, Word

# Stretches of one word, each with whether it was quoted.
Field = list[tuple[str, bool]]

MAX_MATCHES = 500
_LONGEST_SEQUENCE = 64
_LONGEST_BRACED = 4096
# While braces are expanded, each other part of the word is its index between two of these.
_PART = "\1"


def spell_braces(word: Word) -> list[Word]:
    template = "".join(
        part.text.replace(_PART, "")
        if isinstance(part, Text) and not part.quoted
        else f"{_PART}{index}{_PART}"
        for index, part in enumerate(word)
    )
    if "," not in template and ".." not in template:
        return [word]
    try:
        if len(template) > _LONGEST_BRACED:
            raise ValueError(f"a word with braces is longer than {_LONGEST_BRACED} characters")
        first, *groups = template.split("{")
        spellings = expand_braces(first + "".join(map(_with_sequence, groups)))
    except ValueError as error:
        raise LimitError(str(error)) from None
    return [
        [word[int(piece)] if index % 2 else Text(piece, False) for index, piece in enumerate(pieces) if piece]
        for pieces in (text.split(_PART) for text in spellings)
    ]


def _with_sequence(group: str) -> str:
    """The text after a `{`, with that brace, and with a sequence such as `1..3}` written out."""
    inside, closer, rest = group.partition("}")
    first, dots, last = inside.partition("..")
    if not closer or not dots:
        return "{" + group
    if len(first) == len(last) == 1 and (first + last).isalpha():
        low, high = sorted((ord(first), ord(last)))
        items = [chr(code) for code in range(low, min(high, low + _LONGEST_SEQUENCE) + 1)]
    elif first.isdecimal() and last.isdecimal() and abs(int(last) - int(first)) < _LONGEST_SEQUENCE:
        low, high = sorted((int(first), int(last)))
        width = len(first) if first[0] == "0" else 0
        items = [str(number).zfill(width) for number in range(low, high + 1)]
    elif inside.strip("-.0123456789"):
        return "{" + group
    else:
        items = [hole("", NAME)]
    return (items[0] if len(items) == 1 else "{" + ",".join(items) + "}") + rest


def match_files(line: Line, field: Field, cwd: str) -> list[str]:
    """The files that a glob names. With no match it stands for itself, as in the shell."""
    typed = "".join(text for text, _ in field)
    pattern = "".join(escaped(text) if quoted else text for text, quoted in field)
    is_no_glob = "]" not in typed and is_literal(typed.replace("[", ""))  # As in `[ -f a ]`.
    if is_no_glob or MARK in absolute(typed, cwd) or line.on_another_machine:
        return [typed]
    segments = pattern.split("/")
    if segments[-1] == "*":
        line.starred_folders.add(line.world.real(absolute(typed[:-1], cwd)))
    if segments[-2:-1] == ["**"] and all(map(is_literal, segments[:-2])) and segments[-1]:
        # zsh, and bash with `globstar`, go down through every folder that is not hidden.
        skips = ["*/.*/*" if segments[-1][0] == "." else "*/.*"]
        every = Selection([segments[-1]], skips=skips, spared=[""], sieve={"exact": True, "flat": True})
        return [line.select(typed.partition("**")[0] or ".", every)]
    found = [""]
    for index, segment in enumerate(segments):
        slash = "" if index == len(segments) - 1 else "/"
        if is_literal(segment):
            found = [path + segment + slash for path in found]
            continue
        found = [
            path + name + slash for path in found for name in names_in(line, absolute(path, cwd), segment)
        ]
        if len(found) > MAX_MATCHES:
            fixed = next(count for count, each in enumerate(segments) if not is_literal(each))
            folder = "".join(each + "/" for each in segments[:fixed]) or "."
            every = Selection([segments[-1] or "*"], certain=True, sieve={"exact": True})
            return [line.select(folder, every)]
    if is_literal(segments[-1]):
        found = [path for path in found if _is_there(line, absolute(path, cwd))]
    return found or [typed]


def names_in(line: Line, folder: str, pattern: str, hidden: bool = False) -> list[str]:
    """The names in a folder that match, counting what the line has made and removed so far."""
    real = line.world.real(folder).rstrip("/")
    names = {name for name, _ in line.world.entries(real or "/")}
    line.spend((len(names) + len(line.kinds)) / 200)
    for path, kind in line.kinds.items():
        parent, _, name = path.rpartition("/")
        if parent == real:
            (names.add if kind else names.discard)(name)
    hidden |= pattern[:1] == "."
    return sorted(name for name in names if (hidden or name[0] != ".") and name_matches(pattern, name))


def _is_there(line: Line, path: str) -> bool:
    kind = line.kind(path)
    return kind == "folder" if path.endswith("/") else kind is not None


def escaped(text: str) -> str:
    return text.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]")
