"""Warns of a text that is looked for in a fact which probably never holds it in that form."""

import re
from typing import Any

from construct_compiler.base.diagnostics import Span
from construct_compiler.source.language.checking.lets import as_list
from construct_compiler.source.language.checking.scope import Scope

_WHOLE = ("==", "like")
_PLAIN = (*_WHOLE, "contains")
_CHANGED_LINES = ("added", "removed")
_TEXTS = (*_CHANGED_LINES, "content", "old-content")
# The facts searched, or none for any; how they are searched; what the text looks like; why it misses; advice.
_DOUBTS = (
    (("name",), _PLAIN, "/", "has a `/`, and `name` is only a path's last part", "use `path`"),
    (("path",), _WHOLE, r"^\./", "starts with `./`, which no `path` does", "leave that out"),
    (("path",), ("like",), r"\*\*/", "is a glob, and `like` knows no folders", "use `matches`"),
    (("cwd", "absolute"), _WHOLE, r"^[\w.~]", "is not an absolute path", "use `matches`"),
    (("program",), _PLAIN, "[ /]", "is more than a program's base name", "use `on run`, or `program-path`"),
    (("operands",), ("==",), "^--?[a-zA-Z]", "is an option, and so no operand", "use `has`"),
    (
        ("command",),
        _PLAIN,
        r"(^|[ *])(\|\|?|&&|2?>>?)([ *]|$)",
        "has a shell's operator, and `command` is only one command's words",
        "use `piped-to`, `redirected-to`, `stdout` or `ran`",
    ),
    (("lower", "domain"), ("like", "contains"), "[A-Z]", "has capitals", "write it in lower case"),
    (_TEXTS, ("like",), r"^[^*]+$", "would have to be the whole text", "use `contains`"),
    (
        _CHANGED_LINES,
        ("regex", "find-all", "capture"),
        r"^(?!\(\?[a-z]*m)((\(\?[a-z]+\))?\^|.*[^\\]\$$)",
        "is anchored to the whole text, and so misses the other lines",
        "start it with `(?m)`",
    ),
    (
        (),
        ("contains",),
        r"\\[().bsdw]|\w\.[*+]\w|^\w+(\|\w+)+$",
        "looks like a regular expression, and is taken letter for letter",
        "use `regex`, or give each text its own quotes",
    ),
)


def check_search(how: str, subject: list[Any], sought: list[Any], span: Span, scope: Scope) -> None:
    """`how` is a function, or `==` for any test of equality. `sought` is written at `span`."""
    name = subject[1] if subject[0] in ("fact", "call") else None
    for value in as_list(sought[1]) if sought[0] == "const" else ():
        for names, ways, shape, trouble, advice in _DOUBTS if isinstance(value, str) else ():
            if how in ways and (not names or name in names) and re.search(shape, value):
                scope.warn("doubtful-pattern", f"`{value}` {trouble}", span, advice)
                break
