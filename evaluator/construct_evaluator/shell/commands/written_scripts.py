"""Follows a script that the command line has written and now runs by its path, in its own language."""

from __future__ import annotations

from construct_evaluator.shell.commands.arguments import program_name
from construct_evaluator.shell.commands.calls import Call
from construct_evaluator.shell.interpret.unknown_text import is_downloaded


def run_if_written(call: Call) -> None:
    script = call.line.written_text(call.words[0], call.cwd)
    if not script or (call.wrapper and call.wrapper.script_at == call.index):
        return  # An interpreter that is given the file reads it itself.
    first = script.partition("\n")[0]
    if is_downloaded(first):
        call.run["downloaded"] = call.words[0].endswith(".sh")
        return
    interpreter = Call(call.line, [_interpreter(call, first)], call.state, listed=True)
    if interpreter.entry.get("analysis") == "shell":
        from construct_evaluator.shell.commands.launching import run_shell

        run_shell(call, script, call.words)
    elif interpreter.entry.get("stdin") == "code":
        from construct_evaluator.shell.commands.inline_code.scripts import apply

        interpreter.run = call.run
        apply(interpreter, {"code": [script]})


def _interpreter(call: Call, first: str) -> str:
    """That of the `#!` line. Without one the system uses `sh`, but a launcher may go by the file's ending."""
    if first.startswith("#!"):
        names = (program_name(word) for word in first[2:].split() if word[0] != "-" and "=" not in word)
        return next((name for name in names if name != "env"), "sh")
    is_launched = call.wrapper and call.wrapper.entry.get("analysis") != "shell"
    endings = map(str.split, call.line.shared_words("script-endings") if is_launched else ())
    return next((words[-1] for words in endings if call.program.endswith(words[0])), "sh")
