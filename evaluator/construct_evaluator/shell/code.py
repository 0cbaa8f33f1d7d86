"""Finds what code given to an interpreter does with files and commands, where it names them literally."""

from __future__ import annotations

from construct_evaluator.shell import files
from construct_evaluator.shell.holes import DOWNLOAD, MARK, shown
from construct_evaluator.shell.line import LONGEST_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.shell.calls import Call
    from construct_evaluator.shell.line import Line
    from construct_evaluator.shell.sed import Command


_FORK_LOOPS = ("forkwhile", "whileTrue:os.fork(", "while1:os.fork(", "loop{fork")


def apply(call: Call, given: dict[str, list[str]]) -> None:
    language = call.entry.get("language")
    code = "\n".join(given.get("code", []) + given.get("stdin", []))
    call.run["code"] = shown(code)
    if language == "sed":
        _sed(call, code, filters="read" not in given and "edit" not in given)
        return
    if call.entry.get("in_place"):
        _substitute_in_place(call, code)
    if language == "awk":
        _awk(call, code)
    else:
        call.run["downloaded"] = code.lstrip().startswith(MARK + DOWNLOAD)
        call.run["multiplies"] = any(bomb in "".join(code[:200].split()) for bomb in _FORK_LOOPS)
    functions = call.entry.get("functions", {})
    if any(name.rpartition(".")[2] in code for name in functions):
        from construct_evaluator.shell.expressions import follow_calls

        follow_calls(call, code, functions)


def _sed(call: Call, script: str, filters: bool) -> None:
    line = call.line
    dialect = "extended" if call.has("-E") else "basic"
    # As in `$(echo "$path" | sed s/old/new/)`.
    names = line.stdin if filters and line.depth > 1 else None
    if names and MARK not in names and len(names) <= LONGEST_PATH and _is_plain(call, script):
        from construct_evaluator.shell.editing import edited

        call.printed = edited(names, dialect, script)
    if call.edits or "w" in script.lower():
        commands = _commands(line, script)
        _describe_edits(call, commands, dialect if _is_plain(call, script) else "", script)
        for command in commands:
            for path in command.texts[0 if command.letter in "wW" else 3 :]:
                files.write(line, path, call.cwd)


def _substitute_in_place(call: Call, script: str) -> None:
    """Of Perl and its kind, only a script of nothing but `s///` is understood."""
    commands = _commands(call.line, script)
    if all(command.letter == "s" and not command.addresses for command in commands):
        _describe_edits(call, commands, "perl" if _is_plain(call, script) and call.has("-p") else "", script)


def _commands(line: Line, script: str) -> list[Command]:
    from construct_evaluator.shell.sed import commands_of

    line.spend(len(script) / 200)
    return commands_of(script)


def _is_plain(call: Call, script: str) -> bool:
    """Whether the whole script is known, and edits one line at a time."""
    return MARK not in script and not call.has("-n", "-z", "-0", "-f")


def _describe_edits(call: Call, commands: list[Command], dialect: str, script: str) -> None:
    """The script holds whatever text it adds. With a `dialect`, what it leaves can be worked out."""
    added = [each.texts[each.letter == "s"] for each in commands if each.letter in ("s", "a", "i", "c")]
    for facts, before in call.edits:
        facts["added"] = shown("\n".join(added))
        if dialect and facts["extent"] != "file":
            facts["edit"] = [dialect, script]
        elif dialect and str(facts["absolute"]).endswith(tuple(call.entry.get("worked_out", ()))):
            _work_out(call.line, facts, before, dialect, script)


def _work_out(line: Line, facts: dict[str, Any], before: str | None, dialect: str, script: str) -> None:
    from construct_evaluator.shell.editing import edited

    path = str(facts["absolute"])
    before = line.world.text(path) if before is None else before
    if before is not None and MARK not in before:
        line.spend(before.count("\n") / 20)
        after = edited(before, dialect, script)
        if after is not None:
            facts["content"] = line.texts[path] = after
            del facts["added"]


def _awk(call: Call, program: str) -> None:
    variables = dict(each.partition("=")[::2] for each in call.values("-v"))
    for statement in program.replace("}", ";").replace("\n", ";").split(";"):
        # Between the quotes are strings, where `>` and `|` are only text.
        pieces = statement.partition("print")[2].split('"')
        for index in range(0, len(pieces), 2):
            code = pieces[index].rstrip()
            if code.endswith(">") and index + 2 == len(pieces) - 1 and not pieces[-1].strip():
                files.write(call.line, pieces[index + 1], call.cwd)
            elif ">" in code and (name := code.rpartition(">")[2].strip()) in variables and "(" not in code:
                files.write(call.line, variables[name], call.cwd)
            elif ">" in code or "|" in code:
                call.run["opaque"] = True
    call.run["opaque"] |= "system" in program
