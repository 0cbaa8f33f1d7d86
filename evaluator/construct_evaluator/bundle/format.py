"""What the reader and the packer of a bundle agree on."""

from __future__ import annotations

FORMAT = 1
# A call needs few of these tables' entries, so each entry is a part of its own.
KEYED_TABLES = ("commands", "hosts")


class BundleError(Exception):
    """The bundle is missing, damaged or of another format."""
