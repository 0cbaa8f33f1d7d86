"""Commands that list files. What they print is known as a folder and the names meant under it."""

from __future__ import annotations

from construct_evaluator.globs import expand_braces
from construct_evaluator.shell import files
from construct_evaluator.shell.holes import MARK, hole
from construct_evaluator.shell.launching import run_for_each
from construct_evaluator.shell.line import absolute
from construct_evaluator.shell.wildcards import MAX_MATCHES, names_in, selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.calls import Call
    from construct_evaluator.shell.line import Line

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_SAVES = ("-fprint", "-fprint0", "-fls", "-fprintf")
# These choose nothing. `-type f` leaves out only folders, which then stand empty.
_NEUTRAL = (
    "-depth",
    "-xdev",
    "-mount",
    "-follow",
    "-a",
    "-and",
    "-true",
    "-print",
    "-print0",
    "-ls",
    "-prune",
)
_BARE_TESTS = ("-empty", "-readable", "-writable", "-executable", "-nouser", "-nogroup", "-false", "-quit")


class _Branch:
    """What one side of an `-o` selects. With no names, that may be any file."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.certain = True
        self.only_empty = False


def find(call: Call) -> None:
    words = call.words[1:]
    while words and words[0] in ("-H", "-L", "-P", "-E", "-x", "-s"):
        words = words[1:]
    count = next((index for index, word in enumerate(words) if word[:1] in ("-", "(", "!")), len(words))
    _Search(call, words[:count] or ["."], words[count:]).follow()


class _Search:
    def __init__(self, call: Call, folders: list[str], words: list[str]) -> None:
        self.call = call
        self.folders = folders
        self.words = words[::-1]
        self.branch = _Branch()
        self.earlier: list[_Branch] = []
        self.pruned = False
        self.prints = True
        self.shallow = False

    def follow(self) -> None:
        while self.words:
            word = self.words.pop()
            if word in ("!", "-not"):
                self.branch.certain = False
                self._skip_test()
            elif word in ("-o", "-or", ","):
                self.earlier.append(self.branch)
                self.branch = _Branch()
            elif word == "-prune" and self.words[-1:] in (["-o"], ["-or"]):
                self.words.pop()
                self.earlier, self.branch, self.pruned = [], _Branch(), True
            elif word == "-delete" or word in _RUNS or word in _SAVES:
                self._act(word)
            else:
                self._test(word)
        if self.prints:
            self.call.printed = "".join(path + "\n" for path in self._found(every_branch=True))

    def _value(self) -> str:
        return self.words.pop() if self.words else ""

    def _skip_test(self) -> None:
        depth = 0
        while word := self._value():
            depth += (word == "(") - (word == ")")
            if (
                word.startswith("-")
                and word not in _BARE_TESTS
                and word not in ("-o", "-a", "-or", "-and", "-not")
            ):
                self._value()
            if depth <= 0:
                return

    def _test(self, word: str) -> None:
        branch = self.branch
        if word == ")":  # The sides of a group act as one from here on.
            self.earlier, self.branch = [], self._union([*self.earlier, branch])
        elif word in _BARE_TESTS:
            branch.certain = False
            branch.only_empty |= word == "-empty"
        elif word not in _NEUTRAL and word != "(":
            self._valued_test(word, self._value())

    def _valued_test(self, word: str, value: str) -> None:
        branch = self.branch
        glob = "*".join(value.split(MARK)[::2])
        if word in ("-name", "-iname"):
            branch.names = [glob] if word == "-name" else sorted({glob, glob.lower(), glob.upper()})
            branch.certain &= MARK not in value
        elif (word, value) == ("-maxdepth", "1"):
            self.shallow = True
        elif (word, value) not in (("-type", "f"), ("-type", "d"), ("-mindepth", "1")):
            branch.certain = False
            self.prints &= word != "-printf"
            if word in ("-path", "-ipath", "-wholename") and glob.rstrip("*/"):
                branch.names = [glob.removesuffix("/*").rpartition("/")[2]]
            elif word in ("-regex", "-iregex"):
                branch.names = _names_matching(f"^{glob}$")

    def _union(self, branches: list[_Branch]) -> _Branch:
        union = _Branch()
        if all(branch.names for branch in branches):
            union.names = [name for branch in branches for name in branch.names]
        union.certain = all(branch.certain for branch in branches)
        return union

    def _found(self, every_branch: bool = False) -> list[str]:
        branch = self._union([*self.earlier, self.branch]) if every_branch else self.branch
        line = self.call.line
        certain = branch.certain and not self.pruned
        found = []
        for folder in self.folders:
            full = absolute(folder, self.call.cwd)
            if line.kind(full) == "file":
                found.append(folder)
            elif self.shallow and certain and branch.names and _is_own_folder(line, full):
                here = [name for glob in branch.names for name in names_in(line, full, glob, hidden=True)]
                found += [f"{folder.rstrip('/')}/{name}" for name in here or branch.names]
            else:
                found.append(selection(line, folder, branch.names, certain and not self.shallow))
        return found

    def _act(self, action: str) -> None:
        call = self.call
        self.prints = "-print" in call.words or "-print0" in call.words
        if action in _SAVES:
            files.write(call.line, self._value(), call.cwd)
        elif action == "-delete":
            for path in self._found():
                files.emit(
                    call.line, "write", path, call.cwd, action="delete", only_empty=self.branch.only_empty
                )
        else:
            words = []
            while (word := self._value()) not in (";", "+") and (word or self.words):
                words.append(word)
            found = [absolute(path, call.cwd) for path in self._found()]
            if words:
                run_for_each(call, words, found, "{}", found[0] if action.endswith("dir") else "")
            self.branch.certain = False


def _is_own_folder(line: Line, path: str) -> bool:
    """Outside the project, a search stays one effect on many files, which is what gates there look for."""
    return line.kind(path) == "folder" and line.world.relative(line.world.real(path)) is not None


def _names_matching(expression: str) -> list[str]:
    """Globs for the names that a simple regular expression picks out. None if it is not simple."""
    text = "(" + expression.replace(".*", "*").replace("\\.", "\1").replace("\\", "") + ")"
    if not set(text).isdisjoint(".+?[]{},") or len(text) > 200:
        return []
    try:
        spellings = expand_braces(text.replace("(", "{\2,").replace("|", ",").replace(")", "}"))
    except ValueError:
        return []
    names = []
    # The extra alternative made every group one that braces expand.
    for spelling in (each for each in spellings if "\2" not in each):
        glob = f"*{spelling}*".replace("*^", "").replace("$*", "").replace("\1", ".")
        names.append(glob.removesuffix("/*").rpartition("/")[2])
    return names if all(name.strip("*") for name in names) else []


def narrow(call: Call, labels: list[str]) -> None:
    """A filter passes on only some of the files listed. `grep` may say which."""
    is_plain_search = call.entry.get("operands", [])[:1] == ["text"] and not call.has("-v")
    picked = _names_matching(call.operands[0]) if is_plain_search and call.operands else []
    for label in labels:
        call.line.selections[label] = (call.line.selections[label][0] or picked, False)


def _under(call: Call, paths: list[str], names: list[str]) -> list[str]:
    line = call.line
    return [
        path if line.kind(absolute(path, call.cwd)) == "file" else selection(line, path, names, certain=False)
        for path in paths or ["."]
    ]


def fd(call: Call) -> None:
    names = [f"*.{extension.lstrip('.')}" for extension in call.values("-e")]
    pattern = "".join(call.operands[:1]).strip("^$").replace("\\.", ".")
    if not names and pattern.strip("."):
        names = [pattern if call.has("-g") else f"*{pattern}*"]
    found = _under(call, call.operands[1:], names)
    words = [word for word in call.launched if word != ";"]
    if words:
        run_for_each(call, words, found, "{}" if any("{}" in word for word in words) else "")
    else:
        call.printed = "\n".join(found) + "\n"


def search(call: Call) -> None:
    """`grep -l` and its kind."""
    paths = call.operands if call.has("-e", "-f", "--files") else call.operands[1:]
    names = [name for name in call.values("--include") + call.values("-g") if name[:1] != "!"]
    call.printed = "\n".join(_under(call, paths, [name.rpartition("/")[2] for name in names])) + "\n"


def ls(call: Call) -> None:
    line = call.line
    if call.has("-l", "-R", "-a", "-A", "-I") or MARK in call.cwd or line.on_another_machine:
        return
    paths = call.operands
    # Looking into the folder is worth it only where something reads the list.
    if not paths and (line.forks or line.depth > 1):
        paths = names_in(line, call.cwd, "*")
    elif not call.has("-d") and any(line.kind(absolute(path, call.cwd)) == "folder" for path in paths):
        return
    call.printed = "\n".join(paths) + "\n" if 0 < len(paths) <= MAX_MATCHES else hole("ls")
