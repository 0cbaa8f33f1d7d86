"""What one command line has done so far, and the interface through which commands run other commands."""

from __future__ import annotations

from construct_evaluator.model.paths import is_stream
from construct_evaluator.model.world import normalise
from construct_evaluator.shell.interpret.unknown_text import DOWNLOAD, FILES, MARK, OUTPUT, VARIABLE, hole
from construct_evaluator.shell.syntax.tree import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.world import World
    from construct_evaluator.shell.interpret.selections import Selection
    from construct_evaluator.shell.interpret.state import Outcome, State
    from construct_evaluator.shell.syntax.tree import Script

MAX_STEPS = 20_000
_CHARACTERS_PER_STEP = 4000
_WORDS_PER_STEP = 10
# No system call takes a longer path.
LONGEST_PATH = 4096
_MAY_BE_ABSOLUTE = ("/", MARK + VARIABLE, MARK + OUTPUT, MARK + DOWNLOAD)


class Stream(list[str]):
    """What commands print to one place.

    kind     terminal, pipe, file, variable, argument or nowhere
    path     for a file, its absolute path, which may have holes
    writers  the calls that print to it
    readers  the calls that have it as their input or, for an `argument`, among their words
    """

    def __init__(self, kind: str, path: str = "") -> None:
        self.kind = kind
        self.path = path
        self.writers: list[Any] = []
        self.readers: list[Any] = []


class Line:
    """One command line while it is followed. `Interpreter` supplies the four `run_` methods."""

    def __init__(self, world: World, table: Mapping[str, Any], text: str, start: str) -> None:
        self.text = text
        self.start = start  # The folder in which the line begins.
        # Whether the text mentions the temp folder. It is worked out on first use.
        self.names_temp: bool | None = None
        self.world = world
        self.table = table
        self.effects: list[Effect] = []
        self.steps = 0.0
        self.depth = 0
        # What the current command reads (None for the terminal), and what it has printed.
        self.stdin: str | None = None
        self.stdout = Stream("terminal")
        self.terminal = self.stdout  # While `stdout` is this one, no pipe or file takes the output.
        # The pipe that the current command reads, and the substitutions in its words.
        self.pipe: Stream | None = None
        self.substituted: list[Stream] = []
        # The pipe behind each name that `>(…)` gave.
        self.named_pipes: dict[str, Stream] = {}
        # The call that runs the current command, as `sudo` does, and for each hole the call that printed it.
        self.wrapper: Any = None
        self.printers: dict[str, Any] = {}
        # The hole for what each command prints, by its folder and words.
        self.output_holes: dict[tuple[str, ...], str] = {}
        # For each hole that stands for a file's text, its path and how many effects came before the read.
        self.file_holes: dict[str, tuple[str, int]] = {}
        # Once the line has been followed: the calls that match some patterns, for the next rule that asks.
        self.matching_calls: dict[tuple[str, ...], list[Any]] = {}
        # The bits of `State.certain`, and among them those of the paths that a test has looked for.
        self._certainties: dict[object, int] = {}
        self.tested_paths: dict[str, int] = {}
        # The index in `effects` at which the current pipeline began.
        self.pipeline_start = 0
        self.on_another_machine = False
        self.in_condition = False
        self.in_background = False
        # How many pipelines and background jobs the current command is inside.
        self.forks = 0
        # The facts of the latest run, and the folders that a container shares with this machine.
        self.latest_run: Facts = {}
        self.mounts: dict[str, str] = {}
        self.volumes: dict[str, str] = {}  # The named volume at each such folder.
        self.trap_sets_status = False
        # Pending `exit`, `return`, `break` and `continue`, each with where it leaves the shell.
        self.jumps: list[tuple[str, Outcome]] = []
        self.functions: dict[str, Script] = {}
        # The functions not yet called, and those being run, each with `forks` as it was at the call.
        self.uncalled: dict[str, State] = {}
        self.active_calls: dict[str, int] = {}
        # Absolute paths with their symlinks resolved, which is slow.
        self.resolved: dict[str, str] = {}
        # What the line has done to the disk, by absolute path. A kind of None means deleted.
        self.kinds: dict[str, str | None] = {}
        self.texts: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.last_writes: dict[str, list[Effect]] = {}
        # What each FILES hole stands for.
        self.selections: dict[str, Selection] = {}
        # The paths that a search gave by name, each with a word for it as one of some files.
        self.found_by_name: dict[str, str] = {}
        # For each hole that a filter such as `sed` printed, the text that it was given.
        self.filter_inputs: dict[str, str] = {}
        # Whether a variable was taken to have its default, as in `${OUT:-build}`.
        self.assumed_default = False
        # Variables that are set in passing: `_`, and by `${name:=default}`.
        self.set_in_passing: dict[str, str] = {}
        # Counters that change inside a word, as in `$((i++))`, and so are unknown from there on.
        self.stepped_counters: dict[str, str] = {}
        # The folders in which a lone `*` was expanded.
        self.starred_folders: set[str] = set()

    def run_script(self, script: Script, states: list[State]) -> Outcome:
        raise NotImplementedError

    def run_text(self, text: str, state: State) -> Outcome:
        raise NotImplementedError

    def run_apart(self, script: Script | str, state: State) -> Outcome:
        """Run in another process: only the exit status comes back."""
        raise NotImplementedError

    def run_call(self, words: list[str], state: State, listed: bool = True) -> Outcome:
        """`listed` is false for a script, whose name says nothing about what it does."""
        raise NotImplementedError

    def spend(self, steps: float = 1, characters: int = 0, words: int = 0) -> None:
        """Count work, so that loops and doubling variables cannot make the analysis run long."""
        self.steps += steps + characters / _CHARACTERS_PER_STEP + words / _WORDS_PER_STEP
        if self.steps > MAX_STEPS:
            raise LimitError(f"following it takes more than {MAX_STEPS:,} steps")

    def certainty(self, subject: object) -> int:
        """The bit of `State.certain` which says that a call has ended, or that nothing is at a path."""
        return 1 << self._certainties.setdefault(subject, len(self._certainties))

    def real(self, path: str) -> str:
        if path not in self.resolved:
            self.resolved[path] = self.world.real(path)
        return self.resolved[path]

    def relative(self, path: str) -> str | None:
        """An absolute path from the project's root, with symlinks resolved. None if it lies outside."""
        return self.world.relative(self.real(path))

    def shared_words(self, name: str) -> tuple[str, ...]:
        """The words of the table's entry `shared/NAME`, which hold for every program."""
        return tuple(self.table.get(f"shared/{name}", {}).get("words", ()))

    def kind(self, path: str) -> str | None:
        """`file`, `folder`, or None if nothing is known to be there at this point of the line."""
        if MARK in path or self.on_another_machine or len(path) > LONGEST_PATH:
            return self.kinds.get(_tidy(path))
        self.spend(path.count("/") / 100)
        real = self.real(path)
        return self.kinds[real] if real in self.kinds else self.world.kind(real)

    def file_key(self, path: str, cwd: str) -> str:
        """The one name under which changes to a file are remembered."""
        full = absolute(path, cwd)
        return _tidy(full) if MARK in full or is_stream(full) else self.real(full)

    def written_text(self, path: str, cwd: str) -> str | None:
        """What this line has put in a file, if anything."""
        if path in ("-", "/dev/stdin"):
            return self.stdin
        return self.texts.get(self.file_key(path, cwd)) if self.texts else None

    def filter_hole(self, program: str, text: str) -> str:
        """A hole for what a filter makes of known text."""
        printed = hole(f"{program}__{len(self.filter_inputs)}")
        self.filter_inputs[printed] = text
        return printed

    def file_hole(self, path: str, cwd: str) -> str:
        """A hole for a file's text. The disk is read only if something needs the text."""
        unread = hole(f"cat__file{len(self.file_holes)}")
        if not self.on_another_machine:
            self.file_holes[unread] = (absolute(path, cwd), len(self.effects))
            return unread
        return hole("cat")

    def is_filter_hole(self, word: str) -> bool:
        return bool(self.filter_inputs) and word.startswith(tuple(self.filter_inputs))

    def remember(self, selection: Selection) -> str:
        """Remember a selection. Returns the kind and label for its hole."""
        label = f"{FILES}{len(self.selections)}"
        self.selections[label] = selection
        return label

    def selection(self, path: str) -> Selection | None:
        """What a word from `select` stands for."""
        last = path.rstrip("/").rpartition("/")[2]
        return self.selections.get(last.strip(MARK)) if last[:1] == MARK else None

    def as_found(self, path: str, cwd: str) -> str:
        """For a path that a search printed, the word from `select` that also says how it was found."""
        return self.found_by_name.get(normalise(absolute(path, cwd)), path) if self.found_by_name else path

    def select(self, folder: str, selection: Selection) -> str:
        """A word that stands for files under a folder, which may itself be one of some."""
        if outer := self.selection(folder):
            folder, selection = folder.rstrip("/").rpartition("/")[0], outer.searched(selection)
        return f"{folder.rstrip('/')}/{MARK}{self.remember(selection)}{MARK}"

    def take_jumps(self, start: int, *kinds: str) -> Outcome:
        """Remove the jumps from index `start` on, or only those of `kinds`. Returns where they lead."""
        outcome: Outcome = ([], [])
        recent, self.jumps[start:] = self.jumps[start:], []
        for kind, (succeeded, failed) in recent:
            if kinds and kind not in kinds:
                self.jumps.append((kind, (succeeded, failed)))
            else:
                outcome[0].extend(succeeded)
                outcome[1].extend(failed)
        return outcome


def _tidy(path: str) -> str:
    """For a path with holes, which cannot be resolved."""
    return path.replace("/./", "/").rstrip("/")


def assumed_temp(world: World) -> str:
    """The value of `$TMPDIR` where it is not set. The final `/.` lets a delete see that it is a guess."""
    return world.temp[0] + "/."


def absolute(path: str, cwd: str) -> str:
    """A path that starts with a hole of unknown text may be absolute, so it is left as it is."""
    return path if path.startswith(_MAY_BE_ABSOLUTE) else f"{cwd.rstrip('/')}/{path}"
