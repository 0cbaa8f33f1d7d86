"""The files compared around an edit of unknown files: all that git sees, and any others that gates name."""

from __future__ import annotations

import os

from construct_evaluator.decision.matching.files import touched
from construct_evaluator.decision.matching.folders import files_inside
from construct_evaluator.model.globs import expand_braces, is_literal
from construct_evaluator.model.paths import file_effect
from construct_evaluator.model.world import below
from construct_evaluator.state.folder.location import state_path
from construct_evaluator.state.session.history import History
from construct_evaluator.state.work_tree.snapshots import WorkTree
from construct_evaluator.system.files import is_real_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from construct_evaluator.model.world import World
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
    outside = _named_outside(history, root, globs)
    return WorkTree(root, known, lambda ignored: _named_among(history, root, globs, ignored) + outside)


def _named_among(history: History, root: str, globs: list[str], ignored: list[str]) -> list[str]:
    """`ignored` are files, and folders that are ignored whole."""
    state = state_path(root)
    files = (file for path in ignored for file in _named_at(f"{root}/{path}", globs, history.world))
    # Git and the hooks change their own folders all the time.
    paths = (below(root, file) for file in files if not below(state, file))
    return [path for path in paths if path and ".git" not in path.split("/")]


def _named_at(place: str, globs: list[str], world: World) -> Iterator[str]:
    effect = file_effect(
        "write", place, world, extent="some" if is_real_folder(place) else "file", action="change"
    )
    for part, is_touched in touched(globs, effect, world):
        if part.facts["extent"] == "file":
            yield part.known_path
        elif part is effect and is_touched is True:
            members = files_inside(effect, world, ["**"])
            yield from (f"{place}/{member}" for member in members if isinstance(member, str))


def _named_outside(history: History, root: str, globs: list[str]) -> list[str]:
    """Single files only, such as a host's settings in the home folder."""
    rooted = [one for glob in globs if glob.startswith(("/", "~/")) for one in expand_braces(glob)]
    files = [history.world.real(os.path.expanduser(path)) for path in rooted if is_literal(path)]
    return [os.path.relpath(file, root) for file in files if os.path.isfile(file) and not below(root, file)]
