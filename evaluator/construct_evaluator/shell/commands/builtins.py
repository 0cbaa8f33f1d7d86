"""The shell's own commands that set its variables and options, run other text, or jump."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Call
from construct_evaluator.shell.interpret.command_line import Stream
from construct_evaluator.shell.interpret.state import Outcome, Variables
from construct_evaluator.shell.interpret.unknown_text import ITEM_SEPARATOR, MARK, VARIABLE, hole


def run_builtin(call: Call) -> None:
    follow = _BUILTINS.get(call.program)
    call.outcome = follow(call) if follow else ([call.state], [call.state])


def declare(call: Call) -> Outcome:
    state = call.state
    values: Variables = {}
    for operand in call.operands:
        name, equals, value = operand.partition("=")
        if MARK in name or not name:
            continue
        if call.has("-n", "-l", "-u", "-i") and call.program != "export" and not value.isdecimal():
            values[name] = hole(name, VARIABLE)  # The option changes the value that is assigned.
        elif equals:
            values[name] = tuple(value.split(ITEM_SEPARATOR)[1:]) if value[:1] == ITEM_SEPARATOR else value
        elif name in state.variables:
            values[name] = state.variables[name]
    if call.program == "local":
        state = state.assign({"-locals": (*state.items("-locals"), *values)})
    return [state.assign(values, export=call.program == "export" or call.has("-x"))], []


def unset(call: Call) -> Outcome:
    if call.has("-f"):
        return [call.state], []
    state = call.state.assign(dict.fromkeys(filter(None, call.operands), ""))
    return [state.replaced(state.variables, state.exported.difference(call.operands))], []


def set_options(call: Call) -> Outcome:
    values: Variables = {}
    words = call.words[1:]
    while words and words[0][:1] in ("-", "+") and words[0] != "--":
        flags = words.pop(0)
        names = [name for letter, name in (("e", "errexit"), ("a", "allexport")) if letter in flags]
        if "o" in flags and words:
            names.append(words.pop(0))
        values.update((f"-{name}", "on" if flags[0] == "-" else "") for name in names)
    if words:
        values["@"] = tuple(words[1:] if words[0] == "--" else words)
    return [call.state.assign(values)], []


def shift(call: Call) -> Outcome:
    state = call.state
    count = "".join(call.operands) or "1"
    if "@" in state.variables and count.isdecimal():
        state = state.assign({"@": state.items("@")[int(count[:9]) :]})
    return [state], [state]


def read(call: Call) -> Outcome:
    names = [name for name in call.operands if name] or ["REPLY"]
    lines = (call.line.stdin or "").splitlines()
    values: Variables = {name: hole(name, VARIABLE) for name in names}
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


def let(call: Call) -> Outcome:
    from construct_evaluator.shell.interpret.expansion.arithmetic import state_after

    state = state_after(",".join(call.words[1:]), call.state)
    return [state], [state]


def test(call: Call) -> Outcome:
    from construct_evaluator.shell.interpret.file_tests import tested

    return tested(call.line, call.words[1:-1] if call.program == "[" else call.words[1:], call.state)


def evaluate(call: Call) -> Outcome:
    return call.line.run_text(" ".join(call.words[1:]), call.state)


def source(call: Call) -> Outcome:
    from construct_evaluator.shell.interpret.files.paths import emit

    if not call.operands:
        return [], [call.state]
    emit(call.line, "read", call.operands[0], call.cwd, loaded=True)
    script = call.line.written_text(call.operands[0], call.cwd)
    if script is None:
        return call.line.run_call(call.operands, call.state, listed=False)
    return call.line.run_text(script, call.state)


def trap_or_alias(call: Call) -> Outcome:
    """What a trap or an alias holds runs later, so it is judged now."""
    line = call.line
    aliased = [each.partition("=")[2] for each in call.operands]
    scripts = call.operands[:1] if call.program == "trap" else aliased
    kinds, stdout = dict(line.kinds), line.stdout
    line.stdout = Stream(stdout.kind)
    for script in scripts:
        line.trap_sets_status |= "exit" in script or call.program == "alias"
        line.run_apart(script, call.state)
    line.kinds, line.stdout = kinds, stdout
    return [call.state], []


def jump(call: Call) -> Outcome:
    here = [call.state]
    status = call.operand(0) if call.program in ("exit", "return") else "0"
    fails = status.isdecimal() and int(status[-8:]) % 256 != 0
    call.line.jumps.append((call.program, ([] if fails else here, [] if status == "0" else here)))
    return [], []


_BUILTINS = {
    **dict.fromkeys(("export", "declare", "typeset", "local", "readonly"), declare),
    **dict.fromkeys(("read", "mapfile", "readarray", "getopts"), read),
    **dict.fromkeys(("exit", "return", "break", "continue"), jump),
    **dict.fromkeys(("source", "."), source),
    **dict.fromkeys(("trap", "alias"), trap_or_alias),
    **dict.fromkeys(("test", "["), test),
    "unset": unset,
    "set": set_options,
    "shift": shift,
    "let": let,
    "eval": evaluate,
}
