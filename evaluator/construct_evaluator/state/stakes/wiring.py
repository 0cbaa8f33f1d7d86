"""Whether a git command would take away the files through which hosts call Construct."""

from __future__ import annotations

import os

from construct_evaluator.model.losses import CHANGED
from construct_evaluator.model.world import below
from construct_evaluator.system.git import READ_ONLY, batch_contents, git
from construct_evaluator.system.layout import LAUNCHER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from construct_evaluator.state.stakes.discards import Discarding

_GENERATED = os.path.dirname(os.path.dirname(LAUNCHER))


def unwired_by(command: Discarding, names: Sequence[str]) -> list[str]:
    """The launcher, and those of the named files that call it now and would not afterwards."""
    world, discard, repository = command.files.world, command.discard, command.repository
    if not below(repository.top, world.root) or world.kind(f"{world.root}/{LAUNCHER}") is None:
        return []
    paths = [f"{world.root}/{name}" for name in names]
    paths = [f"{world.root}/{LAUNCHER}", *(path for path in paths if _GENERATED in (world.text(path) or ""))]
    gone: list[str] = []
    if "clean" in discard:
        cleaned = command.cleaned_paths()
        gone += [path for path in paths if any(below(top, path) for top in cleaned)]
    if "paths" in discard and discard.get("submodules") != "only":
        gone += _put_back(command, paths)
    return [world.relative(path) or path for path in dict.fromkeys(gone)]


def _put_back(command: Discarding, paths: list[str]) -> list[str]:
    discard, repository = command.discard, command.repository
    source = discard.get("source", "")
    if not isinstance(source, str):
        return []
    names = [path[len(repository.top) + 1 :] for path in paths]
    # As git does, take a branch that only a remote has.
    revisions = [source, f"origin/{source}"] if source not in ("", "HEAD") else [source]
    requests = [
        request for one in revisions for request in (one or "HEAD", *(f"{one}:{name}" for name in names))
    ]
    requests += [f":{name}" for name in names]
    stdin = os.fsencode("".join(request + "\n" for request in requests))
    answers = dict(
        zip(
            requests,
            batch_contents(git(repository.top, "cat-file", "--batch", stdin=stdin, options=READ_ONLY)),
        )
    )
    revision = next((one for one in revisions if answers[one or "HEAD"] is not None), None)
    if revision is None:
        return []
    gone, takes = [], discard.get("stashes", ())
    for path, name in zip(paths, names):
        after = None if discard.get("empties") else answers[f"{revision}:{name}"]
        if after is not None and (path == paths[0] or _GENERATED.encode() in after):
            continue
        if answers[f":{name}"] is None and after is None:
            # Git leaves alone a file that it does not track, unless it is told to stash it.
            if set(takes) - {CHANGED} and any(one.kind in takes for one in repository.at(path).values()):
                gone.append(path)
        elif takes or not discard.get("gentle") or not repository.at(path):  # A switch carries changes over.
            gone.append(path)
    return list(filter(command.choice(), gone)) if gone else []
