"""Who owns a path, by a CODEOWNERS file as GitHub or GitLab reads it."""

from __future__ import annotations

import re

from construct_evaluator.model.globs import name_matches

_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)(.*)")
_RULE = re.compile(r"((?:\\.|\S)+)(.*)")
_OWNER = re.compile(r"@@?[\w./-]+|[^@\s]+@[^@\s]+")


class CodeOwners:
    """In each section the last rule that matches decides. GitHub has one section, and no exclusions."""

    def __init__(self, text: str, on_gitlab: bool) -> None:
        lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
        self._on_gitlab = on_gitlab
        # Each rule's patterns, as lists of names, and its owners. An exclusion has None.
        self._sections: dict[str, list[tuple[list[list[str]], list[str] | None]]] = {}
        section: str = ""
        defaults: list[str] = []
        for line in lines:
            if on_gitlab and (heading := _SECTION.match(line)):
                section, defaults = heading[1].lower(), _OWNER.findall(heading[2])
            elif rule := _RULE.match(line):
                self._add(section, rule[1], rule[2], defaults)

    def of(self, path: str) -> list[str]:
        """`path` starts at the top of the repository."""
        names, found = path.split("/"), []
        for rules in self._sections.values():
            said = [owners for patterns, owners in rules if any(_matches(one, names) for one in patterns)]
            if said and None not in said:
                found += said[-1] or []
        return list(dict.fromkeys(found))

    def _add(self, section: str, pattern: str, rest: str, defaults: list[str]) -> None:
        rules = self._sections.setdefault(section, [])
        if self._on_gitlab:
            # GitLab has no comments after a rule: an owner that is named in one counts.
            owners = None if pattern.startswith("!") else _OWNER.findall(rest) or defaults
            rules.append(([_as_on_gitlab(pattern.removeprefix("!"))], owners))
            return
        words = rest.partition("#")[0].split()
        # GitHub skips a line that it cannot read.
        if not pattern.startswith("!") and all(map(_OWNER.fullmatch, words)):
            rules.append((_as_on_github(pattern), words))


def has_sections(text: str) -> bool:
    return any(_SECTION.match(line.strip()) for line in text.splitlines())


def _as_on_gitlab(pattern: str) -> list[str]:
    """Only a leading slash ties it to the top, and only a trailing one makes it a folder."""
    names = _names(pattern) + ([""] if pattern.endswith("/") else [])
    names[-1:] = {"": ["**", "*"], "**": ["*"]}.get(names[-1], names[-1:])
    return names if pattern.startswith("/") else ["**", *names]


def _as_on_github(pattern: str) -> list[list[str]]:
    """As in `.gitignore`, but a bracket is plain text, and `docs/*` does not reach into folders."""
    names = [name.replace("[", "[[]") for name in _names(pattern)]
    if not names:
        return []
    if "/" not in pattern.rstrip("/"):
        names.insert(0, "**")
    inside = [*names, "**", "*"]
    if pattern.endswith("/") or names[-1] == "**":
        return [inside]
    return [names] if names[-1] == "*" else [names, inside]


def _names(pattern: str) -> list[str]:
    bare = re.sub(r"\\(.)", lambda escape: f"[{escape[1]}]" if escape[1] in "*?" else escape[1], pattern)
    return [name for name in bare.split("/") if name]


def _matches(pattern: list[str], names: list[str]) -> bool:
    reached = {0}  # How many of the path's names the pattern may have used up so far.
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and name_matches(part, names[at])}
        if not reached:
            return False
    return len(names) in reached
