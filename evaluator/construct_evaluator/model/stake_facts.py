"""The facts that say what a command would destroy. Rules cannot see them, only what follows from them.

Import this only under `TYPE_CHECKING`: it needs `typing`, which the hook must not load.
"""

from typing import Any, Literal, TypedDict, Union

from construct_evaluator.model.truth import Unknown

Text = Union[str, Unknown]


class Discard(TypedDict, total=False):
    """What one git command throws away."""

    # Where git runs, or why that cannot be told.
    folder: str
    unknown: str
    # Pathspecs of the files that are put back, and the facts of the writes for a computed list of them.
    paths: list[str]
    picks: list[Any]
    # The revision that they come from. Empty for the index.
    source: Text
    keeps_index: bool
    # A file in conflict gets one of its sides. That loses nothing, since git has both.
    takes_side: bool
    # Every tracked file is taken away, as for a new branch with no history.
    empties: bool
    # No change is lost: git refuses to overwrite one, or puts it in a stash.
    gentle: bool
    # The index is reset, and the files are left.
    unstages: bool
    # The arguments of `git clean` that choose its files.
    clean: list[str]
    # Each ref, with the revision that it is moved to. Empty if it is deleted.
    moves: list[tuple[str, Text]]
    # The kinds of file that go into a new stash, and the number of the stash that is applied or dropped.
    stashes: list[str]
    applies: int
    pops: bool
    drops: Union[int, Literal["all"]]
    # A work tree that is removed, and whether that is so even if it has changes.
    work_tree: str
    forced: bool
    # The command acts in submodules too, or only in them, and whether it removes their files.
    submodules: Literal["too", "only"]
    removes: bool


class Unpacking(TypedDict):
    archive: str
    folder: str
    # How many leading folders are cut from each name, and the names that are asked for.
    strip: int
    members: list[str]


StakeFacts = TypedDict(
    "StakeFacts",
    {
        "discard": Discard,
        "unpacks": Unpacking,
        # Of a write: the absolute path that it copies or moves, or for a delete, that it mirrors.
        "copy-of": str,
        # Of a delete by git: it takes only tracked files, or only those with no changes.
        "takes-only": Literal["tracked", "committed"],
    },
    total=False,
)
