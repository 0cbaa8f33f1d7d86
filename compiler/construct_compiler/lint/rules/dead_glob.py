"""A rule's globs match no file in the project, so the rule is never loaded.

A plain collection is written for other projects, so there only a malformed glob is reported.
"""

import os
import re
from collections.abc import Iterator

from construct_compiler.diagnostics import listed
from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.model import Entry, File, Finding, Range
from construct_evaluator.globs import expand_braces, is_literal, matches

SEVERITY = "warning"
KINDS = ("rule", "skill")


def check(file: File) -> Iterator[Finding]:
    for glob in file.document.globs(file.globs_key):
        if not _spellings(glob):
            message = f"`{glob}` is malformed, so it matches nothing"
            yield Finding(message, file.value_at(file.globs_key, glob), "balance its brackets, and use `/`")


def collect(file: File) -> list[tuple[str, Range]]:
    if not file.role.home or file.document.get("alwaysApply") is True:
        return []
    globs = [glob for glob in file.document.globs(file.globs_key) if _spellings(glob) and glob[0] != "!"]
    return [(glob, file.value_at(file.globs_key, glob)) for glob in globs]


def _spellings(glob: str) -> list[str]:
    if (
        glob.count("{") != glob.count("}")
        or glob.count("[") != glob.count("]")
        or re.search(r"\\[\w*]", glob)
    ):
        return []
    try:
        # As in .gitignore, a glob without a slash matches at any depth.
        return [one if "/" in one else f"**/{one}" for one in expand_braces(glob)]
    except ValueError:
        return []


def _is_live(corpus: Corpus, project: str, glob: str) -> bool:
    for spelling in _spellings(glob):
        pieces = re.split(r"\*\*/?|[*?]|\[.*\]", spelling.removeprefix("./").strip("/").removesuffix("/**"))
        longest = max(pieces, key=len)
        if any(longest in path and matches([spelling], path) for path in corpus.files_in(project)):
            return True
    return False


def relate(entry: Entry, globs: list[tuple[str, Range]], corpus: Corpus) -> Iterator[Finding]:
    project = entry.role.project
    if project == os.path.expanduser("~"):
        return
    dead = [(glob, at) for glob, at in globs if not corpus.once(_is_live, project, glob)]
    if len(dead) == len(globs):
        message = (
            f"no file matches {listed([glob for glob, _ in dead])}, so this {entry.role.noun} is never loaded"
        )
        yield Finding(message, dead[0][1], "correct the globs; they start at the project's root")
        return
    # `*.tsx` beside `*.ts` is foresight. A folder that is not there is a mistake.
    for glob, at in dead:
        folder = (
            re.sub(r"[^/]*[*?\[{].*", "", glob)
            if not is_literal(glob) or "{" in glob
            else os.path.dirname(glob)
        )
        if not os.path.exists(f"{project}/{folder}"):
            yield Finding(f"`{glob}` matches nothing: there is no `{folder}`", at, "correct it, or remove it")
