"""Reads YAML, with its anchors, merge keys, tags and several documents.

A key is always text, so a workflow's `on` stays `on`. A key that is a list or a mapping is refused. A value
with a tag of its own, such as `!Ref name`, is a mapping from that tag to the value.
"""

from __future__ import annotations

import re

from construct_evaluator.content.formats.data import yaml_scalars as scalars
from construct_evaluator.content.formats.data.cursor import Cursor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Aliases of aliases can make a short text stand for billions of values.
_MAX_VALUES = 1_000_000

_BLANK = re.compile(r"(?:[ \t\n]+|(?<![^ \t\n])#.*)*")
_DIRECTIVE = re.compile(r"%YAML .*")
_ITEM = re.compile(r"-(?![^ \t\n])")
_EXPLICIT_KEY = re.compile(r"\?(?![^ \t\n])")
_COLON = re.compile(r"[ \t]*:(?![^ \t\n])")
_PROPERTY = re.compile(r"(?:(&[^ \t\n,\[\]{}]+)|(![^ \t\n,\[\]{}]*))[ \t]*")
_ALIAS = re.compile(r"\*([^ \t\n,\[\]{}]+)")
_NO_VALUE_IN_BRACKETS = re.compile(r"[,\]}]|:[ \t\n,\]}]")
_STANDARD_TAGS = ("", "!", "!!map", "!!seq", "!!str", "!!int", "!!float", "!!bool", "!!null")


def read_yaml(text: str) -> list[Any]:
    """The value of each document. Raises UnreadableError."""
    return _Reader(text).documents()


class _Plain(str):
    """A plain scalar that has no type yet, since as a key it gets none."""

    __slots__ = ()


class _Reader(Cursor):
    """In each method, `indent` is the column of the list or mapping around what is read."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._anchors: dict[str, tuple[Any, int]] = {}  # Each with the number of values in it.
        self._values = 0

    def documents(self) -> list[Any]:
        found = []
        while self.take(_BLANK) and self.peek():
            if self.take(_DIRECTIVE) or (self.sees(scalars.DOCUMENT_MARK) and self.skip("...")):
                continue
            self.take(scalars.DOCUMENT_MARK)
            found.append(_value_of(self._block_node(-1)))
            if self._next_column() >= 0:
                raise self.error("the indentation does not fit")
        return found

    def _block_node(self, indent: int, after_dash: bool = False) -> Any:
        """Only after a dash may a list or a mapping start in the middle of a line."""
        properties: dict[str, str] = {}
        start = self._values
        while self.take(_BLANK):
            before = self.text[self.text.rfind("\n", 0, self.at) + 1 : self.at]
            starts_line = not before.strip(" \t")
            # A mapping's value may be a list whose dashes stand under the key.
            least = indent if self.sees(_ITEM) and not after_dash else indent + 1
            if not self.peek() or self.sees(scalars.DOCUMENT_MARK) or (starts_line and len(before) < least):
                return self._finished(_Plain(), properties, start)
            may_open = starts_line or (after_dash and not properties)
            if may_open and (self.sees(_ITEM) or self.sees(_EXPLICIT_KEY) or self._sees_key()):
                if "\t" in before:
                    raise self.error("a tab is used to indent")
                read = self._block_list if self.sees(_ITEM) else self._block_mapping
                return self._finished(read(len(before)), properties, start)
            if not self._property(properties):
                break
        node = scalars.block(self, indent) if self.peek() in "|>" else self._inline(indent, in_brackets=False)
        return self._finished(node, properties, start)

    def _block_list(self, column: int) -> list[Any]:
        items = []
        while self.take(_ITEM):
            items.append(_value_of(self._block_node(column, after_dash=True)))
            if self._next_column() != column:
                break
        return items

    def _block_mapping(self, column: int) -> dict[str, Any]:
        pairs = [self._block_pair(column)]
        while self._next_column() == column:
            pairs.append(self._block_pair(column))
        return self._mapping(pairs)

    def _block_pair(self, column: int) -> tuple[Any, Any]:
        if self.take(_EXPLICIT_KEY):
            key = self._block_node(column, after_dash=True)
            has_value = self._next_column() == column and self.take(_COLON)
            return key, self._block_node(column, after_dash=True) if has_value else None
        if not self._sees_key():
            raise self.error("expected a key and `:`")
        properties: dict[str, str] = {}
        while self._property(properties):
            pass
        key = self._finished(self._inline(column, in_brackets=False), properties, self._values)
        self.take(_COLON)
        return key, self._block_node(column)

    def _sees_key(self) -> bool:
        start = self.at
        while self.take(_PROPERTY):
            pass
        key = self.take(scalars.PLAIN) if self.sees(scalars.PLAIN_START) else None
        key = key or self.take(scalars.QUOTED) or self.take(_ALIAS)
        is_key = key is not None and "\n" not in key[0] and self.sees(_COLON)
        self.at = start
        return is_key

    def _next_column(self) -> int:
        """Move to what the next line holds. -1 at the end of the document."""
        self.take(_BLANK)
        if not self.peek() or self.sees(scalars.DOCUMENT_MARK):
            return -1
        before = self.text[self.text.rfind("\n", 0, self.at) + 1 : self.at]
        if before.strip(" "):
            raise self.error("expected the end of the line" if before.strip() else "a tab is used to indent")
        return len(before)

    def _inline(self, indent: int, in_brackets: bool) -> Any:
        if self.skip("["):
            entries = self._entries("]")
            return [self._mapping([(one[0], one[1])]) if one[1:] else _value_of(one[0]) for one in entries]
        if self.skip("{"):
            return self._mapping([(one[0], one[1] if one[1:] else None) for one in self._entries("}")])
        if self.peek() in ("'", '"'):
            return scalars.quoted(self)
        if alias := self.take(_ALIAS):
            if alias[1] not in self._anchors:
                raise self.error("an alias has no anchor before it")
            node, values = self._anchors[alias[1]]
            self._values += values
            return node
        return _Plain(scalars.plain(self, indent, in_brackets))

    def _entries(self, closer: str) -> list[list[Any]]:
        """What stands between brackets. Each entry is a node, or a key and its value."""
        entries = []
        while self.take(_BLANK) and not self.skip(closer):
            if self.peek() == ",":
                raise self.error("expected a value")
            is_pair = self.take(_EXPLICIT_KEY)
            entry = [self._node_in_brackets()]
            if self.skip(":"):
                entry.append(self._node_in_brackets())
            elif is_pair:
                entry.append(None)
            entries.append(entry)
            if not self.skip(",") and self.peek() != closer:
                raise self.error(f"expected `,` or `{closer}`")
        return entries

    def _node_in_brackets(self) -> Any:
        properties: dict[str, str] = {}
        start = self._values
        while self.take(_BLANK) and self._property(properties):
            pass
        if self.sees(scalars.DOCUMENT_MARK):
            raise self.error("a bracket is not closed")
        node = _Plain() if self.sees(_NO_VALUE_IN_BRACKETS) else self._inline(-1, in_brackets=True)
        self.take(_BLANK)
        return self._finished(node, properties, start)

    def _property(self, properties: dict[str, str]) -> bool:
        """Read an anchor or a tag, if one comes next. Each is kept under its first character."""
        found = self.take(_PROPERTY)
        if not found:
            return False
        written = found[1] or found[2]
        if written[0] in properties:
            raise self.error("a value has two anchors or two tags")
        properties[written[0]] = written
        return True

    def _finished(self, node: Any, properties: dict[str, str], start: int) -> Any:
        """Apply a node's tag and anchor. `start` is the count of values from before it was read."""
        self._values += 1
        if self._values > _MAX_VALUES:
            raise self.error(f"it stands for over {_MAX_VALUES:,} values")
        tag = properties.get("!", "")
        if tag not in _STANDARD_TAGS:
            node = {tag: _value_of(node)}
        elif isinstance(node, str) and tag not in ("", "!"):
            node = str(node) if tag == "!!str" else _Plain(node)
        if "&" in properties:
            self._anchors[properties["&"][1:]] = node, self._values - start
        return node

    def _mapping(self, pairs: list[tuple[Any, Any]]) -> dict[str, Any]:
        """Of a repeated key the last counts, as in every reader that accepts one."""
        merged: dict[str, Any] = {}
        own = {}
        for key, node in pairs:
            if not isinstance(key, str):
                raise self.error("a key is not text")
            if key != "<<" or not isinstance(key, _Plain):
                own[str(key)] = _value_of(node)
                continue
            for source in reversed(node) if isinstance(node, list) else [node]:
                if not isinstance(source, dict):
                    raise self.error("`<<` needs a mapping")
                merged.update(source)
        return {**merged, **own}


def _value_of(node: Any) -> Any:
    return scalars.typed(str(node)) if isinstance(node, _Plain) else node
