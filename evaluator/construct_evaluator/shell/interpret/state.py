"""The shell's folder and variables at one point of a command line, and how such states are joined."""

from __future__ import annotations

from construct_evaluator.shell.interpret.unknown_text import NAME, VARIABLE, hole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Union

    Value = Union[str, tuple[str, ...]]

Variables = dict[str, "Value"]
# The states in which a command may have succeeded, and those in which it may have failed.
Outcome = tuple[list["State"], list["State"]]

_MAX_STATES = 8
# The value of each is one plain name, which cannot lead a path elsewhere.
_PLAIN_NAMES = ("$", "!", "?", "#", "RANDOM", "PPID", "UID", "EUID", "SECONDS", "BASHPID", "USER", "LOGNAME")
# By convention these name a program that runs whatever it is given.
_PROGRAMS = {"SHELL": "/bin/sh", "SUDO": "sudo"}


class State:
    """One state that the shell may be in. It is never changed, only replaced.

    Shell options, the folder stack and the git branch are kept among the variables, under names that
    start with `-`. `succeeded` has a bit for each effect whose command exited 0 on the way here.
    `certain` has those of `Line.certainty`, for what else holds on every way here.
    """

    def __init__(
        self, cwd: str, variables: Variables, exported: frozenset[str], succeeded: int = 0, certain: int = 0
    ) -> None:
        self.cwd = cwd
        self.variables = variables
        self.exported = exported
        self.succeeded = succeeded
        self.certain = certain

    def assign(self, values: Mapping[str, Value], export: bool = False) -> State:
        exported = self.exported.union(values) if export else self.exported
        return self.replaced({**self.variables, **values}, exported)

    def replaced(self, variables: Variables, exported: frozenset[str]) -> State:
        return State(self.cwd, variables, exported, self.succeeded, self.certain)

    def at(self, cwd: str) -> State:
        return State(cwd, self.variables, self.exported, self.succeeded, self.certain)

    def having(self, succeeded: int, certain: int) -> State:
        return State(self.cwd, self.variables, self.exported, succeeded, certain)

    def sure_of(self, certain: int) -> State:
        return self.having(self.succeeded, self.certain | certain)

    def after(self, child: Outcome) -> Outcome:
        """This state once another process has ended, which may fail whatever the commands in it do."""
        ends = child[0] + child[1]
        certain = ends[0].certain if ends else 0
        for end in ends:
            certain &= end.certain
        return merged([self.having(each.succeeded, each.certain) for each in child[0]]), [
            self.sure_of(certain)
        ]

    def text(self, name: str) -> str:
        return as_text(self.variables.get(name, ""))

    def items(self, name: str) -> tuple[str, ...]:
        value = self.variables.get(name, ())
        return (value,) if isinstance(value, str) else value

    def value(self, name: str) -> str:
        """What `$name` gives."""
        if name in self.variables:
            return "".join(self.items(name)[:1])
        if name == "PWD":
            return self.cwd
        if name.isdecimal() and name != "0" and "@" in self.variables:
            return "".join(self.items("@")[int(name[:9]) - 1 :][:1])
        return _PROGRAMS.get(name) or hole(name, NAME if name in _PLAIN_NAMES else VARIABLE)


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else " ".join(value)


def merged(states: list[State]) -> list[State]:
    """The distinct states. Past a few, some are joined, and whatever differs between them is unknown."""
    if len(states) < 2:
        return states
    distinct: list[State] = []
    for state in states:
        for index, other in enumerate(distinct):
            same = other.variables is state.variables or other.variables == state.variables
            if same and other.cwd == state.cwd and other.exported == state.exported:
                distinct[index] = other.having(
                    other.succeeded & state.succeeded, other.certain & state.certain
                )
                break
        else:
            distinct.append(state)
    while len(distinct) > _MAX_STATES:
        # Losing a variable costs less than losing the folder.
        last = distinct.pop()
        index = next((index for index, other in enumerate(distinct) if other.cwd == last.cwd), -1)
        distinct[index] = _joined(distinct[index], last)
    return distinct


def one_for_each_folder(states: list[State]) -> list[State]:
    by_folder: dict[str, State] = {}
    for state in states:
        by_folder[state.cwd] = _joined(by_folder[state.cwd], state) if state.cwd in by_folder else state
    return list(by_folder.values())


def _joined(one: State, other: State) -> State:
    variables = {**one.variables, **other.variables}
    for name in variables:
        if one.variables.get(name) != other.variables.get(name):
            is_option = name.startswith("-") and name not in ("-branch", "-folders")
            variables[name] = "" if is_option else hole(name, VARIABLE)
    cwd = one.cwd if one.cwd == other.cwd else hole("PWD", VARIABLE)
    exported = one.exported | other.exported
    return State(cwd, variables, exported, one.succeeded & other.succeeded, one.certain & other.certain)
