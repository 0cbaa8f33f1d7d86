"""Two agents or skills have one name, so the host loads only one of them."""

from collections.abc import Hashable, Iterator

from construct_compiler.lint.corpus import Corpus, shown
from construct_compiler.lint.model import Entry, Finding

SEVERITY = "error"
KINDS = ("specialist", "skill")


def _identity(entry: Entry) -> Hashable:
    role = entry.role
    return role.kind, role.home or role.project, role.host, entry.name.lower()


def relate(entry: Entry, _: None, corpus: Corpus) -> Iterator[Finding]:
    first, *later = corpus.alike(entry, _identity)
    if later:
        others = later[:3] if entry is first else [first]
        places = " and ".join(shown(other.path) for other in others)
        message = f"the {entry.role.noun} `{entry.name}` is defined in both {shown(entry.path)} and {places}"
        yield Finding(message, entry.name_at, "rename one of them")
