"""Our marker block in a text file that the user also writes in."""

import re
from typing import NamedTuple

from construct_compiler.base.formats.text import BOM, DocumentError, add_paragraph, cut_paragraph, newline_of


class Markers(NamedTuple):
    begin: str
    end: str
    padding: int
    """Line breaks inside each marker. Markdown formatters want a blank line there."""


MARKDOWN = Markers("<!-- construct:begin -->", "<!-- construct:end -->", 2)
HASH = Markers("# construct:begin", "# construct:end", 1)


class Found(NamedTuple):
    start: int
    end: int
    body: str


def markers_for(path: str) -> Markers:
    return HASH if path.endswith(("ignore", ".gitattributes")) else MARKDOWN


def find_block(text: str, markers: Markers = MARKDOWN) -> Found | None:
    if "\0" in text:
        raise DocumentError("this file is not UTF-8 text")
    # Find the markers first. The pattern for a whole line is slow, since it is tried at every character.
    starts = (found.start() for found in re.finditer(_either(markers), text))
    pattern = _marker_lines(markers)
    lines = [line for start in starts if (line := pattern.match(text, start))]
    if not lines:
        return None
    if [line[1] for line in lines] != [markers.begin, markers.end]:
        raise DocumentError(f"expected one `{markers.begin}` and then one `{markers.end}`", lines[-1].start())
    begin, end = lines
    return Found(begin.start(), end.end(), _tidy(text[begin.end() : end.start()]))


def body_of(text: str, markers: Markers) -> str:
    """`text` as a block holds it. A line that spells a marker is indented, so that it stays text."""
    return _tidy(_marker_lines(markers).sub(r" \1", "\n" + text))


def with_block(text: str, body: str, markers: Markers = MARKDOWN) -> str:
    found = find_block(text, markers)
    if found and found.body == body:
        return text
    block = ("\n" * markers.padding).join((markers.begin, body, markers.end)).replace("\n", newline_of(text))
    return text[: found.start] + block + text[found.end :] if found else add_paragraph(text, block)


def without_block(text: str, markers: Markers = MARKDOWN) -> str:
    """The user's own text."""
    found = find_block(text, markers)
    return cut_paragraph(text, found.start, found.end) if found else text


def _tidy(body: str) -> str:
    return re.sub(r"\r+\n", "\n", body).strip("\r\n")


def _either(markers: Markers) -> str:
    return f"{re.escape(markers.begin)}|{re.escape(markers.end)}"


def _marker_lines(markers: Markers) -> re.Pattern[str]:
    return re.compile(rf"(?:^|(?<=\A{BOM}))({_either(markers)})[ \t]*(?=\r?$)", re.MULTILINE)
