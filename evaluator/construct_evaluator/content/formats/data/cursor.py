"""A place in a text that is being read, and the error for a text that cannot be."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match, Pattern

# These readers take about a second for this much.
MAX_CHARACTERS = 2_000_000
_LAST_CODE_POINT = 0x10FFFF


class UnreadableError(Exception):
    """Says where and why. It never quotes the text, which may hold a secret."""


class Cursor:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise UnreadableError(f"it has over {MAX_CHARACTERS:,} characters")
        self.text = text
        self.at = 0

    def peek(self) -> str:
        """The next character, or nothing at the end."""
        return self.text[self.at : self.at + 1]

    def sees(self, pattern: Pattern[str]) -> bool:
        return pattern.match(self.text, self.at) is not None

    def take(self, pattern: Pattern[str]) -> Match[str] | None:
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def need(self, pattern: Pattern[str], what: str) -> Match[str]:
        found = self.take(pattern)
        if not found:
            raise self.error(f"expected {what}")
        return found

    def skip(self, word: str) -> bool:
        """Move past the word if it comes next."""
        is_next = self.text.startswith(word, self.at)
        if is_next:
            self.at += len(word)
        return is_next

    def character(self, digits: str) -> str:
        """The character of an escape such as `\\u00e9`."""
        if int(digits, 16) > _LAST_CODE_POINT:
            raise self.error("an escape names no character")
        return chr(int(digits, 16))

    def error(self, cause: str) -> UnreadableError:
        line = self.text.count("\n", 0, self.at) + 1
        return UnreadableError(f"line {line}: {cause}")


class Unquoted(str):
    """A value such as a date, or YAML's `yes`, that is kept as text. In quotes it would be another value."""

    __slots__ = ()
