"""Commands that run other commands: wrappers, shells, interpreters with a script, xargs."""

from __future__ import annotations

from construct_evaluator.model.effects import readings
from construct_evaluator.model.world import normalise
from construct_evaluator.shell.interpret.command_line import absolute
from construct_evaluator.shell.interpret.state import State, Variables
from construct_evaluator.shell.interpret.unknown_text import (
    MARK,
    NAME,
    OUTPUT,
    VARIABLE,
    hole,
    known,
)
from construct_evaluator.shell.syntax.tree import check_depth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.model.facts import Text
    from construct_evaluator.shell.commands.calls import Analyses, Call, Given
    from construct_evaluator.shell.interpret.command_line import Line

# Stands for the working folder on another machine, which is not known.
_FOLDER_ELSEWHERE = "/workdir/project"


def apply(call: Call, given: Given) -> None:
    words = given.get("command", [])
    settings = given.get("assign", [])
    if call.entry.get("assignments"):
        count = next((at for at, word in enumerate(words) if not _sets_variable(word, words[-1])), len(words))
        settings, words = settings + words[:count], words[count:]
    state = call.state.at(call.cwd)
    line = call.line
    was_elsewhere = line.on_another_machine
    if call.entry.get("remote"):
        state = _go_elsewhere(call, given.get("mount", []))
    if settings:
        assigned = dict(each.partition("=")[::2] for each in settings if "=" in each[1:])
        state = state.assign(assigned, export=True)
    if words and not call.entry.get("analysis"):
        launch(call, words, state)
    scripts = given.get("script", [])
    if scripts and "script..." in call.entry.get("operands", ()):
        scripts = [" ".join(scripts)]
    for script in scripts:
        run_shell(call, script, [], state)
    if call.entry.get("stdin") == "script" and "stdin" in given:
        run_shell(call, _take_stdin(line), [], state)
    if "program" in given and not call.entry.get("analysis"):
        _run_program(call, given["program"], given)
    line.on_another_machine = was_elsewhere
    if call.outcome is not None and "program" not in given:
        call.run["wrapper"] = not (call.entry.get("remote") or call.entry.get("opaque"))


def _sets_variable(word: str, last: str) -> bool:
    """Whether a word comes before the command. In `env $(cat FILE) COMMAND`, the file's text does."""
    return word == "-" or "=" in word or (word.startswith(MARK + OUTPUT) and word[-1] == MARK != last[-1:])


def _go_elsewhere(call: Call, mounts: list[str]) -> State:
    volumes = [mount.split(":") for mount in mounts if ":" in mount]
    # A source with no slash is a named volume.
    call.line.mounts = {normalise(to): call.absolute(of) for of, to, *_ in volumes if "/" in of or of == "."}
    call.line.volumes = {normalise(to): of for of, to, *_ in volumes if normalise(to) not in call.line.mounts}
    call.line.on_another_machine = True
    folder = absolute(call.value("-w", "."), _FOLDER_ELSEWHERE)
    return call.state.at(folder).replaced({"HOME": "/root"}, frozenset(("HOME",)))


def launch(call: Call, words: list[str], state: State) -> None:
    line = call.line
    line.depth += 1
    check_depth(line.depth)
    start, first = len(line.jumps), len(line.effects)
    succeeded, failed = line.run_call(words, state)
    _take_in(call, line.effects[first].call, line.effects[first].facts["program"])
    line.depth -= 1
    if call.entry.get("same_shell"):
        call.outcome = (succeeded, failed)
        return
    del line.jumps[start:]
    call.outcome = call.state.after((succeeded, failed))
    if call.program == "exec":
        line.jumps.append(("exit", call.outcome))
        call.outcome = ([], [])


def _take_in(call: Call, inner: Call, name: Text) -> None:
    """Let a pattern such as `uvx prek run -a` go on from a wrapper into the command that it runs.

    An option that the wrapper has itself stays its own: `sudo sed -i` is no `sudo -i`.
    """
    if call.inner:
        return
    call.inner = inner
    run, roles = call.run, call.entry.get("operands", [])
    given = [one for one in inner.run["options"] if not (isinstance(one, str) and call.spellings_of(one))]
    run["options"] = [*run["options"], *given]
    own_count = next((at for at, role in enumerate(roles) if role in ("command", "program")), call.dashes_at)
    own = run["operands"][: len(call.subcommands) + len(call.operands[:own_count])]
    for _, operands, maybe_values in readings(inner.run):
        skippable = [at for at in run["maybe_values"] if at < len(own)]
        skippable += [len(own) + 1 + at for at in maybe_values]
        run.setdefault("synonyms", []).append([run["program"], [*own, name, *operands], skippable])


def _take_stdin(line: Line) -> str:
    """Use up the input, so that the script that it holds does not read itself."""
    text, line.stdin = line.stdin or "", None
    return text


def run_shell(call: Call, script: str, arguments: list[str], state: State | None = None) -> None:
    """Follow a script in a new shell, which knows only the exported variables."""
    state = state or call.state.at(call.cwd)
    variables: Variables = {name: state.text(name) for name in (*state.exported, "-branch")}
    variables["@"] = tuple(arguments[1:])
    if arguments:
        variables["0"] = arguments[0]
    if call.entry.get("analysis") == "shell":
        variables["-errexit"] = "on" if call.has("-e") else ""
        variables["-pipefail"] = "on" if call.has("-o=pipefail") else ""
    line = call.line
    tested, line.in_condition = line.in_condition, False
    ended = line.run_apart(script, state.replaced(variables, state.exported))
    line.in_condition = tested
    call.outcome = call.state.after(ended)


def shell(call: Call) -> None:
    operands = call.operands
    while operands[:1] and operands[0].startswith("+"):
        operands = operands[2:] if operands[0] == "+o" else operands[1:]
    call.run["wrapper"] = True
    if call.has("-c") or operands[:1] == ["-c"]:
        operands = operands[1:] if operands[:1] == ["-c"] else operands
        if operands:
            run_shell(call, operands[0], operands[1:])
    elif call.has("-s") or operands[:1] in ([], ["-"], ["/dev/stdin"]):
        arguments = operands if call.has("-s") else operands[1:]
        run_shell(call, _take_stdin(call.line), ["sh", *arguments])
    else:
        script = call.line.written_text(operands[0], call.cwd)
        _run_file(call, operands)
        if script is not None:
            run_shell(call, script, operands)


def _run_file(call: Call, words: list[str]) -> None:
    from construct_evaluator.shell.interpret.files.paths import emit

    emit(call.line, "read", words[0], call.cwd, loaded=True)
    first = call.script_at = len(call.line.effects)
    ended = call.line.run_call(words, call.state.at(call.cwd), listed=False)
    _take_in(call, call.line.effects[first].call, known(words[0].removeprefix("./")))
    # Gates see the script by its name too, but for a fence it is the interpreter that runs.
    call.run["wrapper"], call.line.effects[first].facts["wrapper"] = False, True
    call.outcome = call.state.after(ended)


def _run_program(call: Call, words: list[str], given: Given) -> None:
    path = "-" if words[0].startswith("-") else words[0]
    code = call.line.written_text(path, call.cwd)
    if code is not None:
        given.setdefault("code", []).append(code)
    if path != "-":
        _run_file(call, words)


def xargs(call: Call) -> None:
    marker = call.value("-I") or call.value("-i", "{}" if call.has("-i") else "")
    text = call.line.written_text(call.value("-a", "-"), call.cwd)
    text = hole("cat") if text is None else text
    if call.has("-d"):
        text = text.replace(call.value("-d") or "\n", "\n")
    by_line = marker or call.has("-0", "-d")
    items = list(filter(None, text.split("\n"))) if by_line else [item.strip("'\"") for item in text.split()]
    call.run["wrapper"] = True
    size = call.value("-n")
    if call.has("-L=1") and not by_line:
        batches = [row.split() for row in text.splitlines()]
    else:
        step = int(size) if size.isdecimal() and len(size) < 9 and int(size) else len(items) or 1
        batches = [items[at : at + step] for at in range(0, len(items), step)]
    for batch in batches or [items]:
        run_for_each(call, call.operands or ["echo"], batch, marker)


def parallel(call: Call) -> None:
    words, items = call.operands, (call.line.stdin or hole("")).splitlines()
    if ":::" in words:
        cut = words.index(":::")
        words, items = words[:cut], [item for item in words[cut:] if item != ":::"]
    script = " ".join(words)
    marker = call.value("-I", "{}")
    for item in items:
        filled = with_parts(script.replace(marker, "{}"), item, _quoted)
        if filled == script:  # With no field, the item comes last. With no command, it is the command.
            filled = f"{script} {_quoted(item)}" if words else item
        run_shell(call, filled, [])
    call.outcome = None  # No job's status proves that of the whole.


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def with_parts(text: str, path: str, spelt: Callable[[str], str]) -> str:
    """Fill in the fields that parallel and fd have for a path and its parts."""
    folder, slash, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    if MARK in name:
        name = stem = hole("name", NAME)
        folder, slash = folder + slash + hole("folder", VARIABLE), "/"
    parts = {"{/}": name, "{/.}": stem, "{//}": folder or ".", "{.}": folder + slash + stem, "{}": path}
    for field, part in parts.items():
        text = text.replace(field, spelt(part))
    return text


def run_for_each(call: Call, words: list[str], items: list[str], marker: str, cwd: str = "") -> None:
    """Run `words` on items that replace `marker`, or come last. It may never run, so it proves nothing."""
    line = call.line
    stdin, line.stdin = line.stdin, None
    state = call.state.at(cwd or call.cwd)
    if marker:
        for item in items or [hole("")]:
            launch(call, [word.replace(marker, item) for word in words], state)
    else:
        launch(call, words + items, state)
    line.stdin = stdin
    call.outcome = ([call.state], [call.state])


ANALYSES: Analyses = {"shell": shell, "xargs": xargs, "parallel": parallel}
