"""A merge conflict was committed, so the model is given both sides."""

import re
from collections.abc import Iterator

from construct_compiler.lint.model import PROSE, File, Finding

SEVERITY = "warning"
KINDS = PROSE

_CONFLICT = re.compile(r"<<<<<<< .*")


def check(file: File) -> Iterator[Finding]:
    for marker in _CONFLICT.finditer(file.text):
        starts_line = file.text[marker.start() - 1 : marker.start()] in ("", "\n")
        if starts_line and not file.page.in_fence(marker.start()):
            yield Finding("a merge conflict starts here", marker.span(), "resolve it")
