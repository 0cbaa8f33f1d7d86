"""Copies of one file for different hosts no longer say the same."""

import re
import zlib
from collections.abc import Hashable, Iterator

from construct_compiler.lint.corpus import Corpus, shown
from construct_compiler.lint.model import ITEMS, Entry, File, Finding

SEVERITY = "warning"
KINDS = (*ITEMS, "instructions")
SHARED = True

_POWERS = {"edit": {"Edit", "Write"}, "run": {"Bash"}}
_SAME_ON_ANY_HOST = re.compile(r"<!--[^<]*?-->|\$ARGUMENTS|\{\{args\}\}|\$\{input:[^{}]*\}|\$\d")


Content = tuple[list[int], list[str] | None]


def collect(file: File) -> Content | None:
    """Checksums of its words or, for instructions, of each line; and an agent's powers, if it lists them."""
    if not file.role.home or file.role.is_source:
        return None
    parts = [_SAME_ON_ANY_HOST.sub("", file.prompt)]
    if file.kind == "instructions":
        parts = [line for line in parts[0].split("\n") if line.strip()[:1] not in "#@"]
    granted = file.limits.granted if file.kind == "specialist" else None
    powers = (
        None if granted is None else [name for name, tools in _POWERS.items() if tools.intersection(granted)]
    )
    return [zlib.crc32(part.encode().translate(None, b" \t\n")) for part in parts], powers


def _identity(entry: Entry) -> Hashable:
    name = "" if entry.role.kind == "instructions" else entry.name.lower()
    return (
        "drifted-copy" in entry.notes and not entry.generated and (entry.role.project, entry.role.kind, name)
    )


def relate(entry: Entry, content: Content, corpus: Corpus) -> Iterator[Finding]:
    if entry.generated == "edited":
        advice = "change its source, and run `construct sync`"
        yield Finding("this generated file was edited by hand", help=advice)
    own, powers = content
    for other in () if entry.generated else corpus.alike(entry, _identity):
        theirs, their_powers = other.notes["drifted-copy"]
        tools_differ = None not in (powers, their_powers) and powers != their_powers
        if _are_copies(entry, other, set(own), set(theirs)) and (own != theirs or tools_differ):
            what = "the text" if own != theirs else "what it may edit or run"
            advice = "make them the same, or keep one source with `construct import`"
            yield Finding(f"{what} differs from its copy in {shown(other.path)}", entry.name_at, advice)
            return


def _are_copies(entry: Entry, other: Entry, own: set[int], theirs: set[int]) -> bool:
    if entry.role.kind != "instructions":
        return entry.role.host != other.role.host
    # One that only adds to the other holds notes for its own host.
    return len(own & theirs) >= 0.6 * max(len(own), len(theirs)) and bool(own - theirs and theirs - own)
