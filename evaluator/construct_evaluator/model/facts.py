"""The names and types of an effect's facts, so that mypy catches a misspelt one.

Import this only under `TYPE_CHECKING`: it needs `typing`, which the hook must not load.

The facts that rules may name come from `policy/facts/`. Those listed here only steer matching, and rules
cannot see them. A search is a list of strings, whose form `regex_search.py` gives.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Union

from construct_evaluator.model.declared_facts import DeclaredFacts
from construct_evaluator.model.stake_facts import StakeFacts
from construct_evaluator.model.truth import Unknown

Text = Union[str, Unknown]
Search = list[str]
Action = Literal["create", "change", "delete", "rename", "mode"]
# This path; a folder and all in it; or files under a folder that cannot be listed beforehand.
Extent = Literal["file", "tree", "some"]

_Run = TypedDict(
    "_Run",
    {
        # Every word, the program's base name first.
        "words": Sequence[Text],
        # Unclustered, in every known spelling (`-f`, `--force`). One with a value also as `--name=value`.
        "options": Sequence[Text],
        # Indexes of operands that may really be the value of an unlisted option.
        "maybe_values": Sequence[int],
        # Other ways to say the command, in the form that `effects.readings` gives.
        "synonyms": list[list[Any]],
        # Its short options for which the table knows no long spelling, though there may be one.
        "unspelt": list[str],
        # What the command line exports to the command.
        "environment": dict[str, Text],
        # Why the command could not be analysed, and whether that is its size.
        "unparsed": str,
        "over_limit": bool,
        # It only runs another command, which is an effect of its own.
        "wrapper": bool,
        # It only changes the shell's own state, as `cd` does.
        "inert": bool,
        # Exit status 0 of the whole call proves that this command succeeded.
        "decisive": bool,
        # It prints lines of its input unchanged, and keeps none.
        "passes-lines": bool,
        # Its inline code edits a file that cannot be named.
        "edits_unknown": bool,
        # The exit status, in a history that a test has made up.
        "status": int,
    },
    total=False,
)

_File = TypedDict(
    "_File",
    {
        "extent": Extent,
        # The path before symlinks were resolved, where that differs.
        "typed": str,
        # The rest say which of a folder's files are meant. First, globs that their names must match.
        "names": list[str],
        # Globs for the names of files that are left out.
        "other-names": list[str],
        # Globs for paths left out. They start at the folder with a slash, and `*` crosses folders.
        "skips": list[str],
        # Globs of the same form, of which a file's path must match one.
        "paths": list[str],
        # A folder with one of the `names` does not bring its files.
        "flat": bool,
        # Each is what a list puts in front of a path, a search, and whether it must match that line.
        "filters": list[list[Any]],
        # Searches that all find something in each file.
        "matching": list[Search],
        # The command changes or shows nothing in a file unless all searches of one list find something there.
        "seeks": list[list[Search]],
        # The arguments of a git command that lists each file, when run in the folder.
        "git-lists": list[str],
        # Files that git ignores are left out.
        "git-ignores": bool,
        # The effect is on a file beside each of them, whose name has this added.
        "suffix": str,
        # A file on disk that fits all of these is taken to be touched. Otherwise it only may be.
        "exact": bool,
        # The write happens only where nothing is there yet, as in `[ -f x ] || cp a x`.
        "if_missing": bool,
        # The folder is only where a path that is partly unknown starts.
        "unplaced": bool,
    },
    total=False,
)


class Facts(DeclaredFacts, StakeFacts, _Run, _File, total=False):
    # Of a stop: a subagent is finishing, and not the main agent.
    subagent: bool
    # Of a push: the local revision that is pushed.
    source: Text
