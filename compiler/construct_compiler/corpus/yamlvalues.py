"""Strict YAML for front matter: values with their positions, and no surprises in their types."""

from __future__ import annotations

import re
from typing import Any

import yaml

_MAX_DEPTH = 40
_MAX_VALUES = 50_000  # counted with aliases expanded
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
# Only numbers that print as they were written, so `version: 1.10` and `007` stay text.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.(?:0|\d{0,3}[1-9]))?", re.ASCII)


# Most front matter is lines of `key: text` in printable ASCII, which need no parser.
_SIMPLE_LINE = re.compile(
    r"""^([A-Za-z][\w-]{0,99}): ("[ !#-\[\]-~]*+"|'[ -&(-~]*+'|[A-Za-z\d][ -"$-9;-~]*+(?<! ))\n""",
    re.ASCII | re.M,
)


class NotYaml(Exception):
    """The text is not a YAML mapping of a sane size."""


def is_plain(raw: str) -> bool:
    """Is this written value neither quoted, nor a block, nor a bracketed collection?"""
    return not raw.startswith(('"', "'", "|", ">", "[", "{"))


def read_mapping(text: str) -> list[tuple[str, Any, int, int, int]]:
    """Each top-level entry as (key, value, key start, key end, value end), repeats included."""
    simple = list(_SIMPLE_LINE.finditer(text))
    if len(simple) == text.count("\n") and text.endswith("\n"):
        return list(map(_simple_entry, simple))
    try:
        return _Reader(text).entries()
    except (yaml.YAMLError, UnicodeError) as error:
        raise NotYaml from error


def _simple_entry(line: re.Match[str]) -> tuple[str, Any, int, int, int]:
    written = line[2]
    return line[1], written[1:-1] if written[0] in "\"'" else _typed(written), *line.span(1), line.end(2)


class _Reader:
    """Builds values from parser events: the library's own composer recurses without a limit."""

    def __init__(self, text: str) -> None:
        self.next_event: Any = yaml.CBaseLoader(text).get_event
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.count = 0
        self.end = 0

    def entries(self) -> list[tuple[str, Any, int, int, int]]:
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return []
        if not isinstance(self.next_event(), yaml.MappingStartEvent):
            raise NotYaml
        entries = []
        while isinstance(key := self.next_event(), yaml.ScalarEvent):
            value = self.value(self.next_event(), 0)
            start, end = key.start_mark, key.end_mark
            assert start and end
            entries.append((key.value, value, start.index, end.index, self.end))
        self.next_event()
        if not isinstance(key, yaml.MappingEndEvent) or not isinstance(
            self.next_event(), yaml.StreamEndEvent
        ):
            raise NotYaml
        return entries

    def value(self, event: Any, depth: int) -> Any:
        before = self.count
        self.count += 1
        self.end = event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise NotYaml
            value, size = self.anchors[event.anchor]
            self.count += size
        elif depth > _MAX_DEPTH or (event.tag or "").startswith("!"):
            raise NotYaml
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _typed(event.value)
        else:
            value = self.collection(event, depth + 1)
        if self.count > _MAX_VALUES:
            raise NotYaml
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - before
        return value

    def collection(self, opening: Any, depth: int) -> Any:
        items = []
        while not isinstance(event := self.next_event(), yaml.CollectionEndEvent):
            items.append(self.value(event, depth))
        if opening.flow_style and event.end_mark:
            self.end = event.end_mark.index
        if isinstance(opening, yaml.SequenceStartEvent):
            return items
        return {str(key): value for key, value in zip(items[::2], items[1::2], strict=True)}


def _typed(text: str) -> Any:
    if len(text) > 20:
        return text
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return _WORDS.get(text.lower(), text)
