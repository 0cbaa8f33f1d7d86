"""When the person hands the work tree over, at a start or a prompt: note what is theirs, and keep it."""

from __future__ import annotations

from construct_evaluator.model.events import PROMPT
from construct_evaluator.state.checkpoints.keeping.uncommitted import keep_at_prompt, whole_tree
from construct_evaluator.state.stakes.owners import Owners
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.session.history import History


def look_at_work(history: History) -> None:
    """One `git status` serves both. Raises OSError."""
    world = history.world
    try:
        tree = whole_tree(world.root)
    except GitError:
        return  # Git is too slow or broken here. The last checkpoint stands, and calls still get theirs.
    if tree:
        Owners(history.folder, world.project).note_prompt(world.root, [*tree.dirty(), *tree.ignored])
    if history.event.moment == PROMPT:
        keep_at_prompt(history, tree)
