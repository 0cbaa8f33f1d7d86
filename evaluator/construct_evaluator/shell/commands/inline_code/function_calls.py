"""Follows literal paths through the calls of a Python, JavaScript, Ruby, Perl or PHP snippet.

It knows strings, lists, variables, joined paths and the home folder. A call on anything else is passed
over: the command is `opaque`, and if that call is a write, the work tree is compared around it.
"""

from __future__ import annotations

from construct_evaluator.shell.commands.files.reading import fetch
from construct_evaluator.shell.commands.inline_code.tokens import text_and_fields, tokens_of
from construct_evaluator.shell.commands.launching import launch, run_shell
from construct_evaluator.shell.interpret.command_line import absolute
from construct_evaluator.shell.interpret.files.paths import read_file
from construct_evaluator.shell.interpret.files.writes import save_text, write_file
from construct_evaluator.shell.interpret.selections import Selection
from construct_evaluator.shell.interpret.unknown_text import DOWNLOAD, VARIABLE, hole, is_downloaded
from construct_evaluator.shell.syntax.escapes import unescape
from construct_evaluator.shell.syntax.tree import MAX_DEPTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.shell.commands.calls import Call

    Value = Union[str, list[str], None]

_LONGEST_CODE = 100_000
_MOST_ROUNDS = 64
_WRITES: dict[str, Facts] = {
    "write": {},
    "append": {},
    "delete": {"action": "delete"},
    "delete-tree": {"action": "delete", "extent": "tree"},
    "move": {"action": "rename"},
    "chmod": {"action": "mode"},
    "mkdir": {"action": "create", "folder": True},
}
_FILE_ROLES = ("open", "mode", "content", "read", "target", "cwd", *_WRITES)
FUNCTION_ROLES = ("text", "script", "arguments", "sql", "url", "code", *_FILE_ROLES)


class _Rounds(list[str]):
    """The values that a loop's variable takes in turn."""


def _joined(parts: list[Value], separator: str) -> Value:
    """The parts as one text, or as one for each round of a loop. None if any is unknown."""
    texts = [""]
    for index, part in enumerate(parts):
        if part is None and index and separator == "/":
            part = hole("field", VARIABLE)  # The path is still under the folder in front.
        if not isinstance(part, (str, _Rounds)):
            return None
        endings = [part] if isinstance(part, str) else part
        texts = [text + separator + ending if index else ending for text in texts for ending in endings]
        if len(texts) > _MOST_ROUNDS or sum(map(len, texts)) > _LONGEST_CODE:
            return None
    return texts[0] if len(texts) == 1 else _Rounds(texts)


def _opens_to_write(mode: Value) -> bool:
    return isinstance(mode, str) and len(mode) < 4 and bool(set(mode) & set("wax+>"))


def follow_calls(call: Call, code: str, functions: dict[str, list[str]]) -> None:
    code = code[:_LONGEST_CODE]
    of_modules = (key.rsplit("/", 1) for key in functions if "/" in key)
    functions = functions | {
        name: functions[f"{module}/{name}"] for module, name in of_modules if module in code
    }
    reader = _Reader(call, functions, _aliases(code))
    tokens = _tokens(call, code)
    # A comprehension uses its variable before it says what that holds.
    for stretch in [*_loops_over_lists(tokens), tokens]:
        reader.tokens = stretch
        while reader.tokens:
            reader.expression()
    call.outcome = None  # The status of a command that the code ran is not the code's own.


def _tokens(call: Call, code: str) -> list[str]:
    """In reverse, so that the next one is popped off the end."""
    return tokens_of(code, call.entry.get("language") == "javascript")[::-1]


def _aliases(code: str) -> dict[str, str]:
    """The full names of what Python's `import a as b` and `from a import b` bring in."""
    aliases = {}
    for statement in code.replace(";", "\n").split("\n"):
        words = statement.replace(",", " ").split() if "import " in statement else []
        if words[:1] == ["from"]:
            aliases.update({name: f"{words[1]}.{name}" for name in words[3:]})
        elif words[:1] == ["import"]:
            aliases.update({new: old for old, word, new in zip(words, words[1:], words[2:]) if word == "as"})
    return aliases


def _loops_over_lists(tokens: list[str]) -> list[list[str]]:
    """The tokens of each `for name in [...]` whose list is flat."""
    loops = []
    for at in range(4, len(tokens)):
        if tokens[at] == "for" and tokens[at - 2] == "in" and tokens[at - 3] in ("[", "("):
            end = next((end for end in range(at - 4, -1, -1) if tokens[end] in "[]()"), 0)
            if tokens[end] in "])":
                loops.append(tokens[end:at])
    return loops


class _Reader:
    def __init__(self, call: Call, functions: dict[str, list[str]], aliases: dict[str, str]) -> None:
        self.call = call
        self.cwd = call.cwd
        self.tokens: list[str] = []
        self.aliases = aliases
        self.functions = functions
        self.home_functions = call.line.shared_words("home-functions")
        self.env_functions = call.line.shared_words("environment-functions")
        self.path_functions = call.line.shared_words("path-functions")
        self.variables: dict[str, Value] = {"HOME": "HOME"}  # Perl needs no quotes in `$ENV{HOME}`.
        self.depth = 0
        self.paths_read: set[str] = set()

    def _take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else ""

    def expression(self) -> Value:
        """Read at least one token."""
        if self.depth > MAX_DEPTH:
            self.tokens.pop()
            return None
        self.depth += 1
        value = self._term()
        while len(self.tokens) > 1 and (operator := self._take("+", "/", "%")):
            right = self._term()
            value = None if operator == "%" else _joined([value, right], operator.strip("+"))
        self.depth -= 1
        return value

    def _term(self) -> Value:
        token = self.tokens.pop()
        name = ""
        value: Value = None
        if token[-1] in "'\"`":
            value = self._string(token)
        elif token in ("(", "["):
            items = self._items(")" if token == "(" else "]")
            value = [item for item in items if isinstance(item, str)] if None not in items else None
            value = items[0] if token == "(" and len(items) == 1 else value
        elif token[0].isalpha() or token[0] in "_$":
            if len(self.tokens) > 1 and (binder := self._take("=", "in", "of")):
                value = self.expression()
                self.variables[token] = _Rounds(value) if binder != "=" and isinstance(value, list) else value
                return value
            name, value = self.aliases.get(token, token), self.variables.get(token)
        return self._suffixes(name, value) if name or value is not None or token == "(" else None

    def _suffixes(self, name: str, value: Value) -> Value:
        receiver: Value = None
        while self.tokens:
            if len(self.tokens) > 1 and self._take("."):
                name = f"{name[-80:]}.{self.tokens.pop()}"
                receiver, value = value, self._attribute(name, value)
            elif opener := self._take("(", "[", "{" if name == "$ENV" else ""):
                closer = {"(": ")", "[": "]", "{": "}"}[opener]
                index = self.tokens[-1] if opener == "[" and self.tokens else ""
                called = self._result_of(name, receiver, self._items(closer))
                is_item = isinstance(value, list) and index.isdecimal() and int(index[:9]) < len(value)
                name, value = "", value[int(index[:9])] if value and is_item else called
            elif name in self.functions and self.tokens[-1][-1] in "'\"":  # Perl and Ruby need no brackets.
                name, value = "", self._result_of(name, None, [self.expression()])
            else:
                break
        return value

    def _attribute(self, name: str, owner: Value) -> Value:
        if isinstance(owner, str) and is_downloaded(owner):
            return owner
        if name == "sys.argv":
            return ["-c", *self.call.operands] if self.call.has("-c") else list(self.call.operands)
        return self.call.state.text("HOME") if name.endswith(self.home_functions) else None

    def _string(self, token: str) -> Value:
        prefix = token[: len(token) - len(token.lstrip("rbfu"))]
        quoted = token[len(prefix) :]
        width = 3 if quoted[:3] in ('"""', "'''") else 1
        pieces = text_and_fields(quoted[width:-width], "f" in prefix)
        parts: list[Value] = []
        in_folder = False
        for index, piece in enumerate(pieces):
            value = self._field(piece) if index % 2 else piece
            if not index % 2 and "r" not in prefix:
                value = unescape(piece)
            # Past the start of a path, an unknown field still leaves it under the same folder.
            is_unknown = not isinstance(value, (str, _Rounds))
            parts.append(hole("field", VARIABLE) if in_folder and is_unknown else value)
            in_folder |= isinstance(value, str) and ("/" in value or value.rstrip("-_").isalnum())
        return _joined(parts, "")

    def _field(self, code: str) -> Value:
        outer, self.tokens = self.tokens, _tokens(self.call, code)
        value = self.expression() if self.tokens else None
        whole, self.tokens = not self.tokens, outer
        return value if whole else None

    def _items(self, closer: str) -> list[Value]:
        """An item of more than one expression, such as a comprehension, has no known value."""
        items: list[list[Value]] = [[]]
        while self.tokens and not self._take(closer):
            if self._take(","):
                items.append([])
            else:
                items[-1].append(self.expression())
        return [item[0] if len(item) == 1 else None for item in items if item]

    def _result_of(self, name: str, receiver: Value, arguments: list[Value]) -> Value:
        home = self.call.state.text("HOME")
        last = name.rpartition(".")[2]
        with_receiver = arguments if receiver is None else [receiver, *arguments]
        reads_home = name.endswith(self.env_functions) and arguments[:1] == ["HOME"]
        if reads_home or name.endswith(self.home_functions):
            return home
        if last in self.path_functions:
            is_text_join = last == "join" and receiver is not None
            path = _joined(with_receiver, "/") if with_receiver and not is_text_join else None
            expands = isinstance(path, str) and last.startswith("expand") and path[:1] == "~"
            return home + str(path)[1:] if expands else path
        if isinstance(receiver, str) and is_downloaded(receiver):
            return receiver
        if isinstance(receiver, str) and last == "split" and not arguments:
            return receiver.split()
        if isinstance(receiver, str) and last in ("glob", "rglob") and arguments:
            return self.call.line.select(receiver, Selection([str(arguments[0]).rpartition("/")[2]]))
        if receiver is not None and f".{last}" in self.functions:
            self._apply_roles(self.functions[f".{last}"], with_receiver)
        elif receiver is None:
            if "." in name and f".{last}" in self.functions:
                self._note_unknown_edit(dict(zip(self.functions[f".{last}"], [None, *arguments])))
            qualified = ".".join(name.split(".")[-2:])
            roles = self.functions.get(qualified) or self.functions.get(last, [])
            self._apply_roles(roles, arguments)
            return hole("url", DOWNLOAD) if "url" in roles else None
        return None

    def _apply_roles(self, roles: list[str], arguments: list[Value]) -> None:
        call = self.call
        given = dict(zip(roles, arguments))
        self._note_unknown_edit(given)
        program, words = given.get("script"), given.get("arguments")
        if isinstance(program, str) and isinstance(words, list):
            given = {"script": [program, *words]}
        for role, value in given.items():
            if role == "script" and isinstance(value, list) and not isinstance(value, _Rounds):
                if value:
                    launch(call, value, call.state.at(self.cwd))
                continue
            for text in [value] if isinstance(value, str) else value or ():
                self._use_argument(role, text, given)

    def _note_unknown_edit(self, given: dict[str, Value]) -> None:
        roles = ["write", "append", "target"]
        if _opens_to_write(given.get("mode")):
            roles.append("open")
        if any(role in given and given[role] is None for role in roles):
            self.call.run["edits_unknown"] = True

    def _use_argument(self, role: str, text: str, given: dict[str, Value]) -> None:
        call = self.call
        if role == "script":
            run_shell(call, text, [], call.state.at(self.cwd))
        elif role == "code":
            call.run["downloaded"] = call.run.get("downloaded") or is_downloaded(text)
        elif role == "url":
            fetch(call, text)
        elif role != "sql":
            self._use_path(role, text, given)
        elif ":memory:" not in call.run["code"]:
            from construct_evaluator.shell.commands.inline_code.sql import note_statements

            note_statements(call, text)

    def _use_path(self, role: str, path: str, given: dict[str, Value]) -> None:
        line, cwd = self.call.line, self.cwd
        content, mode = given.get("content"), given.get("mode")
        if role == "mode" and path[:1] == ">" and "open" not in given:  # Perl's `open(F, ">FILE")`
            role, path = "write", path.lstrip("> ")
        elif role == "open":
            role = "write" if _opens_to_write(mode) else "read"
        elif role == "target":
            source = given.get("read") or given.get("move")
            into = isinstance(source, str) and line.kind(absolute(path, cwd)) == "folder"
            role, path = "write", f"{path}/{str(source).rpartition('/')[2]}" if into else path
        if role == "cwd":
            self.cwd = absolute(path, cwd)
        elif role == "read":
            read_file(line, path, cwd)
            self.paths_read.add(absolute(path, cwd))
        elif role == "write":
            # Code that has read a file and then writes it edits it in place.
            truncates = "content" in given or (isinstance(mode, str) and mode[:1] == "w")
            overwrites = truncates and absolute(path, cwd) not in self.paths_read
            if isinstance(content, str):
                save_text(line, path, cwd, content, overwrites=overwrites)
            else:
                write_file(line, path, cwd, overwrites=overwrites)
        elif role == "append" and isinstance(content, str):
            save_text(line, path, cwd, content, appends=True)
        elif role in _WRITES:
            follow = role not in ("delete", "delete-tree", "move")
            write_file(line, path, cwd, follow, **_WRITES[role])
