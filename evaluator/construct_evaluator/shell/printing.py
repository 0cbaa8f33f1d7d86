"""What simple commands print, so that written content and computed paths are known."""

from __future__ import annotations

from construct_evaluator.shell.escapes import unescape
from construct_evaluator.shell.holes import MARK, NAME, VARIABLE, hole
from construct_evaluator.shell.line import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.calls import Call

# A longer count gives one unknown name, so that a loop over it is followed once.
_LONGEST_SEQUENCE = 12


def echo(call: Call) -> None:
    arguments = call.words[1:]
    flags = ""
    start = 0
    for argument in arguments:
        if len(argument) < 2 or argument[0] != "-" or argument[1:].strip("neE"):
            break
        flags += argument
        start += 1
    text = " ".join(arguments[start:])
    call.printed = (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def printf(call: Call) -> None:
    words = call.words[1 + (call.words[1:2] == ["--"]) :]
    if words[:1] == ["-v"] and words[2:]:
        state = call.state.assign({words[1]: _formatted(words[2], words[3:])})
        call.outcome = ([state], [state])
    elif words:
        call.printed = _formatted(words[0], words[1:])


def _formatted(template: str, arguments: list[str]) -> str:
    """Widths and number formats are not worked out: such a field prints as a hole."""
    fields = unescape(template).replace("%%", "\1").split("%")
    rounds = max(1, -(-len(arguments) // (len(fields) - 1))) if len(fields) > 1 else 1
    if rounds * len(template) > 1_000_000 + len(template):
        return hole("printf")
    supply = iter(arguments)
    pieces = []
    for _ in range(rounds):
        pieces.append(fields[0])
        for field in fields[1:]:
            argument = next(supply, "")
            rest = field.lstrip("-+ #0123456789.*")
            if field[:1] == "b":
                argument = unescape(argument)
            elif field[:1] != "s" and not (field[:1] == "d" and argument.isdigit()):
                argument = hole("printf")
            pieces += (argument, rest[1:])
    return "".join(pieces).replace("\1", "%")


def name(call: Call) -> None:
    """A date, a number or a user: nothing that could lead a path elsewhere."""
    call.printed = hole(call.program, NAME) + "\n"


def pathname(call: Call) -> None:
    path = (call.operands[0].rstrip("/") or "/") if call.operands else "."
    folder, slash, base = path.rpartition("/")
    full = absolute(path, call.cwd)
    if call.program == "basename":
        base = base.removesuffix("".join(call.operands[1:2]))
        call.printed = hole("basename", NAME) if MARK in base else base
    elif call.program == "dirname":
        if MARK not in base:
            call.printed = folder or slash or "."
        elif folder:
            call.printed = f"{folder}/{hole('dirname', VARIABLE)}"
    elif call.program != "readlink" or call.has("-f", "-e", "-m"):
        call.printed = full.removesuffix("/.") if MARK in full else call.line.world.real(full)
    if call.printed is not None:
        call.printed += "\n"


def which(call: Call) -> None:
    call.printed = "".join(f"{hole('which')}/{program}\n" for program in call.operands)


def mktemp(call: Call) -> None:
    template = call.operands[0] if call.operands else "tmp.X"
    in_temp = not call.operands or call.has("-t", "--tmpdir")
    folder = call.value("-p") or call.value("--tmpdir") or call.state.text("TMPDIR") * in_temp
    path = f"{folder.rstrip('/')}/{template}" if folder else template
    path = path.rstrip("X") + hole(f"mktemp{len(call.line.effects)}", NAME) + call.value("--suffix")
    if not call.has("-u"):
        from construct_evaluator.shell import files

        files.write(call.line, path, call.cwd, action="create", folder=call.has("-d"), added="")
    call.printed = path + "\n"


def base64(call: Call) -> None:
    text = call.line.stdin
    if call.has("-d", "-D", "--decode") and text and MARK not in text and not call.operands:
        import binascii

        try:
            call.printed = binascii.a2b_base64(text).decode("utf-8", "replace").replace(MARK, "\n")
        except ValueError:
            return


def ls(call: Call) -> None:
    line, paths = call.line, call.operands
    # Looking at the disk is worth it only where something reads the list.
    is_read = line.forks or line.depth > 1
    if not is_read or call.has("-l", "-R", "-a", "-A", "-I") or MARK in call.cwd or line.on_another_machine:
        return
    from construct_evaluator.shell.wildcards import MAX_MATCHES, names_in

    if not paths:
        paths = names_in(line, call.cwd, "*")
    elif not call.has("-d") and any(call.kind(path) == "folder" for path in paths):
        return
    call.printed = "\n".join(paths) + "\n" if 0 < len(paths) <= MAX_MATCHES else hole("ls")


def seq(call: Call) -> None:
    bounds = [int(word) for word in call.words[1:] if word.isdecimal() and len(word) < 10]
    if len(bounds) == len(call.words) - 1 and len(bounds) in (1, 2):
        numbers = range([1, *bounds][-2], bounds[-1] + 1)
        if len(numbers) <= _LONGEST_SEQUENCE:
            call.printed = "".join(f"{number}\n" for number in numbers)
            return
    name(call)
