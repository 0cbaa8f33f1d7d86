"""A link or an import points at a file or a heading that does not exist."""

import os
import re
from collections.abc import Iterator

from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.model import PROSE, Entry, File, Finding, Range
from construct_compiler.lint.references import imports_in
from construct_compiler.lint.spelling import nearest
from construct_evaluator.content.markdown import is_remote
from construct_evaluator.content.sources import Target, fault_within

SEVERITY = "warning"
KINDS = PROSE

_LOOKS_REAL = re.compile(r"\.[A-Za-z]\w{0,5}$|^\.\.?/|/$")
_STAND_IN = re.compile(
    r"[{}<>$*|\[\]\\,\"']|\.\.\.|^[/~]|(?:^|/)(?:path/to/|(?:link|url)\b|your[-_]|xxx)|NNN|YYYY"
    r"|^[\w-]+\.(?:com|org|io|dev|net)\b"
)
# A skill points at its own files without links, as in "see `references/api.md`".
_BUNDLED = r"[\w./-]+\.\w+(?=`)"
_IMAGE = r'[^<>]*?src="([^"<>]+)"'
_POINTS = re.compile(r"(?i)\b(?:see|read|run|load|(?:lives?|are|is) in)\**:?\** `(?:\./)?\Z")


def collect(file: File) -> list[tuple[str, Range]]:
    # A template's links are for the place where its copy will stand.
    if file.is_toml or (
        file.kind == "resource"
        and re.search(r"(?i)template|/assets/|/examples?/", file.path[len(file.role.project) :])
    ):
        return []
    page = file.page
    links = [(target.removeprefix("mdc:"), (start, end)) for target, start, end in page.links(_is_local)]
    links += [
        (one[1], one.span(1))
        for one in file.search("<img ", _IMAGE)
        if page.is_prose(one.start()) and _is_local(one[1])
    ]
    if file.kind == "skill":
        links += _bundled(file)
    if file.kind == "instructions":
        links += imports_in(page)
    return [(target, at) for target, at in links if _is_worth_checking(target, file)]


def _is_local(target: str) -> bool:
    """Cursor writes `mdc:` before a path from the project's root."""
    return not is_remote(target.removeprefix("mdc:"))


def _bundled(file: File) -> Iterator[tuple[str, Range]]:
    # In a shared skill, `scripts/` and `assets/` may be those of the project that installs it.
    for folder in ("references/", "scripts/", "assets/") if file.role.home else ("references/",):
        for match in file.search(folder, _BUNDLED):
            start = match.start() - len(folder)
            if _POINTS.search(file.text, max(start - 20, 0), start) and not file.page.in_fence(start):
                yield folder + match[0], (start, match.end())


def _is_worth_checking(text: str, file: File) -> bool:
    target = Target(text)
    if not target.path:
        return not _STAND_IN.search(text) and fault_within(file.page, target) is not None
    return bool(_LOOKS_REAL.search(target.path)) and not _STAND_IN.search(target.path)


def relate(entry: Entry, links: list[tuple[str, Range]], corpus: Corpus) -> Iterator[Finding]:
    sources, folder = corpus.sources, os.path.dirname(entry.path)
    # A model tries the project's root, and in a skill the skill's own folder.
    folders = [
        folder,
        entry.role.project,
        *([os.path.dirname(folder)] if entry.role.kind == "resource" else ()),
    ]
    reported = set()
    for text, at in links:
        target = Target(text)
        if text in reported:
            continue
        reported.add(text)
        if not target.path:
            yield Finding(f"this file has no heading `{target.fragment}`", at, "correct the link")
        elif (found := sources.locate(target.path, folders)) is None:
            yield Finding(f"`{target.path}` does not exist", at, _near_match(target.path, folder, corpus))
        elif (
            target.fragment and found.endswith(".md") and (fault := fault_within(sources.page(found), target))
        ):
            yield Finding(fault, at, "correct the link")


def _near_match(path: str, folder: str, corpus: Corpus) -> str:
    """Corrects the first step of the path that is not there."""
    steps = path.split("/")
    for index, step in enumerate(steps):
        present = corpus.sources.names_in(os.path.normpath(os.path.join(folder, *steps[:index])))
        if step not in present and step not in ("", ".", ".."):
            meant = "/".join([*steps[:index], nearest(step, present) or step, *steps[index + 1 :]])
            if meant != path and corpus.sources.locate(meant, [folder]):
                return f"did you mean `{meant}`?"
            break
    return "add the file, or remove the link"
