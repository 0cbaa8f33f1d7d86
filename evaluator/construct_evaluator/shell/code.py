"""Finds what code given to an interpreter does with files and commands, where it names them literally."""

from __future__ import annotations

from construct_evaluator.shell import files
from construct_evaluator.shell.holes import DOWNLOAD, MARK, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.calls import Call


def apply(call: Call, given: dict[str, list[str]]) -> None:
    language = call.entry.get("language")
    code = "\n".join(given.get("code", []) + given.get("stdin", []))
    call.run["code"] = shown(code)
    if language == "sed":
        _sed(call, code)
    elif language == "awk":
        _awk(call, code)
    else:
        call.run["downloaded"] = code.lstrip().startswith(MARK + DOWNLOAD)
        call.run["multiplies"] = any(bomb in "".join(code[:200].split()) for bomb in _FORK_LOOPS)
    functions = call.entry.get("functions", {})
    if any(name.rpartition(".")[2] in code for name in functions):
        from construct_evaluator.shell.expressions import follow_calls

        follow_calls(call, code, functions)


_FORK_LOOPS = ("forkwhile", "whileTrue:os.fork(", "while1:os.fork(", "loop{fork")


def _sed(call: Call, script: str) -> None:
    """`w FILE` writes. The script holds whatever text an edit in place adds."""
    for command in script.split("\n"):
        head, found, path = command.rpartition("w ")
        is_substitution = head[:1] == "s" and head.count(head[1:2] or "s") >= 3
        is_addressed = head.count("/") == 2 and head[0] == head.rstrip()[-1] == "/"
        if found and (is_substitution or is_addressed or not head.strip("0123456789,$ ")):
            files.write(call.line, path.strip(), call.cwd)
    if call.entry.get("in_place") and script[:1] == "s" and script.count(script[1:2] or "s") == 3:
        for effect in reversed(call.line.effects):
            if effect.facts is call.run:
                break
            if effect.facts.get("action") == "change":
                effect.facts["added"] = shown(script.split(script[1])[2])


def _awk(call: Call, program: str) -> None:
    for statement in program.replace("}", ";").replace("\n", ";").split(";"):
        # Between the quotes are strings, where `>` and `|` are only text.
        pieces = statement.partition("print")[2].split('"')
        for index in range(0, len(pieces), 2):
            code = pieces[index].rstrip()
            if code.endswith(">") and index + 2 == len(pieces) - 1 and not pieces[-1].strip():
                files.write(call.line, pieces[index + 1], call.cwd)
            elif ">" in code or "|" in code:
                call.run["opaque"] = True
    call.run["opaque"] |= "system" in program
