"""The parts of Markdown that checks need: code fences, headings and links, as offsets into the text."""

from __future__ import annotations

import re
from bisect import bisect_right

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Each pattern starts with a literal, which `re` finds many times faster than a line start.
_BACKTICKS = re.compile(r"```(`*)([^\n]*)")
_TILDES = re.compile(r"~~~(~*)([^\n]*)")
_LINK = re.compile(
    r"\]\(\s?(?:<([^<>\n]+)>|((?:[^()\s]|\([^()\s]*\)){1,2000}))(?:\s+[\"'][^\n]{0,300}?[\"'])?\s?\)"
)
_DEFINITION = re.compile(
    r"\n {0,3}\[(?!\^)[^\]\n]{1,200}\]: +<?([^\s>]*[./#][^\s>]*)>?(?: +\"[^\n]*\")? *(?=\n|\Z)"
)
_HEADING = re.compile(
    r"^ {0,3}(?:(#{1,6})[ \t]+([^\n]*)|([^\s#>|*-][^\n]*)\n {0,3}(={3,}|-{3,})[ \t]*$)", re.M
)
_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']|\{#)([\w:.-]+)""")
_LIST_MARKER = re.compile(r"[\s>]*(?:[-*+]|\d+[.)]) +")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")
_LOOK_AROUND = 2000  # keeps the work linear on a file that is one long line


class Fence:
    """A code block. `inner` is the first line in it that looks like the opening of another."""

    __slots__ = ("closed", "end", "indent", "inner", "language", "marker", "start")

    def __init__(self, start: int, end: int, marker: str, language: str, indent: int) -> None:
        self.start = start
        self.end = end
        self.marker = marker
        self.language = language
        self.indent = indent
        self.closed = False
        self.inner = 0


class Heading:
    __slots__ = ("end", "level", "start", "title")

    def __init__(self, level: int, title: str, start: int, end: int) -> None:
        self.level = level
        self.title = title
        self.start = start
        self.end = end


class Markdown:
    """`text` from `start` on, which lets the caller leave out front matter and keep the offsets."""

    def __init__(self, text: str, start: int = 0) -> None:
        self.text = text
        self.start = start
        self.fences = _fences(text, start)
        self._fence_starts = [fence.start for fence in self.fences]
        self._comments: list[int] | None = None
        self._headings: list[Heading] | None = None
        self._anchors: set[str] | None = None

    def in_fence(self, at: int) -> bool:
        index = bisect_right(self._fence_starts, at)
        return index > 0 and at < self.fences[index - 1].end

    def in_comment(self, at: int) -> bool:
        if self._comments is None:
            self._comments = []
            opening = self.text.find("<!--", self.start)
            while opening >= 0 and (closing := self.text.find("-->", opening)) >= 0:
                if self.in_fence(opening) or self.in_code_span(opening):
                    closing = opening + 1
                else:
                    self._comments += (opening, closing + 3)
                opening = self.text.find("<!--", closing)
        return bisect_right(self._comments, at) % 2 == 1

    def in_code_span(self, at: int) -> bool:
        start, end = self.line_around(at)
        return any(span.start() < at < span.end() for span in _CODE_SPAN.finditer(self.text, start, end))

    def is_prose(self, at: int) -> bool:
        return not (self.in_fence(at) or self.in_comment(at) or self.in_code_span(at))

    def line_around(self, at: int) -> tuple[int, int]:
        floor, ceiling = max(at - _LOOK_AROUND, 0), min(at + _LOOK_AROUND, len(self.text))
        end = self.text.find("\n", at, ceiling)
        return max(self.text.rfind("\n", floor, at) + 1, floor), ceiling if end < 0 else end

    def links(self, remote: bool = True) -> Iterator[tuple[str, int, int]]:
        """The target of each link and image outside code, with its start and end."""
        for pattern in (_LINK, _DEFINITION):
            for match in pattern.finditer(self.text, self.start):
                group = match.lastindex or 0
                if (remote or not is_remote(match[group])) and self.is_prose(match.start(group)):
                    yield (match[group], *match.span(group))

    def headings(self) -> list[Heading]:
        if self._headings is None:
            self._headings = [
                Heading(
                    len(match[1]) if match[1] else 1 + (match[4][0] == "-"),
                    (match[2] or match[3] or "").strip().rstrip("#").rstrip() or "#",
                    *match.span(),
                )
                for match in _HEADING.finditer(self.text, self.start)
                if not self.in_fence(match.end() - 1) and not self.in_comment(match.start())
            ]
        return self._headings

    def section_end(self, heading: Heading) -> int:
        later = (one for one in self.headings() if one.start > heading.start and one.level <= heading.level)
        return next((one.start for one in later), len(self.text))

    def has_anchor(self, fragment: str) -> bool:
        """Renderers disagree on punctuation in anchors, so only letters and digits are compared."""
        if self._anchors is None:
            titles = [re.sub(r"\]\([^)]*\)|\{#.*\}", "", heading.title) for heading in self.headings()]
            self._anchors = {letters(name) for name in ("", "top", *titles, *_ANCHOR.findall(self.text))}
        return bool({letters(fragment), letters(re.sub(r"-\d+$", "", fragment))} & self._anchors)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def is_remote(target: str) -> bool:
    return re.match(r"//|www\.|[A-Za-z][A-Za-z0-9+-]*:(?!\d)", target) is not None


def _fences(text: str, start: int) -> list[Fence]:
    lines = list(_BACKTICKS.finditer(text, start))
    if "~~~" in text:
        lines = sorted([*lines, *_TILDES.finditer(text, start)], key=lambda match: match.start())
    fences: list[Fence] = []
    current = None
    for line in lines:
        at, end = line.span()
        before = text[text.rfind("\n", 0, at) + 1 : at] if at and text[at - 1] != "\n" else ""
        if before.strip(" \t>") and (current or not _LIST_MARKER.fullmatch(before)):
            continue
        marker, info = line[0][:3] + line[1], line[2].strip()
        if "`" in info and marker[0] == "`":
            continue
        if current is None:
            current = Fence(at, len(text), marker, info, len(before))
            fences.append(current)
        elif marker.startswith(current.marker) and len(before) < current.indent + 4:
            if info:
                current.inner = current.inner or at
            else:
                current.end, current.closed, current = end, True, None
    return fences
