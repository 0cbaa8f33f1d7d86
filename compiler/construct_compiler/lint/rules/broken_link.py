"""A link or an import points at a file or a heading that does not exist."""

import os
import re
from collections.abc import Iterator

from construct_compiler.diagnostics import suggest
from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.model import PROSE, Entry, File, Finding, Range
from construct_compiler.lint.references import imports_in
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
_BUNDLED = re.compile(r"`((?:\./)?(?:references|scripts|assets)/[\w./-]+\.\w+)`")
_POINTS = re.compile(r"(?i)\b(?:see|read|run|load|(?:lives?|are|is) in)\**:?\** \Z")
_NO_MATCH = "add the file, or remove the link"


def collect(file: File) -> list[tuple[str, Range]]:
    # A template's links are for the place where its copy will stand.
    if file.is_toml or (
        file.kind == "resource"
        and re.search(r"(?i)template|/assets/|/examples?/", file.path[len(file.role.project) :])
    ):
        return []
    page = file.page
    links = [(target.removeprefix("mdc:"), (start, end)) for target, start, end in page.links()]
    if file.kind == "skill":
        links += _bundled(file)
    if file.kind == "instructions":
        links += imports_in(page)
    return [
        (target, at) for target, at in links if not is_remote(target) and _is_worth_checking(target, file)
    ]


def _bundled(file: File) -> Iterator[tuple[str, Range]]:
    for match in _BUNDLED.finditer(file.text):
        start = match.start()
        if _POINTS.search(file.text, max(start - 16, 0), start) and not file.page.in_fence(start):
            yield match[1], match.span(1)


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
        # A shared skill's `scripts/` may be those of whichever project it is installed in.
        is_users = (
            text.startswith("scripts/") and not entry.role.home and "scripts" not in sources.names_in(folder)
        )
        if text in reported or is_users:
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
    names = []
    for step in path.split("/"):
        present = corpus.sources.names_in(os.path.normpath(os.path.join(folder, *names)))
        if step not in present and step not in ("", ".", ".."):
            near = [os.path.join(*names, name) + path[len("/".join([*names, step])) :] for name in present]
            return (
                suggest(path, [one for one in near[:200] if os.path.exists(f"{folder}/{one}")]) or _NO_MATCH
            )
        names.append(step)
    return _NO_MATCH
