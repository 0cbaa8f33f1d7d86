"""Reads the `*** Begin Patch` format that GPT models edit with, and applies it in memory."""

from __future__ import annotations

from construct_evaluator.model.paths import file_effect, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.truth import Unknown
    from construct_evaluator.model.world import World

_HEADERS = {"*** Add File:": "add", "*** Update File:": "update", "*** Delete File:": "delete"}
_MOVE = "*** Move to:"
_AT_END = "*** End of File"
# Each further section for one file reads all of it again. Past this much, only the added lines are known.
_MOST_CHARACTERS = 1_000_000


class _Section:
    def __init__(self, operation: str, path: str) -> None:
        self.operation = operation
        self.path = path
        self.destination = ""
        self.lines: list[str] = []


def patch_effects(patch: str, cwd: str | Unknown, world: World) -> list[Effect]:
    """A write for each file that the patch names. A move writes both its source and its destination."""
    effects = []
    # A later section sees what an earlier one made of a file.
    texts: dict[str | Unknown, str | None] = {}
    budget = _MOST_CHARACTERS
    for section in _sections(patch):
        path = resolve(section.path, cwd, world)
        if section.operation == "delete":
            effects.append(file_effect("write", path, world, follow=False, action="delete"))
            texts[path] = None
            continue
        added = "".join(line[1:] + "\n" for line in section.lines if line.startswith("+"))
        text: str | None = added
        before: str | None = None
        if section.operation == "update":
            before = texts[path] if path in texts else world.text(path) if isinstance(path, str) else None
            budget -= len(before or "") if path in texts else 0
            text = None if before is None or budget < 0 else _updated(before, section.lines)
        facts: Facts = {} if text is None else {"content": text}
        if text is None:
            facts["added"] = added
            facts["removed"] = "\n".join(line[1:] for line in section.lines if line.startswith("-"))
        if section.destination:
            effects.append(file_effect("write", path, world, follow=False, action="rename"))
            path = resolve(section.destination, cwd, world)
            facts["added"] = added
            # The moved file is compared with its earlier self, unless it replaces another.
            if before is not None and isinstance(path, str) and not world.kind(path):
                facts["old-content"] = before
        texts[path] = text
        effects.append(file_effect("write", path, world, **facts))
    return effects


def _sections(patch: str) -> list[_Section]:
    sections: list[_Section] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        # Hosts forgive an indented header, except where it would be an update's context line.
        in_hunk = bool(sections) and sections[-1].operation == "update" and bool(sections[-1].lines)
        marker = line.rstrip() if in_hunk and line.startswith(" ") else line.strip()
        header, colon, path = marker.partition(":")
        if header + colon in _HEADERS:
            sections.append(_Section(_HEADERS[header + colon], path.strip()))
        elif sections and header + colon == _MOVE:
            sections[-1].destination = path.strip()
        elif sections and (marker == _AT_END or not marker.startswith("*** ")):
            sections[-1].lines.append(line)
    return sections


def _updated(text: str, patch_lines: list[str]) -> str | None:
    """The text with every hunk applied, or None if one does not fit."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    typed, bare = _Lines(lines), _Lines([line.strip() for line in lines])
    result: list[str] = []
    appended: list[str] = []
    done = 0
    for anchors, body, at_end in _hunks(patch_lines):
        start: int | None = done
        for anchor in anchors:
            found = None if start is None else bare.find([anchor], start)
            start = None if found is None else found + 1
        old = [line[1:] for line in body if not line.startswith("+")]
        new = [line[1:] for line in body if not line.startswith("-")]
        if start is not None and not old:
            appended += new
            continue
        if start is not None:
            start = max(start, len(lines) - len(old)) if at_end else start
            exact = typed.find(old, start)
            start = bare.find([line.strip() for line in old], start) if exact is None else exact
        if start is None:
            return None
        result += lines[done:start] + new
        done = start + len(old)
    return "".join(line + "\n" for line in result + lines[done:] + appended)


def _hunks(patch_lines: list[str]) -> list[tuple[list[str], list[str], bool]]:
    """Each hunk's `@@` anchors, its lines, and whether it belongs at the end of the file."""
    groups: list[list[str]] = [[]]
    for line in patch_lines:
        if line.startswith("@@") and groups[-1] and not groups[-1][-1].startswith("@@"):
            groups.append([])
        groups[-1].append(line)
    hunks = []
    for group in groups:
        anchors = [line[2:].strip() for line in group if line.startswith("@@") and line[2:].strip()]
        body = [line for line in group if not line.startswith(("@@", _AT_END))]
        while body and not body[-1]:
            body.pop()
        if body:
            hunks.append((anchors, body, any(line.startswith(_AT_END) for line in group)))
    return hunks


class _Lines:
    """Lines as one string, in which a search is quick however alike they are."""

    def __init__(self, lines: list[str]) -> None:
        self._text = "\n".join(["", *lines, ""])
        self._starts = [0]
        for line in lines:
            self._starts.append(self._starts[-1] + len(line) + 1)

    def find(self, wanted: list[str], start: int) -> int | None:
        found = self._text.find("\n".join(["", *wanted, ""]), self._starts[start])
        return None if found < 0 else start + self._text.count("\n", self._starts[start], found)
