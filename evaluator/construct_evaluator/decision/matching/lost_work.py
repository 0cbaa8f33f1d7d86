"""Words a loss for the person who is asked: what it is, how much, and how much of it is theirs."""

from __future__ import annotations

from construct_evaluator.model.losses import CHANGED, IGNORED, STASH, UNTRACKED, UNVERSIONED
from construct_evaluator.system.plurals import counted, first_few

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.losses import Losses
    from construct_evaluator.model.world import World

_KINDS = {
    CHANGED: "{} with uncommitted changes",
    UNTRACKED: "{} that git does not track",
    IGNORED: "{} that git ignores and no tool rebuilds",
    UNVERSIONED: "{} with no copy in git",
}
_MOST_NAMED = 4


def described(losses: Losses, world: World) -> list[str]:
    """Empty if nothing of the person's is lost."""
    lines, files = [], {**dict.fromkeys(losses.staged, CHANGED), **losses.files}
    for kind, phrase in _KINDS.items():
        lost = sorted(path for path in files if files[path] == kind and path not in losses.copied)
        if persons := [path for path in lost if path not in losses.agents]:
            share = "" if len(persons) == len(lost) else f"{len(persons):,} of them "
            names = first_few([world.relative(path) or path for path in persons], _MOST_NAMED)
            what = phrase.format(counted(len(lost), "file"))
            lines.append(f"{what}, {share}yours and not this session's: {names}")
    for ref in losses.refs:
        if ref.commit in losses.copied or ref.commit in losses.agents:
            continue
        if ref.kind == STASH:
            lines.append(f"your stash {ref.name}: {ref.message}")
        else:
            commits = counted(len(ref.commits), "commit")
            lines.append(f"{commits} of yours that only {ref.name.removeprefix('refs/heads/')} holds")
    return [*lines, *(f"and more: {cause}" for cause in losses.unknown)] if lines else []
