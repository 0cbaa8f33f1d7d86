"""Records how files were before a script wrote them where it may not, so that `undo` can take that back."""

from __future__ import annotations

from construct_evaluator.state.checkpoints.checkpoint import ABSENT, PROMPT, STRAY, Checkpoint, Entry
from construct_evaluator.state.checkpoints.keeping.git_state import keep_tree
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.state.checkpoints.upkeep import tidy_if_due
from construct_evaluator.state.work_tree.snapshots import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.state.session.history import History
    from construct_evaluator.state.work_tree.snapshots import Snapshot


def keep_strays(history: History, root: str, before: Snapshot, paths: list[str]) -> None:
    """Uncommitted text is the last prompt's. Raises GitError."""
    store = Store(history.world.project, history.bundle)
    checkpoint = Checkpoint(STRAY, root, f"a script of {history.event.agent}")
    keep_tree(checkpoint, root)
    tree = history.tree() if root == history.world.root else WorkTree(root)
    created = set(tree.absent_from(before, paths))
    prompt = store.load(store.newest(PROMPT, root))
    for path in paths:
        file = f"{root}/{path}"
        if path in created:
            checkpoint.files[file] = Entry(ABSENT)
        elif path not in before["files"]:
            checkpoint.reach.append(file)
        elif prompt and file in prompt.files:
            checkpoint.files[file] = prompt.files[file]
        else:
            checkpoint.missed[file] = "it was written after the last prompt"
    try:
        with store.lock():
            store.save(checkpoint)
    except OSError:
        return  # The fence's own findings must still be given.
    tidy_if_due(store)
