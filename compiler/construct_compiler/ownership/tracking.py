"""What git knows of a project's files. Outside a repository it knows nothing."""

import os
from collections.abc import Collection, Iterable

from construct_compiler.formats.blocks import HASH, Markers, with_block, without_block
from construct_compiler.formats.text import decode, encode
from construct_compiler.ownership.disk import read_file, write_atomically
from construct_evaluator.checkouts import find_checkout
from construct_evaluator.processes import ProcessError, run

_MAX_PATHS_NAMED = 200


def tracked(root: str, paths: Collection[str]) -> set[str]:
    """The files in git's index that are among `paths` or under them."""
    if not paths:
        return set()
    named = paths if len(paths) <= _MAX_PATHS_NAMED else {path.partition("/")[0] for path in paths}
    found = _names(_git(root, "--literal-pathspecs", "ls-files", "-z", "--", *named))
    return {path for path in found if path in paths or os.path.dirname(path) in paths}


def recoverable(root: str) -> set[str]:
    """The files that git could give back as they are now."""
    return _names(_git(root, "ls-files", "-z")) - _names(_git(root, "ls-files", "-z", "--modified"))


def ignored(root: str, paths: Collection[str]) -> set[str]:
    if not paths:
        return set()
    return _names(_git(root, "check-ignore", "-z", "--stdin", stdin=b"\0".join(map(os.fsencode, paths))))


def versions_of(root: str, path: str, revisions: Iterable[str]) -> dict[str, bytes]:
    """A file's content at each of the revisions that has it."""
    revisions = list(revisions)
    output = _git(
        root, "cat-file", "--batch", stdin="".join(f"{one}:./{path}\n" for one in revisions).encode()
    )
    versions = {}
    for revision in revisions:
        header, _, output = output.partition(b"\n")
        size = header.rpartition(b" ")[2]
        if size.isdigit():
            versions[revision], output = output[: int(size)], output[int(size) + 1 :]
    return versions


def heads_being_merged(root: str) -> list[str]:
    checkout = find_checkout(root)
    heads = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")
    return [head for head in heads if checkout and os.path.exists(f"{checkout.git_dir}/{head}")]


def exclude(root: str, paths: Collection[str]) -> None:
    """Keep exactly these local files out of git, without a word in any committed file."""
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
        write_atomically(file, encode(new))


def _literal(path: str) -> str:
    return "".join("\\" + char if char in "*?[\\ " else char for char in path)


def _names(output: bytes) -> set[str]:
    return set(os.fsdecode(output).split("\0")) - {""}


def _git(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    if find_checkout(root) is None:
        return b""
    try:
        return run(["git", *arguments], root, stdin=stdin).output
    except ProcessError:
        return b""
