"""Lowers one simple command, by what the `commands` table says of it."""

from __future__ import annotations

from construct_evaluator.model.effects import Effect
from construct_evaluator.shell.commands.arguments import ANY_PROGRAM, OPTION_ONLY_ROLES, Arguments
from construct_evaluator.shell.commands.calls import Call, Given
from construct_evaluator.shell.interpret.command_line import Line
from construct_evaluator.shell.interpret.state import Outcome, State
from construct_evaluator.shell.interpret.unknown_text import DOWNLOAD, MARK, OUTPUT, hole

# A command that is given one of these does not take it from its input.
_INPUT_ROLES = ("script", "program", "code", "sql", "sql-file", "patch", "diff", "command")


def run_call(line: Line, words: list[str], state: State, listed: bool) -> Outcome:
    line.spend(0.5, 100 * len(state.exported))
    # A relative path outside a `bin` folder is the project's own script, whatever it is called.
    listed &= "/" not in words[0] or words[0][0] in ("/", MARK) or "bin/" in words[0]
    listed |= words[0].endswith(".py")  # A script such as `manage.py` may have an entry.
    call = Call(line, words, state, listed)
    line.latest_run = call.run
    bit = 1 << call.index  # This run's bit in `State.succeeded`.
    line.effects.append(Effect("run", call.run))
    _join_streams(call)
    if not call.entry.get("dry_run"):
        line.wrapper = call
        _lower(call)
        line.wrapper = call.wrapper
    for effect in line.effects[call.index :]:
        effect.call = effect.call or call
    if call.printed is None and call.outcome is None and not call.run["inert"]:
        call.printed = _unknown_output(call)
    if call.entry.get("shows") and call.names_env_file(line.text):
        from construct_evaluator.shell.commands.env_files import note_shown_variables

        note_shown_variables(call)
    line.stdout.append(call.printed or "")
    hides_status = call.entry.get("hides_status") or call.entry.get("detaches")
    succeeded, failed = call.outcome if call.outcome and not hides_status else ([state], [state])
    ended = 0 if call.entry.get("detaches") else line.certainty(call)
    succeeded = [each.having(each.succeeded | bit, each.certain | ended) for each in succeeded]
    failed = [each.sure_of(ended) for each in failed]
    return [] if call.entry.get("fails") else succeeded, [] if call.entry.get("succeeds") else failed


def _join_streams(call: Call) -> None:
    call.stdout.writers.append(call)
    if call.pipe is not None:
        call.pipe.readers.append(call)
    for stream in call.line.substituted:
        stream.readers.append(call)
    call.line.substituted = []


def _unknown_output(call: Call) -> str:
    """A hole that leads back to the call. The same command in the same folder gives the same hole."""
    line, kind = call.line, DOWNLOAD if call.downloads else OUTPUT
    name = call.program if call.program.isidentifier() else ""
    unknown = line.output_holes.setdefault(
        (kind, call.cwd, *call.words), hole(f"{name}__run{call.index}", kind)
    )
    line.printers[unknown] = call
    return unknown


def _lower(call: Call) -> None:
    if call.program.lower() == "git" and call.subcommands and _is_git_redirected(call):
        from construct_evaluator.shell.commands.git.settings import git

        git(call)
    if call.line.texts and ("/" in call.words[0] or (call.wrapper and "." in call.program)):
        from construct_evaluator.shell.commands.written_scripts import run_if_written

        run_if_written(call)
    given = _words_by_role(call)
    if given or "prints" in call.entry:
        from construct_evaluator.shell.commands.roles import apply_roles

        apply_roles(call, given)
    if name := call.entry.get("analysis"):
        from construct_evaluator.shell.commands.analyses import analyse

        analyse(call, name)
    if call.entry.get("opaque") and call.outcome is None and _has_unlisted_option(call):
        usual = Arguments(call.line.table, [ANY_PROGRAM, *call.words[1:]])
        if usual.entry.get("in_place") or any(role == "output" for _, role, _ in usual.options):
            from construct_evaluator.shell.commands.files.writing import by_usual_options

            by_usual_options(call, usual)


def _has_unlisted_option(call: Call) -> bool:
    return any(name.startswith(("-o", "--")) and not call.knows(name) for name in call.option_names())


def _is_git_redirected(call: Call) -> bool:
    """Whether options, variables or the folder may change what a git subcommand means."""
    has_variables = any(name.startswith("GIT_") for name in call.state.exported)
    return has_variables or call.own_options_at > 0 or call.cwd != call.line.start


def _words_by_role(call: Call) -> Given:
    given: Given = {}
    options = [(role, value) for _, role, value in call.options[call.own_options_at :] if value is not None]
    for role, value in [*options, *_operand_roles(call)]:
        if role == "read" and call.entry.get("in_place"):
            role = "edit"
        if role not in OPTION_ONLY_ROLES:
            given.setdefault(role, []).append(value)
    if call.launched:
        given["command"] = call.launched
    elif call.entry.get("command_after_dashes") and call.dashes_at is not None:
        given["command"] = call.operands[call.dashes_at :]
    for role, value in call.entry.get("defaults", {}).items():
        given.setdefault(role, [value])
    stdin = call.line.stdin
    if call.entry.get("stdin") and stdin is not None and not any(given.get(role) for role in _INPUT_ROLES):
        given["stdin"] = [stdin]
    return given


def _operand_roles(call: Call) -> list[tuple[str, str]]:
    """Roles go by position. One that ends in `...` takes the operands that the others leave."""
    roles = call.entry.get("operands", [])
    operands = call.operands
    if roles[-1:] == ["target"] and ((call.has("-t") and call.values("-t")) or len(operands) == 1):
        roles = roles[:-1]
    spread: list[str] = []
    for role in roles:
        repeats = role.endswith("...") or role in ("command", "program")
        spread += [role.removesuffix("...")] * (len(operands) - len(roles) + 1 if repeats else 1)
    return list(zip(spread, operands))
