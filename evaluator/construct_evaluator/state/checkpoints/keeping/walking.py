"""Lists what a folder holds, without following links."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Walk:
    """The shallowest entries come first. A folder that `skips` names is left out, with all in it.

    is_cut  Whether there was more than `limit`.
    """

    def __init__(self, top: str, limit: int, skips: Callable[[str], bool] = lambda _: False) -> None:
        self.files: list[str] = []
        self.folders = [top]
        self.is_cut = False
        for folder in self.folders:
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        if len(self.files) + len(self.folders) > limit:
                            self.is_cut = True
                            return
                        if not entry.is_dir(follow_symlinks=False):
                            self.files.append(entry.path)
                        elif not skips(entry.path):
                            self.folders.append(entry.path)
            except OSError:
                continue  # What cannot be listed cannot be deleted either.
