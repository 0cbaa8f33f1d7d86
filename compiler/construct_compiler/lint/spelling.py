"""Near misses, and the tool names that a file uses."""

import re
from collections.abc import Iterable

from construct_compiler.lint.model import File
from construct_evaluator.content.markdown import letters

_TOOL_KEYS = {
    "specialist": ("tools", "disallowedTools"),
    "skill": ("allowed-tools",),
    "command": ("allowed-tools",),
}


def misspelt(word: str, known: Iterable[str]) -> str | None:
    """The known word that differs only in case and dashes, or by one slip of the fingers."""
    typed, by_letters = letters(word), {letters(name): name for name in sorted(known)}
    if typed in by_letters or len(typed) < 3:
        return by_letters.get(typed)
    return next(
        (name for meant, name in by_letters.items() if len(meant) > 3 and _one_slip(typed, meant)), None
    )


def _one_slip(typed: str, meant: str) -> bool:
    if abs(len(typed) - len(meant)) > 1:
        return False
    same = next(
        (index for index, pair in enumerate(zip(typed, meant, strict=False)) if pair[0] != pair[1]), None
    )
    if same is None:
        return True
    a, b = typed[same:], meant[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]


def tool_words(file: File) -> dict[str, str]:
    """Each tool that the front matter lists, without its pattern, and the key that lists it."""
    # Skills are shared between hosts, and only Claude Code reads their list.
    if file.target.tools.form not in ("verbatim", "list") or (
        file.kind != "specialist" and file.role.host != "claude"
    ):
        return {}
    keys = [key for key in _TOOL_KEYS[file.kind] if isinstance(file.document.get(key), str | list)]
    return {re.sub(r"(?s)\(.*", "", word): key for key in keys for word in file.document.names(key) or ()}
