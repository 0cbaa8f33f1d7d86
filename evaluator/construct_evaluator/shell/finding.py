"""find. What it prints or acts on is known as a folder and the files meant under it."""

from __future__ import annotations

from construct_evaluator.globs import name_matches
from construct_evaluator.shell import files
from construct_evaluator.shell.holes import MARK
from construct_evaluator.shell.launching import run_for_each
from construct_evaluator.shell.line import Selection, absolute
from construct_evaluator.shell.searching import names_matching
from construct_evaluator.shell.wildcards import names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.calls import Call
    from construct_evaluator.shell.line import Line

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_PATH_TESTS = ("-path", "-ipath", "-wholename")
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
        # Globs for whole paths: those that its names or paths pick, and those that it rules out.
        self.picks: list[str] = []
        self.has_other_tests = False
        self.skips: list[str] = []
        self.takes_folders = True
        self.other_names: list[str] = []

    def narrow(self) -> None:
        self.certain, self.has_other_tests = False, True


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
        self.has_action = any(word in words for word in ("-print", "-print0", *_RUNS))
        self.branch = _Branch()
        self.earlier: list[_Branch] = []
        self.pruned = False
        self.skips: list[str] = []
        self.prints = True
        self.shallow = False
        self.takes_start = True
        self.pruned_paths: list[str] = []

    def follow(self) -> None:
        while self.words:
            word = self.words.pop()
            if word in ("!", "-not"):
                self._negated_test()
            elif word in ("-o", "-or", ","):
                self.earlier.append(self.branch)
                self.branch = _Branch()
            elif word == "-prune" and self.words[-1:] in (["-o"], ["-or"]):
                self.words.pop()
                pruning = _union([*self.earlier, self.branch])
                if not pruning.has_other_tests and "-depth" not in self.call.words:
                    self.skips += [glob + "/*" for glob in pruning.picks]
                    self.pruned_paths += pruning.picks
                self.earlier, self.branch, self.pruned = [], _Branch(), True
            elif word == "-delete" or word in _RUNS or word in _SAVES:
                self._act(word)
            else:
                self._test(word)
        if self.prints:
            self.call.printed = "".join(path + "\n" for path in self._found(every_branch=True))

    def _value(self) -> str:
        return self.words.pop() if self.words else ""

    def _negated_test(self) -> None:
        self.branch.narrow()
        value, test = ["", "", *self.words[-2:]][-2:]
        if test in _PATH_TESTS:
            self.branch.skips.append(value)
        elif test == "-name" and "*" not in value[1:]:
            self.branch.skips.append("*/" + value)
        if test == "-name":
            self.branch.other_names.append(value)
        self.branch.takes_folders &= (test, value) != ("-type", "d")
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
            self.earlier, self.branch = [], _union([*self.earlier, branch])
        elif word in _BARE_TESTS:
            branch.narrow()
            branch.only_empty |= word == "-empty"
            branch.takes_folders &= word != "-empty"
        elif word not in _NEUTRAL and word != "(":
            self._valued_test(word, self._value())

    def _valued_test(self, word: str, value: str) -> None:
        branch = self.branch
        glob = "*".join(value.split(MARK)[::2])
        self.takes_start &= word != "-mindepth" or value == "0"
        branch.takes_folders &= "d" in value if word == "-type" else (word, value[:1]) != ("-size", "+")
        if word in ("-name", "-iname"):
            branch.names = [glob] if word == "-name" else sorted({glob, glob.lower(), glob.upper()})
            branch.certain &= MARK not in value
            branch.has_other_tests |= bool(branch.picks)
            branch.picks = ["*/" + value]
        elif (word, value) == ("-maxdepth", "1"):
            self.shallow = True
        elif word in _PATH_TESTS:
            branch.certain = False
            branch.has_other_tests |= bool(branch.picks)
            branch.picks = [value]
            if glob.rstrip("*/"):
                branch.names = [glob.removesuffix("/*").rpartition("/")[2]]
        elif (word, value) not in (("-type", "f"), ("-type", "d"), ("-mindepth", "1")):
            branch.narrow()
            branch.only_empty |= (word, value) == ("-xtype", "l")  # A broken link holds nothing.
            self.prints &= word != "-printf"
            if word in ("-regex", "-iregex"):
                branch.names = names_matching(f"^{glob}$")
                branch.takes_folders &= bool(branch.names)

    def _found(self, every_branch: bool = False) -> list[str]:
        branch = _union([*self.earlier, self.branch]) if every_branch else self.branch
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
                skips = _from_folder(self.skips + branch.skips, folder) + ["/*/*"] * self.shallow
                spared = self._spared(branch, folder) if branch.takes_folders else None
                chosen = Selection(branch.names, certain, skips, spared=spared)
                chosen.only_empty = branch.only_empty
                found.append(line.select(folder, chosen))
        return found

    def _spared(self, branch: _Branch, folder: str) -> list[str]:
        # With no action, find prints what it prunes too.
        paths = branch.skips + self.pruned_paths * self.has_action
        name = folder.rstrip("/").rpartition("/")[2]
        spares_start = (
            not self.takes_start
            or any(name_matches(glob, folder) for glob in paths)
            or any(name_matches(glob, name) for glob in branch.other_names)
        )
        return [""] * spares_start + _from_folder(paths, folder) + ["/" + glob for glob in branch.other_names]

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
            self.branch.narrow()


def _union(branches: list[_Branch]) -> _Branch:
    union = _Branch()
    if all(branch.names for branch in branches):
        union.names = [name for branch in branches for name in branch.names]
    union.certain = all(branch.certain for branch in branches)
    union.only_empty = all(branch.only_empty for branch in branches)
    union.takes_folders = any(branch.takes_folders for branch in branches)
    union.other_names = _in_all([branch.other_names for branch in branches])
    union.picks = [glob for branch in branches for glob in branch.picks]
    union.has_other_tests = any(branch.has_other_tests for branch in branches)
    union.skips = _in_all([branch.skips for branch in branches])
    return union


def _in_all(lists: list[list[str]]) -> list[str]:
    return [glob for glob in lists[0] if all(glob in globs for globs in lists)]


def _from_folder(globs: list[str], folder: str) -> list[str]:
    """find matches a path as it prints it, with the folder in front."""
    start = folder.rstrip("/")
    return [glob.removeprefix(start) for glob in globs if glob.startswith((start + "/", "*"))]


def _is_own_folder(line: Line, path: str) -> bool:
    """Outside the project, a search stays one effect on many files, which is what gates there look for."""
    return line.kind(path) == "folder" and line.world.relative(line.world.real(path)) is not None
