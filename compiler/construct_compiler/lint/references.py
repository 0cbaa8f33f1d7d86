"""Where a file names an agent, a skill or a file to import."""

import os
import re
from collections.abc import Iterator

from construct_compiler.lint.corpus import Corpus
from construct_compiler.lint.hosts import demands
from construct_compiler.lint.model import Entry, File, Finding, Range
from construct_compiler.lint.spelling import nearest
from construct_evaluator.content.markdown import Markdown, letters

Reference = tuple[str, Range]

# A name is marked up or has a hyphen, and follows an order. Anything else may be ordinary English.
_ORDER = (
    r"\b(?:[Uu]se|[Ii]nvoke|[Ll]oad|[Ll]aunch|[Ss]pawn|[Dd]ispatch|[Cc]all|[Aa]sk|[Cc]onsult|[Ff]ollow"
    r"|(?:[Dd]elegate|[Hh]and|[Pp]ass|[Ee]scalate)(?: [\w-]+){0,4}? to) "
    r"(?:(?:the )?(?:`|\*\*)@?([a-z][\w:-]*)(?:`|\*\*)|the ([a-z][a-z\d]*(?:-[a-z\d]+)+))(?: sub-?| )\Z"
)
_NAME_LAST = re.compile(r"(?:[`*]|-[a-z\d]+) (?:sub-?)?\Z")
_ADJECTIVE = re.compile(
    r"^(?:on|in|built|best|top|sub|multi|read|next|most|well|same)-|-(?:specific|level|based|\w+ed|only)$"
)
_STAND_IN = re.compile(r"(?i)(?:^|[-_])(?:name|type|id|your|my|example|string|str|foo)(?:$|[-_])|:|^.$")
_IMPORT = re.compile(r"@(?<!\S@)([\w./-]+\.md)\b")


def in_key(file: File, key: str, split: bool = True) -> list[Reference]:
    value = file.document.get(key)
    if not isinstance(value, str | list):
        return []
    names = file.document.names(key) or [] if split else [file.document.string(key)]
    return [(name, file.value_at(key, name)) for name in names]


def in_prose(file: File, noun: str) -> list[Reference]:
    """Such as "delegate to the `tester` subagent" and "load the api-design skill"."""
    found = []
    for word in file.search(noun, rf"\b(?<=[ b-]{noun})(?![-/'])"):
        at = word.start() - len(noun)
        near = file.text[max(at - 24, 0) : at]
        start = max(file.text.rfind("\n", max(at - 100, 0), at), at - 100, 0)
        order = _NAME_LAST.search(near) and re.compile(_ORDER).search(file.text, start, at)
        if order and not _ADJECTIVE.search(order[2] or "") and not file.page.in_fence(at):
            found.append((order[1] or order[2], order.span(1 if order[1] else 2)))
    return found


def imports_in(page: Markdown) -> list[Reference]:
    return [
        (match[1], match.span(1)) for match in _IMPORT.finditer(page.text) if page.is_prose(match.start())
    ]


def unresolved(entry: Entry, references: list[Reference], kind: str, corpus: Corpus) -> Iterator[Finding]:
    """A name with a plugin's prefix is left alone: that plugin is installed apart."""
    known, host = corpus.names(kind, entry), demands(entry.role.host)
    built_in = {"", *map(letters, host.skills if kind == "skill" else host.agents)}
    for name, at in dict(reversed(references)).items():
        if letters(name) in known or letters(name) in built_in or _STAND_IN.search(name):
            continue
        if kind != "skill" or not _is_nearby(name, entry.path):
            noun = "skill" if kind == "skill" else "agent"
            meant = nearest(name, known.values())
            advice = f"did you mean `{meant}`?" if meant else f"add the {noun}, or remove the reference"
            if kind == "skill" and letters(name) in corpus.names("specialist", entry):
                advice = f"`{name}` is an agent; delegate to it instead"
            yield Finding(f"there is no {noun} `{name}`", at, advice)


def _is_nearby(skill: str, path: str) -> bool:
    """For a folder of agents that is linted apart from the skills beside it."""
    return os.path.isdir(f"{os.path.dirname(os.path.dirname(path))}/skills/{skill}")
