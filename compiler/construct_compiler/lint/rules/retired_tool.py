"""A tool that the host has renamed or removed."""

from collections.abc import Iterator

from construct_compiler.diagnostics import Severity
from construct_compiler.lint.model import File, Finding

SEVERITY = "warning"
KINDS = ("specialist", "skill", "command")


def check(file: File) -> Iterator[Finding]:
    successors, words = file.target.tools.retired, file.tool_words
    if retired := [word for word in words if word in successors]:
        changes = ", ".join(f"`{word}` is now `{successors[word]}`" for word in retired)
        at = file.value_at(words[retired[0]], retired[0])
        severity: Severity | None = "note" if set(retired) <= set(file.demands.renamed_tools) else None
        yield Finding(
            f"{file.target.title} has retired a tool name: {changes}", at, "use the present name", severity
        )
