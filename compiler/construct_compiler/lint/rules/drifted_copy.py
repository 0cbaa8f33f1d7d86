"""Copies of one file for different hosts no longer say the same."""

import re
import zlib
from collections.abc import Hashable, Iterator

from construct_compiler.lint.corpus import Corpus, shown
from construct_compiler.lint.model import ITEMS, Entry, File, Finding

SEVERITY = "warning"
KINDS = (*ITEMS, "instructions")
SHARED = True

_SAME_ON_ANY_HOST = re.compile(r"(?s)<!--.*?-->|\$ARGUMENTS|\{\{args\}\}|\$\{input:[^}]*\}|\$\d")


def collect(file: File) -> list[int]:
    """A checksum of its words or, for instructions, of each line."""
    if not file.role.home or file.role.is_source:
        return []
    text = _SAME_ON_ANY_HOST.sub("", file.prompt) if re.search(r"[<${]", file.prompt) else file.prompt
    parts = (
        [line for line in text.split("\n") if line.strip()[:1] not in "#@"]
        if file.kind == "instructions"
        else [text]
    )
    return [zlib.crc32(part.encode().translate(None, b" \t\n")) for part in parts]


def _identity(entry: Entry) -> Hashable:
    name = "" if entry.role.kind == "instructions" else entry.name.lower()
    return (
        "drifted-copy" in entry.notes and not entry.generated and (entry.role.project, entry.role.kind, name)
    )


def relate(entry: Entry, own: list[int], corpus: Corpus) -> Iterator[Finding]:
    if entry.generated == "edited":
        yield Finding(
            "this generated file was edited by hand", help="change its source, and run `construct sync`"
        )
    for other in () if entry.generated else corpus.alike(entry, _identity):
        theirs = other.notes["drifted-copy"]
        if _are_copies(entry, other, set(own), set(theirs)) and own != theirs:
            advice = "make them the same, or keep one source with `construct import`"
            yield Finding(f"the text differs from its copy in {shown(other.path)}", entry.name_at, advice)
            return


def _are_copies(entry: Entry, other: Entry, own: set[int], theirs: set[int]) -> bool:
    if entry.role.kind != "instructions":
        return entry.role.host != other.role.host
    # One that only adds to the other holds notes for its own host.
    return len(own & theirs) >= 0.6 * max(len(own), len(theirs)) and bool(own - theirs and theirs - own)
