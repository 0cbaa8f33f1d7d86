"""What a person typed, out of a text that raised the prompt hook.

Hosts raise it for notices, schedules and agents' messages too. A host's `prompts` table tells them apart.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

# How the reason for a blocked stop starts. Some hosts send it back as the next prompt.
_OUR_LEADS = ("Denied by Construct ", "BLOCKED_CONTRACT: ")
# Set for all that a run starts, where each prompt is a handoff.
_RUN = "CONSTRUCT_RUN"
_ID_DIGITS = frozenset("0123456789abcdef")
_SHORTEST_ID = 8


def is_attended(hosts: Mapping[str, Any]) -> bool:
    """False in a run, and in a host that an agent has started from its shell."""
    marks = [name for host in hosts.values() for name in host.get("prompts", {}).get("nested", ())]
    return not any(map(os.environ.get, (_RUN, *marks)))


def persons_words(text: str, host: dict[str, Any]) -> str | None:
    """The text without what the host has added to it, or None if no person typed it."""
    table = host.get("prompts", {})
    for opening, closing in table.get("added", ()):
        before, found, rest = text.partition(opening)
        if found:
            # Up to the last closing mark, since what the host quotes may hold one too.
            text = before + (rest.rpartition(closing)[2] if closing in rest else "")
    text = text.strip()
    if not text or text.startswith((*_OUR_LEADS, *table.get("untyped", ()))):
        return None
    return text


def approved_id(text: str) -> str:
    """The ID, if the whole text is `approve ID`. People copy it with its quotes, and a host may add some."""
    words = text.strip().rstrip(".").strip("`\"'").lower().split(None, 2)
    identity = words[1].strip("`") if len(words) == 2 and words[0] == "approve" else ""
    # A shorter number is more likely a pull request's.
    return identity if len(identity) >= _SHORTEST_ID and _ID_DIGITS.issuperset(identity) else ""


def skills_named(text: str, host: dict[str, Any]) -> list[str]:
    """The skills that a prompt loads: `/name` at its start, or the host's `skill_mark` before any word."""
    words = text.split()
    mark = host.get("prompts", {}).get("skill_mark")
    named = [word for word in words[:1] if word.startswith("/")]
    named += [word for word in words if mark and word.startswith(mark)]
    return [word[1:].rstrip(".,;") for word in named]
