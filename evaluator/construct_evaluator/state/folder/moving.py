"""Moves state from the work tree to git's folder, and joins it with what is there.

Each step is one rename, under a lock that every user of the state waits for. So after a kill, each file is
in one place or the other, and the next call finishes the move.
"""

from __future__ import annotations

import errno
import os

from construct_evaluator.system.files import Lock, is_real_folder, names_in, read_bytes, remove
from construct_evaluator.system.layout import IN_WORK_TREE

# The first release's evaluator. It reads state only in the work tree, so nothing moves while it is installed.
_FIRST_EVALUATOR = ".construct/generated/construct_evaluator/boot.pysrc"
_OF_ONE_WORK_TREE = ("adopted", "sync", "user-bundle.json")
# Caches, which are dropped and not moved.
_REBUILT = ("bundle.cache", "cache", "code.", "python", ".prettierrc")
# Git and virtual environments hold absolute paths to runs' work trees. The runtime removes them.
_STAYS = ("worktrees", ".gitignore")
# A hash chain or a database cannot be joined file by file. A second one is put beside it, as NAME.from-ID.
_MOVED_WHOLE = ("audit", "runs")
# Lists what a move had to leave behind, so that later calls do not try again.
_LEFT = "left-in-work-tree"
_COPIED = ".copied"


def has_first_evaluator(root: str) -> bool:
    return os.path.exists(f"{root}/{_FIRST_EVALUATOR}")


def move_state(root: str, shared: str, own: str) -> bool:
    """False if the state is still in the work tree, and must be used there."""
    source = f"{root}/{IN_WORK_TREE}"
    if _listing(source) == read_bytes(f"{own}/{_LEFT}") != b"":
        return True
    committed = _committed(root)
    if not committed and has_first_evaluator(root):
        return False
    try:
        with Lock(f"{shared}/move.lock"):
            _move_all(source, shared, own, committed)
    except OSError:
        return False
    from construct_evaluator.state.chain.head import Chain
    from construct_evaluator.state.chain.upkeep import upgrade_chains

    try:
        upgrade_chains(Chain(f"{shared}/audit"))
    except OSError:
        pass  # The next record does it.
    return True


def join_state(source: str, target: str) -> None:
    """Adds one folder of state under git's folder to another. Raises OSError."""
    with Lock(f"{target}/move.lock"):
        _move_all(source, target, target, set())


def start_in_work_tree(root: str, own: str) -> None:
    """Make a state folder in the work tree, with a copy of the user's own rules and of sync's notes."""
    import shutil

    folder = f"{root}/{IN_WORK_TREE}"
    try:
        os.mkdir(folder, 0o700)
        for name in set(names_in(own)).intersection(_OF_ONE_WORK_TREE):
            copy = shutil.copytree if os.path.isdir(f"{own}/{name}") else shutil.copy2
            copy(f"{own}/{name}", f"{folder}/{name}")
    except OSError:
        pass  # The caller's next write fails too, and reports it.


def _committed(root: str) -> set[str]:
    """State that came with a commit could be forged, so it is neither moved nor used."""
    from construct_evaluator.system.git import GitError, fields

    try:
        return {path.partition("/")[0] for path in fields(f"{root}/{IN_WORK_TREE}", "ls-files", ".")}
    except GitError:
        return set()


def _move_all(source: str, shared: str, own: str, committed: set[str]) -> None:
    import shutil

    spare = f"{shared}/backups/moved-{os.urandom(4).hex()}"
    for name in sorted(set(names_in(source)) - committed - set(_STAYS)):
        path = f"{source}/{name}"
        if name.startswith(_REBUILT) or name.endswith(_COPIED):
            shutil.rmtree(path, ignore_errors=True)
            remove(path)
        elif (kind := name.partition(".from-")[0]) in _MOVED_WHOLE:
            _move_whole(path, f"{shared}/{kind}")
        else:
            _join(path, f"{own if name in _OF_ONE_WORK_TREE else shared}/{name}", f"{spare}/{name}")
    if not committed and set(names_in(source)) <= {".gitignore"}:
        shutil.rmtree(source, ignore_errors=True)
    if os.path.exists(source):
        with open(f"{own}/{_LEFT}", "wb") as left:
            left.write(_listing(source))


def _listing(folder: str) -> bytes:
    return os.fsencode("/".join([".", *sorted(names_in(folder))]))


def _move_whole(source: str, target: str) -> None:
    import shutil

    folder, name = os.path.split(target)
    rivals = [f"{folder}/{other}" for other in names_in(folder) if other.partition(".from-")[0] == name]
    if any(_same(source, rival) for rival in rivals):  # A copy was killed before it removed its source.
        shutil.rmtree(source)
    else:
        _rename(source, f"{target}.from-{os.urandom(4).hex()}" if os.path.exists(target) else target)


def _join(source: str, target: str, spare: str) -> None:
    """Of two different files of one name the newer wins, and the older goes to `spare`."""
    if not os.path.lexists(target):
        _rename(source, target)
    elif is_real_folder(source) and is_real_folder(target):
        for name in os.listdir(source):
            _join(f"{source}/{name}", f"{target}/{name}", f"{spare}/{name}")
        os.rmdir(source)
    elif _same(source, target):
        os.unlink(source)
    elif os.lstat(source).st_mtime > os.lstat(target).st_mtime:
        _rename(target, spare)
        _rename(source, target)
    else:
        _rename(source, spare)


def _same(one: str, other: str) -> bool:
    if is_real_folder(one) and is_real_folder(other):
        names = sorted(os.listdir(one))
        return names == sorted(os.listdir(other)) and all(_same(f"{one}/{n}", f"{other}/{n}") for n in names)
    return os.path.isfile(one) and os.path.isfile(other) and read_bytes(one) == read_bytes(other)


def _rename(source: str, target: str) -> None:
    import shutil

    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        return os.rename(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    # Git's folder is on another file system. The source goes only once a whole copy has its name.
    partial = f"{target}.partial"
    if is_real_folder(source):
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(source, partial, symlinks=True)
    else:
        remove(partial)
        shutil.copy2(source, partial, follow_symlinks=False)
    os.sync()
    os.rename(partial, target)
    os.rename(source, source + _COPIED)
    shutil.rmtree(source + _COPIED, ignore_errors=True)
    remove(source + _COPIED)
    return None
