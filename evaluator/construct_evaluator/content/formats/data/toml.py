"""Reads TOML 1.0 and 1.1. `tomllib` came only with Python 3.11."""

from __future__ import annotations

import re

from construct_evaluator.content.formats.data.cursor import Cursor, Unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Table = dict[str, Any]

_SPACE = re.compile(r"[ \t]*")
_BLANK = re.compile(r"(?:[ \t\n]+|#[^\n]*)*")
_LINE_END = re.compile(r"[ \t]*(?:#[^\n]*)?(?:\n|\Z)")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_ONE_LINE_STRING = re.compile(r"'[^'\n]*'|\"[^\"\\\n]*(?:\\.[^\"\\\n]*)*\"")
# One or two quotes may stand just inside the closing three.
_LONG_STRING = re.compile(r"(?s)'''.*?'{3,5}|\"\"\"(?:[^\\]|\\.)*?\"{3,5}")
_ESCAPE = re.compile(r"(?s)\\(?:([ \t]*\n[ \t\n]*)|(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(.))")
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "e": "\x1b", '"': '"', "\\": "\\"}
_TIME = r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?"
_MOMENT = re.compile(rf"(?a)\d{{4}}-\d\d-\d\d(?:[Tt ]{_TIME}(?:[Zz]|[+-]\d\d:\d\d)?)?|{_TIME}")
_NUMBER = re.compile(
    r"(?a)0x[0-9a-fA-F](?:_?[0-9a-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*"
    r"|(?P<special>[+-]?(?:inf|nan))"
    r"|[+-]?(?:0|[1-9](?:_?\d)*)(?P<fraction>(?:\.\d(?:_?\d)*)?(?:[eE][+-]?\d(?:_?\d)*)?)"
)


def read_toml(text: str) -> Table:
    """Raises UnreadableError."""
    return _Reader(text).document()


class _Reader(Cursor):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        # TOML lets a table be defined in one way only. These hold the `id` of each, by how it was made.
        self._by_header: set[int] = set()
        self._by_dotted_key: set[int] = set()
        self._by_value: set[int] = set()

    def document(self) -> Table:
        root: Table = {}
        table = root
        while self.take(_BLANK) and self.peek():
            if self.skip("[["):
                table = self._next_in_list(root, self._key("]]"))
            elif self.skip("["):
                table = self._table(root, self._key("]"))
            else:
                self._setting(table)
            self.need(_LINE_END, "the end of the line")
        return root

    def _table(self, root: Table, names: list[str]) -> Table:
        table = self._holder(root, names).setdefault(names[-1], {})
        is_defined = any(id(table) in made for made in (self._by_header, self._by_dotted_key, self._by_value))
        if is_defined or not isinstance(table, dict):
            raise self.error("a table is defined twice")
        self._by_header.add(id(table))
        return table

    def _next_in_list(self, root: Table, names: list[str]) -> Table:
        tables = self._holder(root, names).setdefault(names[-1], [])
        if not isinstance(tables, list) or id(tables) in self._by_value:
            raise self.error("a table is defined twice")
        table: Table = {}
        tables.append(table)
        return table

    def _holder(self, table: Table, names: list[str]) -> Table:
        """The table in which a header's last name belongs."""
        for name in names[:-1]:
            inner = table.setdefault(name, {})
            if id(inner) in self._by_value or not isinstance(inner, (dict, list)):
                raise self.error("a key is defined twice")
            table = inner[-1] if isinstance(inner, list) else inner
        return table

    def _setting(self, table: Table) -> None:
        *parents, last = self._key("=")
        for name in parents:
            table = table.setdefault(name, {})
            if not isinstance(table, dict) or id(table) in self._by_header or id(table) in self._by_value:
                raise self.error("a key is defined twice")
            self._by_dotted_key.add(id(table))
        if last in table:
            raise self.error("a key is defined twice")
        self.take(_SPACE)
        table[last] = self._value()
        if isinstance(table[last], (dict, list)):
            self._by_value.add(id(table[last]))

    def _key(self, closer: str) -> list[str]:
        names: list[str] = []
        while not names or self.skip("."):
            self.take(_SPACE)
            bare = self.take(_BARE_KEY)
            names.append(bare[0] if bare else self._string(self.need(_ONE_LINE_STRING, "a key")[0], 1))
            self.take(_SPACE)
        if not self.skip(closer):
            raise self.error(f"expected `{closer}`")
        return names

    def _value(self) -> Any:
        if self.skip("["):
            return self._list()
        if self.skip("{"):
            return self._inline_table()
        if found := self.take(_LONG_STRING):
            return self._string(found[0], 3)
        if found := self.take(_ONE_LINE_STRING):
            return self._string(found[0], 1)
        if found := self.take(_MOMENT):
            return Unquoted(found[0].upper().replace(" ", "T"))
        if self.skip("true"):
            return True
        if self.skip("false"):
            return False
        number = self.need(_NUMBER, "a value")
        return float(number[0]) if number["special"] or number["fraction"] else int(number[0], 0)

    def _list(self) -> list[Any]:
        items: list[Any] = []
        while self._has_more("]", is_first=not items):
            items.append(self._value())
        return items

    def _inline_table(self) -> Table:
        table: Table = {}
        while self._has_more("}", is_first=not table):
            self._setting(table)
        return table

    def _has_more(self, closer: str, is_first: bool) -> bool:
        """Move to the next item, or past the closing bracket."""
        self.take(_BLANK)
        may_follow = is_first or self.skip(",")
        self.take(_BLANK)
        if self.skip(closer):
            return False
        if not may_follow:
            raise self.error(f"expected `,` or `{closer}`")
        return True

    def _string(self, written: str, quotes: int) -> str:
        inside = written[quotes:-quotes].removeprefix("\n")
        return _ESCAPE.sub(self._unescaped, inside) if written[0] == '"' else inside

    def _unescaped(self, escape: re.Match[str]) -> str:
        line_break, code, letter = escape.groups()
        if line_break:
            return ""
        if code:
            return self.character(code[1:])
        if letter not in _ESCAPED:
            raise self.error("a string has an unknown escape")
        return _ESCAPED[letter]
