"""Where a bundle lies, and what its readers and writers agree on."""

from __future__ import annotations

FORMAT = 3
BUNDLE_PATH = ".construct/generated/bundle.json"
# In the work tree's own state folder.
USER_BUNDLE = "user-bundle.json"
# The other kinds of record are the runtime's. A stored bundle lacks them, and its hash does not cover them.
ENFORCED_RECORDS = ("fact",)
# A call needs few of these tables' entries, so each entry is a part of its own.
KEYED_TABLES = ("commands", "hosts")
# In the index of gates, where a mark's text must lie in a word or a name.
STARTS, ENDS, HOLDS = range(3)
# Each file of a sweep has its own value of these facts.
OF_EACH_FILE = ("path", "absolute", "name")


class BundleError(Exception):
    """The bundle is missing, damaged or of another format."""


def node_name(kind: str, way: list[str] | tuple[str, ...]) -> str:
    """The name of a node in the index of gates, from the words or folders that lead to it."""
    return "\0".join((kind, *way)).casefold()
