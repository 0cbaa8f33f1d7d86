"""What `cut`, `tr`, `sed` and their kind make of known text, so that paths piped through them are known.

Each filter is named after its value of `prints` in the `commands` table, and gives None where it cannot tell.
"""

from __future__ import annotations

from construct_evaluator.shell.escapes import unescape
from construct_evaluator.shell.holes import FILES, MARK
from construct_evaluator.shell.line import LONGEST_PATH
from construct_evaluator.shell.stand_ins import changed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.shell.calls import Call

_AWK_FIELDS = {"$NF", *(f"${place}" for place in range(10))}
_CLASSES = {
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:digit:]": "0-9",
    "[:alpha:]": "A-Za-z",
    "[:alnum:]": "0-9A-Za-z",
    "[:space:]": " \t\n\r",
    "[:blank:]": " \t",
}


def filtered(call: Call, text: str) -> str | None:
    if len(text) > LONGEST_PATH or any(MARK in word for word in call.words):
        return None
    name = call.entry["prints"]
    result = changed(call.line, text, lambda plain: FILTERS[name](call, plain), renames=name == "sed")
    return None if result and MARK + FILES in result and _may_shorten_paths(call, name) else result


def _may_shorten_paths(call: Call, name: str) -> bool:
    """The files of a list lie at any depth, so the start of such a path may be a folder above them."""
    if name == "cut":
        fields = call.value("-f") or call.value("-c") or call.value("-b")
        return (call.has("-d=/") or not call.has("-f")) and not fields.endswith("-")
    return name == "awk" and call.has("-F=/")


def chosen_lines(call: Call, lines: list[str]) -> list[str] | None:
    """What `head`, `tail`, `sort`, `uniq` and `tac` print, with no option but a count or `sort -u`."""
    typed = "".join(word for word in call.words[1:] if word not in call.operands)
    count = typed.removeprefix("-").removeprefix("n") or "10"
    if call.program in ("head", "tail") and count.isdecimal() and len(count) < 9:
        return lines[: int(count)] if call.program == "head" else lines[::-1][: int(count)][::-1]
    return {
        "sort": sorted(lines),
        "sort-u": sorted(set(lines)),
        "uniq": [line for line, before in zip(lines, [None, *lines]) if line != before],
        "tac": lines[::-1],
    }.get(call.program + typed)


def _by_line(text: str, change: Callable[[str], str]) -> str:
    return "".join(change(line) + "\n" for line in text.splitlines())


def _rev(call: Call, text: str) -> str:
    return _by_line(text, lambda line: line[::-1])


def _cut(call: Call, text: str) -> str | None:
    ranges = []
    for listed in (call.value("-f") or call.value("-c") or call.value("-b")).split(","):
        first, dash, last = listed.partition("-")
        if not (first + last).isdecimal() or len(listed) > 12 or call.has("--complement", "-z"):
            return None
        ranges.append(range(int(first or 1), int((last or LONGEST_PATH) if dash else first) + 1))
    separator = (call.value("-d") or "\t") * call.has("-f")

    def cut(line: str) -> str:
        if separator not in line:
            return "" if call.has("-s") else line
        fields = enumerate(line.split(separator) if separator else line, 1)
        return separator.join(field for place, field in fields if any(place in each for each in ranges))

    return _by_line(text, cut)


def _characters(listed: str) -> str:
    for name, members in _CLASSES.items():
        listed = listed.replace(name, members)
    first, *rest = unescape(listed).split("-")
    for piece in rest:
        is_range = first and piece and first[-1] < piece[0] <= "~"
        first += ("".join(map(chr, range(ord(first[-1]) + 1, ord(piece[0])))) if is_range else "-") + piece
    return first


def _tr(call: Call, text: str) -> str | None:
    old, new, *_ = [*map(_characters, call.operands), "", ""]
    if not old or "[:" in old + new:
        return None
    if call.has("-c"):
        old = "".join(sorted(set(text) - set(old)))
    if call.has("-d"):
        text = text.translate(dict.fromkeys(map(ord, old)))
    elif new:
        text = text.translate(str.maketrans(old, new.ljust(len(old), new[-1])[: len(old)]))
    squeezed = (new or old) * call.has("-s")
    return "".join(each for each, before in zip(text, MARK + text) if each != before or each not in squeezed)


def _script(call: Call) -> str:
    return "\n".join(call.values("-e") or call.operands[:1])


def _sed(call: Call, text: str) -> str | None:
    from construct_evaluator.shell.editing import edited

    if call.has("-z", "-f", "-0"):
        return None
    if call.entry.get("language") != "sed":
        return edited(text, "perl", _script(call))
    return edited(text, "extended" if call.has("-E") else "basic", _script(call), quiet=call.has("-n"))


def _matches(call: Call, text: str) -> str | None:
    """`grep -o` with an expression that starts at the start of a line."""
    from construct_evaluator.shell.editing import edited

    expression = _script(call)
    if expression[:1] != "^" or not set(expression).isdisjoint("/|\n") or call.has("-v", "-i"):
        return None
    if call.has("-E", "-P") or call.program in ("egrep", "rg"):
        return edited(text, "extended", rf"/{expression}/!d;s/({expression}).*/\1/")
    return edited(text, "basic", rf"/{expression}/!d;s/\({expression}\).*/\1/")


def _awk(call: Call, text: str) -> str | None:
    """Only a program that prints fields and strings, of every line or of those that expressions pick."""
    from construct_evaluator.shell.editing import edited

    program, separator = _script(call).strip(), call.value("-F", " ")
    if program.replace(" ", "").startswith('BEGIN{FS="'):
        separator, program = program.split('"')[1], program.partition("}")[2]
    pattern, _, action = program.partition("{")
    for test in filter(None, map(str.strip, pattern.split("&&"))):
        test = "/[^ ]/" if test == "NF" else test
        if test.lstrip("!")[:1] != "/" or test[-1] != "/" or test.count("/") != 2:
            return None
        kept = edited(text, "extended", test[1:] + "d" if test[0] == "!" else test + "!d")
        if kept is None:
            return None
        text = kept
    pieces = action.strip(" };").removeprefix("print").split('"')
    # Between the quotes are strings. A comma prints a space.
    terms = [
        ['"' + unescape(piece)] if index % 2 else piece.replace("$", " $").replace(",", " , ").split()
        for index, piece in enumerate(pieces)
    ]
    words = ['" ' if word == "," else word for each in terms for word in each]
    fields = [word for word in words if word[0] != '"']
    if len(separator) != 1 or not fields or not set(fields) <= _AWK_FIELDS:
        return None

    def printed(line: str) -> str:
        parts = [line, *line.split(separator.strip() or None)]
        values = {"$NF": parts[-1], **{f"${place}": part for place, part in enumerate(parts)}}
        return "".join(word[1:] if word[0] == '"' else values.get(word, "") for word in words)

    return _by_line(text, printed)


FILTERS: dict[str, Callable[[Call, str], str | None]] = {
    "rev": _rev,
    "cut": _cut,
    "tr": _tr,
    "sed": _sed,
    "matches": _matches,
    "awk": _awk,
}


def note_hidden_values(call: Call) -> None:
    """A file of `NAME=value` lines is not shown by a pipeline that ends the same whatever its values are."""
    line = call.line
    earlier = line.effects[line.pipeline_start :]
    if line.stdin == "":  # What was read went elsewhere.
        return
    for effect in earlier:
        if effect.kind != "read" and effect.facts is not call.run and not effect.facts.get("passes-lines"):
            return
    for facts in (effect.facts for effect in earlier if effect.kind == "read"):
        if isinstance(facts["absolute"], str) and facts["extent"] == "file" and ".env" in facts["name"]:
            text = line.texts.get(facts["absolute"]) or line.world.text(facts["absolute"])
            if text is not None or line.kind(facts["absolute"]) is None:
                facts["loaded"] = _hides_values(call, "KEY=value\n") and _hides_values(call, text or "A=\n")


def _hides_values(call: Call, text: str) -> bool:
    change = FILTERS[call.entry["prints"]]
    shown = change(call, text) if len(text) < 100_000 and MARK not in text else None
    return bool(shown) and shown == change(call, _by_line(text, _with_other_value))


def _with_other_value(line: str) -> str:
    """A line that is neither a setting nor a comment goes on with the value above it."""
    name, equals, _ = line.partition("=")
    if equals and name.lstrip("# ").removeprefix("export ").strip().isidentifier():
        return name + "=?"
    return line if line.lstrip()[:1] in ("", "#") else "?"
