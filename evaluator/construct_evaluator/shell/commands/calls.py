"""One simple command: its sorted words, where it runs, and the facts of its run."""

from __future__ import annotations

from construct_evaluator.shell.commands.arguments import Arguments
from construct_evaluator.shell.interpret.command_line import absolute
from construct_evaluator.shell.interpret.unknown_text import DOWNLOAD, MARK, is_downloaded, known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from construct_evaluator.model.facts import Facts
    from construct_evaluator.shell.interpret.command_line import Line
    from construct_evaluator.shell.interpret.state import Outcome, State

# For each role, the words of a command that have it.
Given = dict[str, list[str]]
# Handlers, by the names that the table has for them.
Roles = dict[str, "Callable[[Call, str], None]"]
Analyses = dict[str, "Callable[[Call], None]"]


class Call(Arguments):
    """`run` holds the facts of its `run` effect. A handler may set what it `printed`, and its `outcome`."""

    def __init__(self, line: Line, words: list[str], state: State, listed: bool) -> None:
        super().__init__(line.table if listed else {}, words)
        self.line = line
        self.state = state
        self.cwd = state.cwd
        for _, role, value in self.options:
            if role == "cwd" and value:
                self.cwd = absolute(value, self.cwd)
        # Its place in the line: the index of its run among the effects, and what runs it and feeds it.
        self.index = len(line.effects)
        self.wrapper: Call | None = line.wrapper
        self.inner: Call | None = None  # The command that its own words go on to give.
        self.script_at: int | None = None  # For an interpreter, the index of its script's run.
        self.elsewhere = line.on_another_machine
        self.stdin, self.pipe, self.stdout = line.stdin, line.pipe, line.stdout
        self.printed: str | None = None
        self.outcome: Outcome | None = None
        # The facts of each edit in place.
        self.edits: list[Facts] = []
        # All that it would lose, in words. The first gate that asks works it out.
        self.lost_work: list[str] | None = None
        # Whether what it prints may come from the network.
        self.downloads = any(map(is_downloaded, words[1:])) or is_downloaded(line.stdin or "")
        self.run = self.facts()
        self.run["decisive"] = False
        self.run["inert"] = bool(self.entry.get("inert")) or self.entry.get("analysis") == "builtin"
        self.run["cwd"] = known(self.cwd)
        # A program given by its path may be the project's own, whatever it is called.
        foreign = "/" in words[0] and not words[0].startswith(("/usr/", "/bin/", "/sbin/"))
        interprets = self.entry.get("stdin") == "code" and not self.launched
        writes_unseen = bool(self.entry.get("opaque") and not self.entry.get("dry_run"))
        self.run["opaque"] = foreign or interprets or writes_unseen or line.assumed_default
        self.run["background"] = line.in_background or bool(self.entry.get("detaches"))
        self.run["environment"] = {name: known(state.text(name)) for name in state.exported}
        if words[0].startswith(MARK + DOWNLOAD):
            self.run["downloaded"] = True
        if line.is_filter_hole(words[0]):
            self.run["unparsed"] = "it runs text that a filter such as sed rewrites"

    def is_recursive(self) -> bool:
        recursive = self.entry.get("recursive", False)
        return recursive is True or bool(recursive and self.has(*recursive))

    def absolute(self, path: str) -> str:
        return absolute(path, self.cwd)

    def kind(self, path: str) -> str | None:
        return self.line.kind(self.absolute(path))

    def names_env_file(self, text: str) -> bool:
        return any(name in text for name in self.line.shared_words("env-files"))
