"""grep, rg, fd and their kind, where they list files or filter a list of them."""

from __future__ import annotations

from construct_evaluator.globs import expand_braces
from construct_evaluator.shell.holes import MARK
from construct_evaluator.shell.launching import run_for_each, with_parts
from construct_evaluator.shell.line import Selection
from construct_evaluator.shell.wildcards import MAX_MATCHES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.calls import Call


def names_matching(expression: str) -> list[str]:
    """Globs for the names that a simple regular expression picks out. None if it is not simple."""
    text = "(" + expression.replace(".*", "*").replace("\\.", "\1").replace("\\", "") + ")"
    if not set(text).isdisjoint(".+?[]{},") or len(text) > 200:
        return []
    try:
        spellings = expand_braces(text.replace("(", "{\2,").replace("|", ",").replace(")", "}"))
    except ValueError:
        return []
    names = []
    # The extra alternative made every group one that braces expand.
    for spelling in (each for each in spellings if "\2" not in each):
        glob = f"*{spelling}*".replace("*^", "").replace("$*", "").replace("\1", ".")
        names.append(glob.removesuffix("/*").rpartition("/")[2])
    return names if all(name.strip("*") for name in names) else []


def narrowed(call: Call, listed: str) -> str | None:
    """What a filter passes on of a list of files. `grep` may say which."""
    is_search = call.entry.get("operands", [])[:1] == ["text"] and call.operands
    expression = call.operands[0] if is_search else ""
    if MARK not in listed:
        return _some_lines(call, listed.splitlines(), expression)
    picked = names_matching(expression) if expression and not call.has("-v") else []
    left_out = expression.replace("\\.", ".") if call.has("-v") and not call.has("-w", "-x") else ""
    is_plain = left_out[:1] not in ("", "/") and set(left_out).isdisjoint("*?[")
    pieces = listed.split(MARK)
    for index in range(1, len(pieces), 2):
        earlier = call.line.selections[pieces[index]]
        skips = [f"*{left_out}*"] * is_plain
        kept = earlier.filtered(picked, skips)
        kept.spared = None if earlier.spared is None else earlier.spared + skips
        pieces[index] = call.line.label(kept)
    return MARK.join(pieces)


def _some_lines(call: Call, lines: list[str], expression: str) -> str | None:
    """What a filter passes on of known lines. The order of a listing is not known, so of one it is some."""
    if not 0 < len(lines) <= MAX_MATCHES:
        return None
    kept: list[str] | None
    if _plain_start(expression) == expression != "" and all(names[0] == "-v" for names, _, _ in call.options):
        kept = [line for line in lines if (expression in line) != call.has("-v")]
    elif "/" not in lines[0] and call.kind(lines[0]) and call.line.world.relative(call.cwd) == ".":
        return None  # Some of what the project holds at its top may be nearly all of it.
    elif not (kept := _some_paths(call, lines)):
        from construct_evaluator.shell.filters import chosen_lines

        kept = chosen_lines(call, lines)
    return "".join(line + "\n" for line in kept) if kept else None


def _some_paths(call: Call, paths: list[str]) -> list[str]:
    by_folder: dict[str, list[str]] = {}
    for path in paths:
        folder, slash, name = path.rstrip("/").rpartition("/")
        if not name.strip(".") or not call.kind(folder + slash if "*" in name and slash else path):
            return []
        by_folder.setdefault(folder or slash or ".", []).append(name)
    return [call.line.select(folder, Selection(names)) for folder, names in by_folder.items()]


def _plain_start(expression: str) -> str:
    """The text that every match of a regular expression starts with."""
    expression = expression.removeprefix("^").removeprefix("\\b")
    end = next((at for at, each in enumerate(expression) if each in "\\.[](){}*+?^$\0"), len(expression))
    is_optional = expression[end:].lstrip("\\")[:1] in ("*", "?", "{")
    return "" if "|" in expression or "\n" in expression else expression[: max(end - is_optional, 0)]


def _under(
    call: Call, paths: list[str], names: list[str], left_out: list[str], holding: str = ""
) -> list[str]:
    """`left_out` are names of files or folders, at any depth."""
    skips = [f"*/{name.removeprefix('**/').removesuffix('/**').strip('/')}/*" for name in left_out]
    if call.entry.get("skips_hidden") and not call.has("--hidden", "--unrestricted"):
        skips.append("*/.*/*" if names else "*/.*")  # A glob may ask for a hidden file.
    wanted = Selection(names, skips=skips, holding=holding)
    if call.entry["analysis"] == "fd" and (not call.has("-t") or call.has("-t=d", "-t=dir", "-t=directory")):
        wanted.spared = ["", *(glob.removesuffix("/*") for glob in skips)]
    return [_found_in(call, path, wanted) for path in paths or ["."]]


def _found_in(call: Call, path: str, wanted: Selection) -> str:
    folder, _, last = path.rpartition("/")
    # As in `find . -name '*.py' | xargs grep -l x`, which can list only what it was given.
    if earlier := call.line.selections.get(last.strip(MARK)) if MARK in last else None:
        return call.line.select(folder, earlier.filtered(wanted.names, wanted.skips, wanted.holding))
    return path if call.kind(path) == "file" else call.line.select(path, wanted)


def fd(call: Call) -> None:
    names = [f"*.{extension.lstrip('.')}" for extension in call.values("-e")]
    pattern = "".join(call.operands[:1]).strip("^$").replace("\\.", ".")
    if not names and pattern.strip("."):
        names = [pattern if call.has("-g") else f"*{pattern}*"]
    found = _under(call, call.operands[1:], names, call.values("-E"))
    words = [word for word in call.launched if word != ";"]
    if words:
        for path in found:
            filled = [with_parts(word, path, str) for word in words]
            run_for_each(call, filled, [path] * (filled == words), "")
    else:
        call.printed = "\n".join(found) + "\n"


def search(call: Call) -> None:
    """`grep -l` and its kind."""
    paths = call.operands if call.has("-e", "-f", "--files") else call.operands[1:]
    globs = call.values("--include") + call.values("-g")
    names = [glob.rpartition("/")[2] for glob in globs if glob[:1] != "!"]
    left_out = call.values("--exclude-dir") + [glob[1:] for glob in globs if glob[:1] == "!"]
    is_inverted = call.has("-v", "-L", "--files-without-match", "--files", "-f")
    # The disk says nothing of a file that this line has changed.
    holding = (
        ""
        if is_inverted or call.line.latest
        else _plain_start("\n".join(call.values("-e") or call.operands[:1]))
    )
    call.printed = "\n".join(_under(call, paths, names, left_out, holding)) + "\n"
