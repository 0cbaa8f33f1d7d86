"""Finds what code given to an interpreter does with files and commands, where it names them literally."""

from __future__ import annotations

from construct_evaluator.shell import files
from construct_evaluator.shell.holes import DOWNLOAD, MARK, NAME, hole, shown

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
        _sed(call, code)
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


def _sed(call: Call, script: str) -> None:
    line = call.line
    dialect = "extended" if call.has("-E") else "basic"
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
            facts["anchored"] = all(map(_is_anchored, commands))
        elif dialect and str(facts["absolute"]).endswith(tuple(call.entry.get("worked_out", ()))):
            _work_out(call.line, facts, before, dialect, script)


def _is_anchored(command: Command) -> bool:
    """Whether it changes only lines that start with a word. The second letter may be optional."""
    by_address = len(command.addresses) == 1 and not command.negated and command.addresses[0][0] == "/"
    expression = command.addresses[0][1:] if by_address else command.texts[0] if command.letter == "s" else ""
    return (
        expression[:1] == "^" and expression[1:3].isalpha() and len(expression) > 2 and "|" not in expression
    )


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
        name, _, value = statement.rpartition("{")[2].partition("=")
        if name.strip().isidentifier() and value.strip()[:1] == '"':
            variables[name.strip()] = _awk_path(value.split('"'), variables)
        # Between the quotes are strings, where `>` and `|` are only text.
        pieces = statement.partition("print")[2].split('"')
        at = next((index for index in range(0, len(pieces), 2) if ">" in pieces[index]), len(pieces))
        call.run["opaque"] |= any(">" in code or "|" in code for code in pieces[::2])
        compares = "".join(pieces[:at:2] + pieces[at : at + 1]).partition(">")[0]
        if pieces[at:] and compares.count("(") == compares.count(")"):
            path = _awk_path([pieces[at].rpartition(">")[2], *pieces[at + 1 :]], variables)
            if path[:1] != MARK:
                files.write(call.line, path, call.cwd)
    call.run["opaque"] |= "system" in program


def _awk_path(pieces: list[str], variables: dict[str, str]) -> str:
    """Code and strings in turn, joined as in `("out/" $1 ".txt")`."""
    unknown = hole("awk", NAME)
    return "".join(
        piece if index % 2 else "".join(variables.get(name, unknown) for name in piece.strip(" ()").split())
        for index, piece in enumerate(pieces)
    )
