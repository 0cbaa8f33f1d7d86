"""What git knows of a project's files. Outside a repository it knows nothing."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from construct_compiler.base.files.disk import read_file
from construct_compiler.base.files.writing import rewrite
from construct_compiler.base.formats.blocks import HASH, Markers, with_block, without_block
from construct_compiler.base.formats.text import decode, encode
from construct_evaluator.system.checkouts import find_checkout, is_top
from construct_evaluator.system.git import GitError, batch_contents, git

_MAX_PATHS_NAMED = 200
_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"
# Git exits with 1 for "none". With 128 it has given up, but what it printed before is still right.
_ANSWERED = (0, 1, 128)


def tracked(root: str, paths: Collection[str]) -> set[str]:
    """The files in git's index that are among `paths` or under them."""
    if not paths:
        return set()
    return {path for path in _indexed(root, paths) if _is_within(path, paths)}


def outside_sparse_checkout(root: str, paths: Collection[str]) -> set[str]:
    """The files among `paths` or under them that git has and has not put on disk."""
    checkout = find_checkout(root)
    if not (paths and checkout and os.path.exists(f"{checkout.git_dir}/info/sparse-checkout")):
        return set()
    skipped = (line[2:] for line in _indexed(root, paths, "-t") if line.startswith("S "))
    return {path for path in skipped if _is_within(path, paths) and not os.path.lexists(f"{root}/{path}")}


def flattens_links(root: str) -> bool:
    return _git(root, "config", "--type=bool", "core.symlinks") == b"false\n"


def flattened_links(root: str, paths: Collection[str]) -> set[str]:
    """The symlinks among `paths` or under them that git has checked out as plain files."""
    links = (path for path in _with_mode(root, paths, _LINK_MODE) if _is_within(path, paths))
    return {path for path in links if not os.path.islink(f"{root}/{path}")}


def submodules(root: str, folder: str) -> list[str]:
    checkout = find_checkout(root)
    if not (checkout and os.path.exists(f"{checkout.top}/.gitmodules")):
        return []
    return _with_mode(root, [folder], _SUBMODULE_MODE)


def files_named(root: str, names: Collection[str]) -> set[str]:
    """The files of these names in any folder, but for those that git ignores."""
    if not names:
        return set()
    patterns = (f":(glob)**/{name}" for name in names)
    return _names(_git(root, "ls-files", "-zco", "--exclude-standard", "--", *patterns))


def recoverable(root: str) -> set[str]:
    """The files that git could give back as they are now."""
    return _names(_git(root, "ls-files", "-z")) - _names(_git(root, "ls-files", "-z", "--modified"))


def ignored(root: str, paths: Collection[str]) -> set[str]:
    """Asks each path's own work tree, since git stops at a path that is behind a link or in a submodule."""

    @cache
    def locate(folder: str) -> tuple[str, str]:
        """The top of its work tree, or of the file system, and the way down from there."""
        parent, name = os.path.split(folder)
        if os.path.islink(folder) and (real := os.path.realpath(folder)) != folder:
            return locate(real)
        if not name or is_top(folder):
            return folder, "./"
        top, way = locate(parent)
        return top, f"{way}{name}/"

    asked: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for path in paths:
        folder, name = os.path.split(os.path.normpath(os.path.join(root, path)))
        top, way = locate(folder)
        asked[top].append((path, way + name))
    hidden = set()
    for top, pairs in asked.items():
        names = b"\0".join(os.fsencode(name) for _, name in pairs)
        found = _names(_git(top, "check-ignore", "-z", "--stdin", stdin=names))
        hidden |= {path for path, name in pairs if name in found}
    return hidden


def versions_of(root: str, path: str, revisions: Iterable[str]) -> dict[str, bytes]:
    """A file's content at each of the revisions that has it."""
    revisions = list(revisions)
    names = "".join(f"{one}:./{path}\n" for one in revisions)
    output = _git(root, "cat-file", "--batch", stdin=names.encode())
    pairs = zip(revisions, batch_contents(output), strict=False)
    return {revision: content for revision, content in pairs if content is not None}


def heads_being_merged(root: str) -> list[str]:
    checkout = find_checkout(root)
    heads = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")
    return [head for head in heads if checkout and os.path.exists(f"{checkout.git_dir}/{head}")]


def exclude(root: str, paths: Collection[str]) -> None:
    """List exactly these local files in `.git/info/exclude`, so that no committed file names them."""
    checkout = find_checkout(root)
    if checkout is None:
        return
    folder = root[len(checkout.top) :].rstrip("/")
    # Linked worktrees, and several projects in one repository, share the one file.
    owner = f" {checkout.git_dir[len(checkout.common_dir) :]}:{folder}".rstrip(": ")
    markers = Markers(HASH.begin + owner, HASH.end + owner, HASH.padding)
    file = os.path.realpath(f"{checkout.common_dir}/info/exclude")
    old = decode(content.data) if (content := read_file(file)) else ""
    patterns = "\n".join(_literal(f"{folder}/{path}") for path in sorted(paths))
    new = with_block(old, patterns, markers) if paths else without_block(old, markers)
    if new != old:
        rewrite(file, encode(new))


def _indexed(root: str, paths: Collection[str], *options: str) -> set[str]:
    """The index's entries for `paths`, and perhaps for their neighbours."""
    named = paths if len(paths) <= _MAX_PATHS_NAMED else {path.partition("/")[0] for path in paths}
    return _names(_git(root, "--literal-pathspecs", "ls-files", "-z", *options, "--", *named))


def _with_mode(root: str, paths: Collection[str], mode: str) -> list[str]:
    return sorted(
        line.partition("\t")[2] for line in _indexed(root, paths, "--stage") if line.startswith(mode)
    )


def _is_within(path: str, places: Collection[str]) -> bool:
    return path in places or ("/" in path and _is_within(path.rpartition("/")[0], places))


def _literal(path: str) -> str:
    return "".join("\\" + char if char in "*?[\\ " else char for char in path)


def _names(output: bytes) -> set[str]:
    return set(os.fsdecode(output).split("\0")) - {""}


def _git(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    if find_checkout(root) is None:
        return b""
    try:
        return git(root, *arguments, stdin=stdin, accept=_ANSWERED)
    except GitError:
        return b""
