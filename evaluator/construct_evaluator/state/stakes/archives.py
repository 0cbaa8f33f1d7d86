"""What unpacking an archive would overwrite."""

from __future__ import annotations

import os
import tarfile
import time
import zipfile

from construct_evaluator.model.globs import name_matches
from construct_evaluator.model.losses import Losses
from construct_evaluator.model.world import normalise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from construct_evaluator.model.stake_facts import Unpacking
    from construct_evaluator.state.stakes.files import Files

_SECONDS = 3.0


def lost_by_unpacking(unpacking: Unpacking, files: Files) -> Losses:
    """An archive that cannot be listed is an edit of unknown files, and no known loss."""
    losses, targets = Losses(), []
    deadline = time.monotonic() + _SECONDS
    asked = [glob for name in unpacking["members"] for glob in (name, name.rstrip("/") + "/*")]
    try:
        for name in _names(unpacking["archive"]):
            if time.monotonic() > deadline:
                losses.unknown.append("what the archive holds, since it is too large to list")
                break
            path = normalise("/".join([unpacking["folder"], *name.split("/")[unpacking["strip"] :]]))
            if os.path.isfile(path) and (not asked or any(name_matches(glob, name) for glob in asked)):
                targets.append(path)
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile):
        pass
    for path in targets:
        losses.add(files.under(path, soon=targets))
    return losses


def _names(archive: str) -> Iterator[str]:
    if not os.path.isfile(archive):
        return
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as opened:
            yield from (member.name for member in opened)
    else:
        with zipfile.ZipFile(archive) as zipped:
            yield from zipped.namelist()
