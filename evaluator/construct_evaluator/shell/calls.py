"""Lowers one simple command, by what the `commands` table says of it."""

from __future__ import annotations

from construct_evaluator.effects import Effect
from construct_evaluator.shell.arguments import OPTION_ONLY_ROLES, Arguments
from construct_evaluator.shell.holes import DOWNLOAD, MARK, OUTPUT, hole, is_downloaded, known
from construct_evaluator.shell.line import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from construct_evaluator.shell.line import Line, Outcome, State

# What a table cannot say. An entry's `analysis` names a function of one of these modules.
ANALYSES = {
    "builtins": ("builtin",),
    "launching": ("shell", "xargs", "parallel"),
    "finding": ("find", "fd", "search", "ls"),
    "printing": ("echo", "printf", "pathname", "which", "name", "mktemp", "base64"),
    "transfers": ("dd", "tar", "curl", "wget"),
    "git": (
        "git",
        "git-commit",
        "git-push",
        "git-restore",
        "git-config",
        "git-branch",
        "git-files",
        "git-rev-parse",
    ),
}


class Call(Arguments):
    """One command being lowered. An analysis may set what it `printed` and its `outcome`."""

    def __init__(self, line: Line, words: list[str], state: State, table: Mapping[str, Any]) -> None:
        super().__init__(table, words)
        self.line = line
        self.state = state
        self.cwd = state.cwd
        for _, role, value in self.options:
            if role == "cwd" and value:
                self.cwd = absolute(value, self.cwd)
        self.printed: str | None = None
        self.outcome: Outcome | None = None
        # The facts of each edit in place, with the text that the line had put in that file.
        self.edits: list[tuple[dict[str, Any], str | None]] = []
        self.downloads = any(map(is_downloaded, words[1:])) or is_downloaded(line.stdin or "")
        self.run = self.facts()
        self.run["decisive"] = False
        self.run["inert"] = bool(self.entry.get("inert")) or self.entry.get("analysis") == "builtin"
        self.run["cwd"] = known(self.cwd)
        # A program given by its path may be the project's own, whatever it is called.
        foreign = "/" in words[0] and not words[0].startswith(("/usr/", "/bin/", "/sbin/"))
        interprets = self.entry.get("stdin") == "code" and not self.launched
        self.run["opaque"] = (
            foreign or interprets or bool(self.entry.get("opaque") and not self.entry.get("dry_run"))
        )
        self.run["background"] = line.in_background or bool(self.entry.get("detaches"))
        self.run["environment"] = {name: known(state.text(name)) for name in state.exported}
        if words[0].startswith(MARK + DOWNLOAD):
            self.run["downloaded"] = True

    def analyse(self, name: str) -> None:
        module = next(module for module, names in ANALYSES.items() if name in names)
        function = name.replace("-", "_")
        getattr(__import__(f"{__package__}.{module}", fromlist=[function]), function)(self)


def run_call(line: Line, words: list[str], state: State, listed: bool = True) -> Outcome:
    """`listed` is false for a script, whose name says nothing about what it does."""
    line.spend(0.5, 100 * len(state.exported))
    listed &= "/" not in words[0] or words[0][0] in ("/", MARK) or "bin/" in words[0]
    listed |= words[0].endswith(".py")  # An entry with a file ending is meant for a script.
    call = Call(line, words, state, line.table if listed else {})
    line.run = call.run
    bit = 1 << len(line.effects)
    line.effects.append(Effect("run", call.run))
    if not call.entry.get("dry_run"):
        _lower(call)
    if call.printed is None and call.outcome is None and not call.run["inert"]:
        call.printed = hole(call.program, DOWNLOAD if call.downloads else OUTPUT)
    line.stdout.append(call.printed or "")
    succeeded, failed = call.outcome or ([state], [state])
    if call.entry.get("hides_status") or call.entry.get("detaches"):
        succeeded, failed = [state], [state]
    return (
        [] if words[0] == "false" else [each.having(each.succeeded | bit) for each in succeeded],
        [] if call.entry.get("succeeds") else failed,
    )


def _lower(call: Call) -> None:
    entry = call.entry
    if call.program.lower() == "git" and call.subcommands:
        call.analyse("git")
    if call.words[0].startswith(("./", "/")) and call.line.texts:
        from construct_evaluator.shell.launching import run_if_written

        run_if_written(call)
    has_values = any(role not in OPTION_ONLY_ROLES for _, role, _ in call.options)
    if has_values or any(map(entry.get, ("operands", "stdin", "prints", "command_after_dashes"))):
        from construct_evaluator.shell.roles import apply_roles

        apply_roles(call)
    if entry.get("analysis"):
        call.analyse(entry["analysis"])
