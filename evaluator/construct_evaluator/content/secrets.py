"""Finds and hides credentials, by the formats in the `secrets` table.

Literal searches locate each candidate, so ordinary text never pays for importing `re`, and the work
is linear in the text. A result says where a secret is and never what it is.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    Format = Mapping[str, Any]
    Row = tuple[str, int, str, Format]

REDACTED = "[redacted]"

_DIGITS = "0123456789"
_LOWER = "abcdefghijklmnopqrstuvwxyz"
_ALNUM = _DIGITS + _LOWER + _LOWER.upper()
ALPHABETS = {
    "hex": _DIGITS + "abcdefABCDEF",
    "upper": _DIGITS + _LOWER.upper(),
    "alnum": _ALNUM,
    "token": _ALNUM + "_-",
    "dotted": _ALNUM + "_-.",
    "base64": _ALNUM + "+/=_-.",
    "any": _ALNUM + "+/=_-.!#$%&*:?@^~",
}
_WORD_MASK = bytes(ord("x") if chr(code) in ALPHABETS["any"] else ord(" ") for code in range(256))
_LONG_WORD = b"x" * 20
_EXACT, _FOLDED, _LONG_WORDS = range(3)
_STEP = 128


class Secret:
    """The place of one credential. `certain` is false where it only looks like one."""

    __slots__ = ("certain", "column", "end", "format", "line", "start", "title")

    def __init__(self, name: str, entry: Format, start: int, end: int, line: int, column: int) -> None:
        self.format = name
        self.title: str = entry["title"]
        self.certain: bool = entry.get("confidence", "certain") == "certain"
        self.start = start
        self.end = end
        self.line = line
        self.column = column


def find(text: str, table: Mapping[str, Format]) -> list[Secret]:
    """The credentials in `text`, in order. Placeholders and published example keys are left out."""
    index = _index_of(table)
    found = [
        (start, entry.get("confidence", "certain"), name, entry, end)
        for name, entry, start, body, end in _candidates(text, index.reported)
        if _is_real(text[body:end], entry, index.placeholders)
    ]
    secrets: list[Secret] = []
    line, line_start, counted = 1, 0, 0
    for start, confidence, name, entry, end in sorted(found, key=lambda match: match[:3]):
        if secrets and start < secrets[-1].end and (secrets[-1].certain or confidence != "certain"):
            continue
        line += text.count("\n", counted, start)
        line_start = max(line_start, text.rfind("\n", counted, start) + 1)
        counted = start
        secrets.append(Secret(name, entry, start, end, line, start - line_start + 1))
    return secrets


def hidden_spans(text: str, table: Mapping[str, Format]) -> list[tuple[int, int]]:
    """Where `redact` hides something, in order."""
    index = _index_of(table)
    return sorted((start, end) for _, _, start, _, end in _candidates(text, index.reported + index.hidden))


def redact(text: str, table: Mapping[str, Format]) -> str:
    """`text` without anything that may be a credential. Unlike `find`, this errs toward hiding."""
    parts, kept = [], 0
    for start, end in hidden_spans(text, table):
        if start >= kept:
            parts += [text[kept:start], REDACTED]
        kept = max(kept, end)
    return "".join(parts) + text[kept:]


def triggers(table: Mapping[str, Format]) -> list[str]:
    """Lower-case literals. `redact` changes nothing in a text that, in lower case, holds none of them."""
    index = _index_of(table)
    return sorted({row[0].lower() for row in index.reported + index.hidden})


class _Index:
    """A table flattened to rows of (literal, the view of the text that must hold it, key, entry)."""

    __slots__ = ("hidden", "placeholders", "reported", "table")

    def __init__(self, table: Mapping[str, Format]) -> None:
        self.table = table
        self.placeholders: list[str] = []
        self.reported: list[Row] = []
        self.hidden: list[Row] = []
        for name in table:
            entry = table[name]
            self.placeholders += [word.lower() for word in entry.get("placeholders", ())]
            rows = self.hidden if entry.get("confidence") == "possible" else self.reported
            least = entry.get("length", (0,))[0]
            for prefix in entry.get("prefixes", ()):
                is_long = len(prefix) + least >= len(_LONG_WORD) and not prefix.strip(ALPHABETS["any"])
                rows.append((prefix, _LONG_WORDS if is_long else _EXACT, name, entry))
            rows += [(word.lower(), _FOLDED, name, entry) for word in entry.get("names", ())]


_last_index: list[_Index] = []


def _index_of(table: Mapping[str, Format]) -> _Index:
    if not _last_index or _last_index[0].table is not table:
        _last_index[:] = [_Index(table)]
    return _last_index[0]


def _views(text: str) -> tuple[str, str, str]:
    """The text, the same in lower case, and its long words: few enough to search for a hundred prefixes."""
    # `str.lower` changes the length of some text, which would shift every offset after it.
    data = text.encode("ascii", "replace")
    mask, words = data.translate(_WORD_MASK) + b" ", []
    start = mask.find(_LONG_WORD)
    while start >= 0:
        end = mask.find(b" ", start)
        words.append(text[start:end])
        start = mask.find(_LONG_WORD, end)
    return text, data.lower().decode(), " ".join(words)


def _candidates(text: str, rows: list[Row]) -> Iterator[tuple[str, Format, int, int, int]]:
    """(key, entry, start, start of the part after the prefix, end) of all that has a format's shape."""
    views = _views(text)
    for literal, view, name, entry in [row for row in rows if row[0] in views[row[1]]]:
        is_name = view == _FOLDED
        haystack = views[_FOLDED] if is_name else text
        at = haystack.find(literal)
        while at >= 0:
            after = at + len(literal)
            if is_name:
                start = body = _assigned_value(text, after, spaced=entry.get("spaced", False))
            else:
                start, body = (at, after) if _starts_word(text, at) else (-1, -1)
            if start >= 0:
                after = _run_end(text, body, ALPHABETS[entry.get("alphabet", "alnum")])
                span = _fitted(text, entry, start, body, after)
                if span:
                    yield (name, entry, *span)
                    after = max(after, span[2])
            at = haystack.find(literal, after)


def _starts_word(text: str, at: int) -> bool:
    """A letter may come first only as the tail of an escape such as `\\n` or `%3D`."""
    before = text[max(at - 3, 0) : at]
    if not before or before[-1] not in _ALNUM or text[at] not in _ALNUM:
        return True
    return before[-2:-1] == "\\" or before[-3:-2] == "%"


def _assigned_value(text: str, at: int, spaced: bool) -> int:
    """Where the value starts in `name = "value"` or `"name": value`, or -1 when `at` ends no such name."""
    window = text[at : at + 48]
    rest = window.lstrip("\\\"'] \t")
    if rest[:1] in ("=", ":") and rest[:2] != "::":
        rest = rest.lstrip("=:>").lstrip(" \t").lstrip("\\\"'`")
    elif not (spaced and window[:1] == " "):
        return -1
    return at + len(window) - len(rest)


def _run_end(text: str, at: int, alphabet: str) -> int:
    while True:
        chunk = text[at : at + _STEP]
        taken = len(chunk) - len(chunk.lstrip(alphabet))
        at += taken
        if taken < _STEP:
            return at


def _fitted(text: str, entry: Format, start: int, body: int, end: int) -> tuple[int, int, int] | None:
    """The candidate's span, if it has the format's length and matches its pattern."""
    lengths = entry.get("length", (0,))
    if end - body < lengths[0] or (len(lengths) > 1 and end - body > lengths[1]):
        return None
    if end < len(text) and text[end] in _ALNUM:
        return None
    if "contains" in entry and text.find(entry["contains"], body, end) < 0:
        return None
    if "pattern" not in entry:
        return start, body, end
    import re

    match = re.compile(entry["pattern"]).match(text, start)
    if not match:
        return None
    return (match.start(1), *match.span(1)) if match.lastindex else (start, body, match.end())


def _is_real(value: str, entry: Format, placeholders: list[str]) -> bool:
    # A long key holds every short word by chance, so only its ends are read.
    folded = (value if len(value) < 2 * _STEP else value[:64] + value[-64:]).lower()
    if len(set(folded) - set("-_.")) < 4 or any(word in folded for word in placeholders):
        return False
    if value.islower() and not any(digit in value for digit in _DIGITS):
        return False
    return entry.get("confidence") != "likely" or _looks_random(value[: 2 * _STEP])


def _looks_random(value: str) -> bool:
    """Generated keys keep switching among digits, capitals and small letters. Names and counting do not."""
    pairs = list(zip(value, value[1:]))
    # A capital before a small letter is how a word starts, so it is no switch.
    switches = sum(a.isdigit() != b.isdigit() or (a.islower() and b.isupper()) for a, b in pairs)
    counting = sum(ord(b) - ord(a) == 1 for a, b in pairs)
    return any(map(str.isdigit, value)) and switches >= 0.27 * len(value) and counting < 0.3 * len(value)
