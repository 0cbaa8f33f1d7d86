"""Expands words in the shell's order: braces, `~`, variables and substitutions, splitting, globs."""

from __future__ import annotations

from construct_evaluator.shell.interpret.command_line import Stream
from construct_evaluator.shell.interpret.state import State, as_text
from construct_evaluator.shell.interpret.unknown_text import ITEM_SEPARATOR, MARK, PLAIN_SLASH, VARIABLE, hole
from construct_evaluator.shell.syntax.parser import parse_start
from construct_evaluator.shell.syntax.tree import (
    DECLARERS,
    Arithmetic,
    Array,
    Parameter,
    Text,
    bare,
    is_assignment,
    plain,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.interpret.command_line import Line
    from construct_evaluator.shell.interpret.expansion.wildcards import Field
    from construct_evaluator.shell.interpret.state import Value, Variables
    from construct_evaluator.shell.syntax.tree import Substitution, Word


def expand_words(line: Line, words: list[Word], state: State) -> list[str]:
    declares = bool(words) and bare(words[0]) in DECLARERS
    expanded = []
    for word in words:
        if (text := plain(word)) is not None:
            expanded.append(text)
        elif declares and is_assignment(word):
            before = len(line.substituted)
            assigned = _expand_assignment(line, word, state)
            for stream in line.substituted[before:]:
                stream.kind = "variable"
            for name, value in assigned.items():
                items = value if isinstance(value, str) else "".join(ITEM_SEPARATOR + item for item in value)
                expanded.append(f"{name}={items}")
        else:
            expanded += _expand_word(line, word, state)
    line.spend(0, words=len(expanded))
    return expanded


def _expand_word(line: Line, word: Word, state: State) -> list[str]:
    spellings = [word]
    if any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in word):
        from construct_evaluator.shell.interpret.expansion.wildcards import spell_braces

        spellings = spell_braces(word)
    expanded = []
    for spelling in spellings:
        for field in _fields(line, _with_home(spelling, state), state):
            if any(not quoted and ("*" in text or "?" in text or "[" in text) for text, quoted in field):
                from construct_evaluator.shell.interpret.expansion.wildcards import match_files

                expanded += match_files(line, field, state.cwd)
            else:
                expanded.append("".join(text for text, _ in field))
    return expanded


def _with_home(word: Word, state: State) -> Word:
    head = bare(word)
    if "~" not in head:
        return word
    name, equals, value = head.partition("=")
    before, head = (name + equals, value) if equals and name.isidentifier() else ("", head)
    user, slash, rest = head.partition("/")
    if user[:1] != "~" or (not slash and len(word) > 1):
        return word
    home = state.text("HOME")
    previous = state.text("OLDPWD") or hole("OLDPWD", VARIABLE)
    folders = {"~": home, "~+": state.cwd, "~-": previous, "~root": "/root"}
    folder = folders.get(user, f"{home.rpartition('/')[0]}/{user[1:]}")
    return [Text(before + folder, True), Text(slash + rest, False), *word[1:]]


def _fields(line: Line, word: Word, state: State) -> list[Field]:
    fields: list[Field] = [[]]
    for part in word:
        if isinstance(part, Text):
            fields[-1].append((part.text, part.quoted))
            continue
        value = _value(line, part, state)
        quoted = isinstance(part, (Arithmetic, Array)) or part.quoted
        if quoted:
            items = [value] if isinstance(value, str) else value
        else:
            text = as_text(value)
            for separator in state.text("IFS") if "IFS" in state.variables else " \t\n":
                text = text if separator.isalnum() or separator == MARK else text.replace(separator, "\1")
            items = text.split("\1")
        for index, item in enumerate(items):
            if index:
                fields.append([])
            if item or quoted:
                fields[-1].append((item, quoted))
    return [field for field in fields if field]


def expand_text(line: Line, word: Word, state: State) -> str:
    """Expand to one string, with no splitting and no globs."""
    pieces = []
    variables: dict[str, str] = {}  # A long heredoc names the same few again and again.
    repeated = 0
    for part in _with_home(word, state):
        if isinstance(part, Text):
            text = part.text
        elif isinstance(part, Parameter) and not part.operation and part.name in variables:
            text = variables[part.name]
            repeated += len(text)
        else:
            text = as_text(_value(line, part, state))
            if isinstance(part, Parameter) and not part.operation:
                variables[part.name] = text
        pieces.append(text)
    line.spend(0, repeated)
    return "".join(pieces)


def do_assignments(line: Line, assignments: list[Word], state: State, exports: bool) -> State:
    exports |= bool(state.variables.get("-allexport"))
    for word in assignments:
        state = state.assign(_expand_assignment(line, word, state), exports)
        line.spend(0, 20 * len(state.variables))
    return state


def undo_assignments(states: list[State], during: State, before: State) -> list[State]:
    """Undo the assignments in front of a command, which last only for that command."""
    names = [name for name, value in during.variables.items() if before.variables.get(name) is not value]
    earlier = {name: before.variables[name] for name in names if name in before.variables}
    undone = []
    for state in states:
        kept = {name: value for name, value in state.variables.items() if name not in names}
        undone.append(state.replaced(kept | earlier, before.exported))
    return undone


def _expand_assignment(line: Line, word: Word, state: State) -> Variables:
    last = word[-1]
    target, _, text = expand_text(line, word[:-1] if isinstance(last, Array) else word, state).partition("=")
    name, bracket, subscript = target.removesuffix("+").partition("[")
    appends = target.endswith("+")
    if isinstance(last, Array):
        return _array(line, name, last.words, state, appends)
    if bracket:
        from construct_evaluator.shell.interpret.expansion.parameters import item, with_item

        key = subscript[:-1]
        return with_item(name, key, item(name, key, state) + text if appends else text, state)
    return {name: state.value(name) + text if appends else text}


def _array(line: Line, name: str, words: list[Word], state: State, appends: bool) -> Variables:
    items, keys = (state.items(name), state.items(name + "[]")) if appends else ((), ())
    if not (words and all(bare(word)[:1] == "[" for word in words)):
        return {name: (*items, *expand_words(line, words, state)), name + "[]": ()}
    pairs = [expand_text(line, word, state)[1:].partition("]=")[::2] for word in words]
    entries = dict([*zip(keys, items), *pairs])
    return {name: tuple(entries.values()), name + "[]": tuple(entries)}


def _value(line: Line, part: Parameter | Substitution | Arithmetic | Array, state: State) -> Value:
    value: Value
    if isinstance(part, Parameter):
        name = part.name
        if name in line.set_in_passing and not state.variables.get(name):
            state = state.assign({name: line.set_in_passing[name]})
        if part.operation or name in ("@", "*") or (name[1:] and name[0] in "#!"):
            from construct_evaluator.shell.interpret.expansion.parameters import expand_parameter

            value = expand_parameter(line, name, _operation(line, part.operation, state), state)
        else:
            value = state.value(name)
    elif isinstance(part, Arithmetic):
        from construct_evaluator.shell.interpret.expansion.arithmetic import changed_variables, result

        expression = expand_text(line, part.word, state)
        line.stepped_counters.update(changed_variables(expression))
        value = result(expression, state)
    elif isinstance(part, Array):
        value = tuple(expand_words(line, part.words, state))
    else:
        value = _substitute(line, part, state)
    line.spend(0, len(value) if isinstance(value, str) else sum(map(len, value)) + 50 * len(value))
    return value


def _operation(line: Line, word: Word, state: State) -> str:
    """Expand what follows the name in `${…}`. Only a bare slash ends the `old` of `/old/new`."""
    if not bare(word).removeprefix("[@]").startswith("/"):
        return expand_text(line, word, state)
    return "".join(
        bare([part]) or expand_text(line, [part], state).replace("/", PLAIN_SLASH) for part in word
    )


def _substitute(line: Line, part: Substitution, state: State) -> str:
    outer = line.stdin, line.stdout, line.pipe, line.substituted
    # What `>(…)` prints goes where the shell's own output does, and what it reads is written to its name.
    captured = line.stdout = Stream(line.stdout.kind if part.sign == ">" else "argument")
    if part.sign == ">":
        line.stdin, line.pipe = hole(""), Stream("pipe")
    pipe = line.pipe
    body, is_whole = part.body, True
    if isinstance(body, str):
        # A syntax error between backticks ends only what is between them.
        line.spend(0, len(body))
        body, is_whole = parse_start(body, line.depth)
    line.run_apart(body, state.assign({"-errexit": ""}))
    printed = "".join(captured) + ("" if is_whole else hole(""))
    line.stdin, line.stdout, line.pipe, line.substituted = outer
    if part.sign != ">":
        line.substituted.append(captured)
    if part.sign == "$":
        return printed.rstrip("\n")
    name = f"/dev/fd/{63 + len(line.texts)}"
    line.texts[name] = printed
    if part.sign == ">" and pipe is not None:
        line.named_pipes[name] = pipe
    return name
