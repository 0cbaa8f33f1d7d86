"""The shell's own commands: they change its folder, variables and options, or where it goes next."""

from __future__ import annotations

from construct_evaluator.shell.holes import FILES, ITEM_SEPARATOR, MARK, VARIABLE, hole
from construct_evaluator.shell.line import State, absolute
from construct_evaluator.world import normalise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.shell.calls import Call
    from construct_evaluator.shell.line import Outcome, Value


def builtin(call: Call) -> None:
    follow = _BUILTINS.get(call.program)
    call.outcome = follow(call) if follow else ([call.state], [call.state])


def _cd(call: Call) -> Outcome:
    state, line = call.state, call.line
    target = call.operands[0] if call.operands else state.text("HOME")
    stack = state.items("-folders")
    if call.program == "popd":
        if not stack:
            return [], [state]
        target, stack = stack[-1], stack[:-1]
    elif call.program == "pushd":
        stack = (*stack, state.cwd)
    if target == "-":
        target = state.text("OLDPWD") or hole("OLDPWD", VARIABLE)
    folder = absolute(target, state.cwd)
    if folder.startswith("/") and MARK + VARIABLE not in folder:
        folder = line.world.real(folder) if call.has("-P") and MARK not in folder else normalise(folder)
    moved = state.at(folder).assign({"OLDPWD": state.cwd, "-folders": stack, "-branch": ""})
    certain = (
        line.kind(folder) == "folder" or MARK + FILES in folder or folder in (state.cwd, line.world.home)
    )
    return [moved], [] if certain or call.program == "popd" or line.on_another_machine else [state]


def _declare(call: Call) -> Outcome:
    state = call.state
    values: dict[str, Value] = {}
    for operand in call.operands:
        name, equals, value = operand.partition("=")
        if MARK in name or not name:
            continue
        if call.has("-n", "-l", "-u", "-i") and call.program != "export" and not value.isdecimal():
            values[name] = hole(name, VARIABLE)  # It is not what was assigned.
        elif equals:
            values[name] = tuple(value.split(ITEM_SEPARATOR)[1:]) if value[:1] == ITEM_SEPARATOR else value
        elif name in state.variables:
            values[name] = state.variables[name]
    if call.program == "local":
        state = state.assign({"-locals": (*state.items("-locals"), *values)})
    return [state.assign(values, export=call.program == "export" or call.has("-x"))], []


def _unset(call: Call) -> Outcome:
    if call.has("-f"):
        return [call.state], []
    state = call.state.assign(dict.fromkeys(filter(None, call.operands), ""))
    return [State(state.cwd, state.variables, state.exported.difference(call.operands), state.succeeded)], []


def _set(call: Call) -> Outcome:
    values: dict[str, Value] = {}
    words = call.words[1:]
    while words and words[0][:1] in ("-", "+") and words[0] != "--":
        flags = words.pop(0)
        names = (
            ["errexit"] * ("e" in flags)
            + ["allexport"] * ("a" in flags)
            + (words[:1] if "o" in flags else [])
        )
        del words[: "o" in flags]
        values.update((f"-{name}", "on" * (flags[0] == "-")) for name in names)
    if words:
        values["@"] = tuple(words[words[0] == "--" :])
    return [call.state.assign(values)], []


def _shift(call: Call) -> Outcome:
    state = call.state
    count = "".join(call.operands) or "1"
    if "@" in state.variables and count.isdecimal():
        state = state.assign({"@": state.items("@")[int(count[:9]) :]})
    return [state], [state]


def _read(call: Call) -> Outcome:
    names = [name for name in call.operands if name] or ["REPLY"]
    lines = (call.line.stdin or "").splitlines()
    values: dict[str, Value] = {name: hole(name, VARIABLE) for name in names}
    if call.program in ("mapfile", "readarray"):
        values[names[0]] = tuple(lines) or values[names[0]]
    elif call.program == "read" and len(lines) == 1:
        separators = call.state.text("IFS") if "IFS" in call.state.variables else " "
        separator = separators if separators.strip() else None
        if len(names) == 1 and not call.has("-a"):
            values[names[0]] = lines[0]
        elif MARK not in lines[0] and separators and len(separator or " ") == 1:
            fields = lines[0].split(separator, -1 if call.has("-a") else len(names) - 1)
            values.update({names[0]: tuple(fields)} if call.has("-a") else zip(names, fields))
    state = call.state.assign(values)
    return [state], [state]


def _let(call: Call) -> Outcome:
    from construct_evaluator.shell.arithmetic import after

    state = after(",".join(call.words[1:]), call.state)
    return [state], [state]


def _eval(call: Call) -> Outcome:
    return call.line.run_text(" ".join(call.words[1:]), call.state)


def _source(call: Call) -> Outcome:
    from construct_evaluator.shell import files

    if not call.operands:
        return [], [call.state]
    files.emit(call.line, "read", call.operands[0], call.cwd, loaded=True)
    script = call.line.written_text(call.operands[0], call.cwd)
    if script is None:
        return call.line.run_call(call.operands, call.state, listed=False)
    return call.line.run_text(script, call.state)


def _deferred(call: Call) -> Outcome:
    """What a trap or an alias holds runs later, so it is judged now."""
    line = call.line
    scripts = (
        call.operands[:1] if call.program == "trap" else [each.partition("=")[2] for each in call.operands]
    )
    kinds, stdout = dict(line.kinds), line.stdout
    line.stdout = []
    for script in scripts:
        line.trap_sets_status |= "exit" in script or call.program == "alias"
        line.run_apart(script, call.state)
    line.kinds, line.stdout = kinds, stdout
    return [call.state], []


def _jump(call: Call) -> Outcome:
    here = [call.state]
    status = "".join(call.operands[:1]) if call.program in ("exit", "return") else "0"
    fails = status.isdecimal() and int(status[-8:]) % 256 != 0
    call.line.jumps.append((call.program, ([] if fails else here, [] if status == "0" else here)))
    return [], []


_BUILTINS: dict[str, Callable[[Call], Outcome]] = {
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("export", "declare", "typeset", "local", "readonly"), _declare),
    **dict.fromkeys(("read", "mapfile", "readarray", "getopts"), _read),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("trap", "alias"), _deferred),
    "unset": _unset,
    "set": _set,
    "shift": _shift,
    "let": _let,
    "eval": _eval,
}
