"""Gives files that root makes in a person's project, under sudo or in a container, to that person.

Otherwise their next sync could not replace them, and their hooks could keep no log.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.files import is_real_folder

_IN_GIT_FOLDER = ("construct", "construct-kept", "hooks", "config", "info")


def give_like(made: str, path: str) -> None:
    """Give the new file `made` the owner of `path`, which it replaces, or else of that path's folder."""
    if os.geteuid() != 0:
        return
    # Some file systems have no owners.
    with suppress(OSError):
        is_replacing = made != path and os.access(path, os.F_OK)
        model = os.stat(path if is_replacing else os.path.dirname(path))
        if model.st_uid != 0:
            os.chown(made, model.st_uid, model.st_gid, follow_symlinks=False)


def make_folders(folder: str) -> None:
    if not folder or os.path.isdir(folder):
        return
    make_folders(os.path.dirname(folder))
    os.makedirs(folder, exist_ok=True)
    give_like(folder, folder)


@contextmanager
def handing_over(root: str) -> Iterator[None]:
    """Afterwards, hands over the state and git hooks that were made meanwhile. Root keeps its older files."""
    if os.geteuid() != 0 or os.stat(root).st_uid == 0:
        yield
        return
    before = set(_owned_by_root(root))
    try:
        yield
    finally:
        for path in _owned_by_root(root):
            if path not in before:
                give_like(path, path)


def _owned_by_root(root: str) -> Iterator[str]:
    """Each folder comes before what is in it. No link is followed, and hard links are skipped."""
    pending = [f"{root}/.construct"]
    if checkout := find_checkout(root):
        folders = {checkout.common_dir, checkout.git_dir}
        pending += [f"{folder}/{name}" for folder in folders for name in _IN_GIT_FOLDER]
    for path in pending:
        with suppress(OSError):
            status = os.lstat(path)
            is_folder = is_real_folder(path)
            if status.st_uid == 0 and (is_folder or status.st_nlink == 1):
                yield path
            if is_folder:
                pending += [f"{path}/{name}" for name in os.listdir(path)]
