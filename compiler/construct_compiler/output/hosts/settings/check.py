"""The one check of a host's file that `init`, `sync`, `doctor` and `lint` share."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from construct_compiler.base.formats.documents import open_document
from construct_compiler.base.formats.json_document import JsonDocument, Steps
from construct_compiler.base.formats.text import BOM, DocumentError, encode
from construct_compiler.source.host_tables.raw import title_of
from construct_compiler.source.host_tables.settings_files import SettingsFile
from construct_evaluator.content.formats.jsonc import blank_extras
from construct_evaluator.content.formats.schemas import is_plainly_valid

WHOLE_FILE = "invalid-config"
# What the host does: by the file's `loses` if it drops the whole file, and else by the problem's code.
_LOSSES = {
    "hooks": "will run none of the hooks in this file",
    "start": "will not start with this file",
    "servers": "will load none of the MCP servers in this file",
    "own": "will not load this file",
    "bad-hook": "will not run this hook",
    "bad-mcp-server": "will not load this MCP server as it is written",
    "bad-permission-rule": "skips this permission rule",
}
_STRING = r'"(?:[^"\\]|\\.)*"'
# Its offset, its cause, and what to do about it.
Fault = tuple[int, str, str]


class Problem(NamedTuple):
    code: str
    """WHOLE_FILE if the host drops the file. Otherwise the lint rule for the one entry that it skips."""
    offset: int
    cause: str
    advice: str

    def message(self, file: SettingsFile) -> str:
        loss = _LOSSES[file.loses if self.code == WHOLE_FILE else self.code]
        return f"{title_of(file.host)} {loss}, because {self.cause}"


def problems_in(file: SettingsFile, text: str) -> list[Problem]:
    """Offsets index `text`, which keeps its byte order mark."""
    try:
        data = read_data(file.path, text)
    except DocumentError as error:
        return [Problem(WHOLE_FILE, error.offset, f"it cannot parse it ({error})", "correct it there")]
    return sorted(_problems(file, text, data), key=lambda problem: problem.offset)


@lru_cache(maxsize=8)
def read_data(path: str, text: str) -> dict[str, Any]:
    """Raises DocumentError. The editor of TOML is slow to import, so it is asked only where a fault lies."""
    if path.endswith(".toml"):
        import tomllib

        try:
            return tomllib.loads(text.removeprefix(BOM))
        except (tomllib.TOMLDecodeError, RecursionError):
            pass
    return open_document(path, text).data


def offset_of(path: str, text: str, steps: Steps) -> int:
    """Where a value is written. In TOML, that is the nearest statement that holds it."""
    document = open_document(path, text)
    if isinstance(document, JsonDocument):
        return document.offset(steps)
    keys = tuple(str(step) for step in steps)
    return next(filter(None, (document.offset(keys[:end]) for end in range(len(keys), 0, -1))), 0)


def _problems(file: SettingsFile, text: str, data: dict[str, Any]) -> Iterator[Problem]:
    if file.max_bytes and len(encode(text)) > file.max_bytes:
        yield Problem(WHOLE_FILE, 0, f"it is over {file.max_bytes >> 20} MB", "make it smaller")
    if not file.path.endswith(".toml"):
        yield from (Problem(WHOLE_FILE, *fault) for fault in _syntax_faults(text, file.refuses))
    schema = file.load_schema()
    if not text.strip() or is_plainly_valid(schema, data):
        return
    from construct_compiler.output.hosts.settings.validation import violations

    for steps, code, cause, advice in violations(schema, data):
        yield Problem(code or WHOLE_FILE, offset_of(file.path, text, steps), cause, advice)


def _syntax_faults(text: str, refuses: Sequence[str]) -> Iterator[Fault]:
    """What our JSON reader lets pass and the host's does not: the first fault of each kind."""
    if "bom" in refuses and text.startswith(BOM):
        yield 0, "it starts with a byte order mark", "save it as UTF-8 without one"
    if "other-encodings" in refuses and (stray := re.search("[\udc80-\udcff]", text)):
        yield stray.start(), "it is not UTF-8 text", "save it as UTF-8"
    plain = blank_extras(text)
    if plain != text:
        blanked = (offset for offset, char in enumerate(text) if char != plain[offset])
        yield from _extras(text, set(blanked), refuses)
    if ("NaN" in plain or "Infinity" in plain) and (found := _outside_strings(plain, "NaN|Infinity")):
        yield found[0].start(), f"`{found[0][0]}` is not JSON", "write a number"
    if "repeated-keys" in refuses and (repeated := _repeated_key(plain)):
        yield repeated
    if "slashes-in-strings" in refuses:
        yield from _slashes_in_strings(plain)


def _outside_strings(text: str, pattern: str) -> list[re.Match[str]]:
    return [match for match in re.finditer(f"{_STRING}|({pattern})", text) if match[1]]


def _extras(text: str, blanked: set[int], refuses: Sequence[str]) -> Iterator[Fault]:
    marks = _outside_strings(text, r"//[^\r\n]*|/\*[\s\S]*?\*/|,")
    comments = [mark.start() for mark in marks if mark[0] != ","]
    commas = [mark.start() for mark in marks if mark[0] == "," and mark.start() in blanked]
    if comments and "comments" in refuses:
        yield comments[0], "it has a comment", "remove every comment"
    if commas and "trailing-commas" in refuses:
        yield commas[0], "it has a trailing comma", "remove the comma"


def _repeated_key(plain: str) -> Fault | None:
    seen: list[set[str]] = []
    for token in re.finditer(rf"({_STRING})(\s*:)?|[{{}}]", plain):
        if token[0] == "{":
            seen.append(set())
        elif token[0] == "}":
            seen.pop()
        elif token[2] and token[1] in seen[-1]:
            return token.start(), "a key is set twice", "join the two"
        elif token[2]:
            seen[-1].add(token[1])
    return None


def _slashes_in_strings(plain: str) -> Iterator[Fault]:
    """For a host that strips comments without regard to strings."""
    for string in re.finditer(_STRING, plain):
        opening = re.search(r"//|/\*(?!.*\*/)", string[0])
        if opening and (opening[0] == "//" or "*/" in plain[string.end() :]):
            cause = f"it takes the `{opening[0]}` in a string for a comment"
            yield string.start() + opening.start(), cause, "write each `/` there as `\\u002f`"
            return
