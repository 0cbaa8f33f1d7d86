"""Finds what code given to an interpreter does with files and commands, where it names them literally."""

from __future__ import annotations

from construct_evaluator.shell import files
from construct_evaluator.shell.holes import DOWNLOAD, MARK, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.shell.calls import Call
    from construct_evaluator.shell.line import Line


def apply(call: Call, given: dict[str, list[str]]) -> None:
    language = call.entry.get("language")
    code = "\n".join(given.get("code", []) + given.get("stdin", []))
    call.run["code"] = shown(code)
    if language == "sed" or call.entry.get("in_place"):
        _edit_in_place(call, code, language == "sed")
    if language == "sed":
        return
    if language == "awk":
        _awk(call, code)
    else:
        call.run["downloaded"] = code.lstrip().startswith(MARK + DOWNLOAD)
        call.run["multiplies"] = any(bomb in "".join(code[:200].split()) for bomb in _FORK_LOOPS)
    functions = call.entry.get("functions", {})
    if any(name.rpartition(".")[2] in code for name in functions):
        from construct_evaluator.shell.expressions import follow_calls

        follow_calls(call, code, functions)


_FORK_LOOPS = ("forkwhile", "whileTrue:os.fork(", "while1:os.fork(", "loop{fork")


def _edit_in_place(call: Call, script: str, is_sed: bool) -> None:
    """sed's `w FILE` writes. The script holds whatever text an edit in place adds."""
    line = call.line
    if not call.entry.get("in_place") and "w" not in script.lower():
        return
    from construct_evaluator.shell.sed import commands_of

    line.spend(len(script) / 200)
    commands = commands_of(script)
    if not is_sed and any(command.letter != "s" or command.addresses for command in commands):
        return
    added = [each.texts[each.letter == "s"] for each in commands if each.letter in ("s", "a", "i", "c")]
    dialect = "perl" if not is_sed else "extended" if call.has("-E") else "basic"
    is_plain = MARK not in script and not call.has("-n", "-z", "-0", "-f") and (is_sed or call.has("-p"))
    for facts, before in call.edits:
        facts["added"] = shown("\n".join(added))
        if is_plain and facts["extent"] != "file":
            facts["edit"] = [dialect, script]
        elif is_plain and str(facts["absolute"]).endswith(tuple(call.entry.get("worked_out", ()))):
            _work_out(line, facts, before, dialect, script)
    for command in commands:
        for path in command.texts[0 if command.letter in "wW" else 3 :]:
            files.write(line, path, call.cwd)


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
