"""There is no text below the front matter."""

import re
from collections.abc import Iterator

from construct_compiler.lint.model import ITEMS, File, Finding

SEVERITY = "warning"
KINDS = ITEMS

_TEXT = re.compile(r"\S")


def check(file: File) -> Iterator[Finding]:
    # In OpenCode, front matter alone adjusts a built-in agent.
    if (
        not file.is_toml
        and file.stem not in file.demands.agents
        and not _TEXT.search(file.text, file.document.body_start)
    ):
        yield Finding(f"this {file.role.noun} has no text", help="write its instructions, or delete it")
