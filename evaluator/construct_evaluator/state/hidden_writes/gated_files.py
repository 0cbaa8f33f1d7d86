"""The files compared around an edit of unknown files: all that git sees, and any others that gates name."""

from __future__ import annotations

import os

from construct_evaluator.decision.matching.files import touched
from construct_evaluator.model.globs import expand_braces, is_literal
from construct_evaluator.model.paths import file_effect
from construct_evaluator.model.world import below
from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.session.history import History
from construct_evaluator.state.work_tree.snapshots import WorkTree
from construct_evaluator.system.git import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.work_tree.snapshots import Snapshot


def tree_with_gated_files(history: History, root: str, known: Snapshot | None = None) -> WorkTree:
    """Raises GitError."""
    globs = [
        glob
        for gate in history.bundle.section("gates")
        for line in gate["on"]
        if line["effect"] == "write"
        for glob in line["patterns"] or ()
    ]
    unseen = _ignored(root, _named_inside(history, root, globs)) + _named_outside(history, root, globs)
    return WorkTree(root, known, also=unseen)


def _named_inside(history: History, root: str, globs: list[str]) -> list[str]:
    some_files = file_effect("write", root, history.world, extent="some", action="change")
    parts = (part for part, _ in touched(globs, some_files, history.world))
    files = (part.known_path for part in parts if part.facts["extent"] == "file")
    # Git and the hooks change their own folders all the time.
    state = state_path(root)
    paths = (below(root, file) for file in files if not below(state, file))
    return [path for path in paths if path and ".git" not in path.split("/")]


def _ignored(root: str, paths: list[str]) -> list[str]:
    listing = os.fsencode("".join(f"./{path}\0" for path in paths))
    # It exits 1 if none is ignored, and 128 at a path in a submodule.
    printed = git(root, "check-ignore", "-z", "--stdin", stdin=listing, accept=(0, 1, 128))
    return [path[2:] for path in os.fsdecode(printed).split("\0") if path]


def _named_outside(history: History, root: str, globs: list[str]) -> list[str]:
    """Single files only, such as a host's settings in the home folder."""
    rooted = [one for glob in globs if glob.startswith(("/", "~/")) for one in expand_braces(glob)]
    files = [history.world.real(os.path.expanduser(path)) for path in rooted if is_literal(path)]
    return [os.path.relpath(file, root) for file in files if os.path.isfile(file) and not below(root, file)]
