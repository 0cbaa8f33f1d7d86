"""Hands what a session's history says of a commit or a push on to the git hook, which has no session.

The hook finds the answers by the commit's subject or the branch pushed, and uses them once.
"""

from __future__ import annotations

import time

from construct_evaluator.state.folder.location import tree_path
from construct_evaluator.state.notes import load, try_save
from construct_evaluator.system.files import age, key_of, remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.effects import Effect

_SESSION_FUNCTIONS = ("passed", "ran", "failed", "asked", "read-earlier", "skill-loaded", "earlier")
_KEPT = 20
# The line may run a long test suite first. A call that the person refused leaves its answers unused.
_LONGEST_SECONDS = 3600


def hand_over(root: str, effect: Effect, used: dict[str, Any]) -> None:
    """`used` is what the conditions read of the effect, by label."""
    answers = {
        label: value
        for label, value in used.items()
        if label.partition("(")[0] in _SESSION_FUNCTIONS and isinstance(value, bool)
    }
    name = effect.facts["text" if effect.kind == "commit" else "branch"]
    # These two signs may stand for a part that is not known yet.
    if not isinstance(name, str) or any(sign in _subject(name) for sign in "$*"):
        # The next commit may be a person's, who must not be refused for what an agent left undone.
        name, answers = "", {label: value for label, value in answers.items() if value}
    if answers:
        try_save(_path(root, effect.kind, name), {"time": time.time(), "answers": answers}, keep=_KEPT)


def handed_over(root: str, kind: str, name: str) -> dict[str, Any]:
    """The answers for a commit with this message, or a push to this branch, as `World.given` takes them."""
    for note in (load(_path(root, kind, name)), load(_path(root, kind, ""))):
        if note and age(note["time"], time.time()) <= _LONGEST_SECONDS:
            return dict(note["answers"])
    return {}


def use_up(root: str, kind: str, name: str) -> None:
    for each in (name, ""):
        remove(_path(root, kind, each))


def _subject(message: str) -> str:
    return message.strip().partition("\n")[0].strip()


def _path(root: str, kind: str, name: str) -> str:
    return tree_path(root, "handover", key_of(kind, _subject(name)))
