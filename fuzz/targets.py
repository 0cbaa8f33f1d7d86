"""What must hold of each parser for any text. The text is only ever parsed, never run."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from construct_compiler.analysis.testing.memory_world import MemoryWorld
from construct_compiler.base.diagnostics import Failure, Source, render
from construct_compiler.base.formats.json_document import JsonDocument
from construct_compiler.base.formats.text import DocumentError
from construct_compiler.source.corpus import frontmatter
from construct_compiler.source.language.model import Node
from construct_compiler.source.language.resolving.merge import Merged
from construct_compiler.source.language.resolving.policy import Specialists, resolve
from construct_compiler.source.language.resolving.record_checks import check_records
from construct_compiler.source.language.syntax.format import formatted
from construct_compiler.source.language.syntax.parser import parse
from construct_compiler.source.language.syntax.scanning import NOT_CODE
from construct_compiler.source.tables.load import builtin_table
from construct_evaluator.content.formats.data.cursor import UnreadableError
from construct_evaluator.content.formats.data.keys import changed_keys
from construct_evaluator.content.formats.data.reading import documents_in
from construct_evaluator.model.patches import patch_effects
from construct_evaluator.shell.lower import lower_command

_WORLD = MemoryWorld({"a": "a\nb\n" * 3, "d/b.py": "b\n", "pyproject.toml": "[tool.ruff]\na = 1\n"})
_MINIMAL = parse(
    Source("builtin:a.cx", "profile minimal {}\nrouting default { default-intent a  default-category a }")
)
_COMMANDS = builtin_table("commands")


def shell(text: str) -> None:
    effects = lower_command(text, "/repo", _WORLD, _COMMANDS)
    assert all(effect.facts["path"] != "" for effect in effects if effect.kind in ("read", "write"))


def data(text: str) -> None:
    for name in ("a.toml", "a.yaml", "a.ini", "a"):
        with suppress(UnreadableError):
            documents = documents_in(text, name)
            assert not changed_keys(documents, documents_in(text, name), ["**"])


def patch(text: str) -> None:
    assert all(effect.kind == "write" for effect in patch_effects(text, "/repo", _WORLD))


def front_matter(text: str) -> None:
    document = frontmatter.parse(text)
    spans = [(field.start, field.end) for field in document.fields.values()]
    spans += [(defect.start, defect.end) for defect in document.defects]
    assert all(0 <= start <= end <= len(document.text) for start, end in spans)
    for key in document.fields:
        document.string(key), document.names(key), document.globs(key)


def policy(text: str) -> None:
    source = Source("a.cx", text)
    parsed, merged = parse(source), Merged()
    merged.add(_MINIMAL)
    merged.add(parsed)
    resolved = resolve(merged, "minimal", Specialists(dict.fromkeys("abc", "project")))
    for problem in resolved.diagnostics + check_records(resolved):
        assert problem.span and 0 <= problem.span.start <= problem.span.end <= len(problem.span.source.text)
        render(problem)
    try:
        once = formatted(source)
    except Failure as failure:
        assert failure.diagnostics, "it is refused without a word"
        return
    assert re.sub(r"[\s,]", "", once) == re.sub(r"[\s,]", "", text), "more than the layout changed"
    assert _comments(once) == _comments(text)
    assert _unplaced(parse(Source("a.cx", once)).declarations) == _unplaced(parsed.declarations)
    assert formatted(Source("a.cx", once)) == once


def _comments(text: str) -> list[str]:
    return [found.rstrip() for found in NOT_CODE.findall(text) if found[0] == "#"]


def _unplaced(value: object) -> object:
    """Nodes without their spans."""
    if isinstance(value, Node):
        return type(value), {name: _unplaced(part) for name, part in vars(value).items() if name != "span"}
    return list(map(_unplaced, value)) if isinstance(value, list | tuple) else value


def jsonc(text: str) -> None:
    try:
        document = JsonDocument(text)
    except DocumentError:
        return
    expected = {**document.data, "ours": {"hooks": [1]}}
    document.set(("ours",), {})
    document.append(("ours", "hooks"), 1)
    assert json.dumps(document.data) == json.dumps(expected)
    for key in list(expected)[:3]:
        document.remove((key,))
        if key in document.data:  # It was given twice.
            return
        del expected[key]
        assert json.dumps(document.data, sort_keys=True) == json.dumps(expected, sort_keys=True)


class Target(NamedTuple):
    """`frames` are valid texts with `…` for a gap, and `pieces` what the language is made of.

    `samples` names files of real text, with what to cut them at.
    """

    check: Callable[[str], None]
    frames: list[str]
    pieces: list[str]
    samples: tuple[str, str] | None = None


TARGETS = {
    "shell": Target(
        shell,
        ["…", "echo …", "cat > a <<E\n…\nE", "psql -c '…'", "python -c 'open(…)'", "sed -i '…' a",
         "awk '…' a", "find . …", "find … -delete", "git push …", "sed -i '…' pyproject.toml",
         "touch a$((1…))", "b=(…); rm ${b[@]}", "rm ${a…}", "rm $(echo a/b | sed '…')",
         "ls | awk '…' | xargs rm", "ls | grep '…' | xargs rm", "rm $(ls | tr '…' b | cut -d/ -f…)",
         "rm $(printf '…' a)"],
        [*"a;|&()\\\"`${}[]*/.,#= \n", "a;", "a|", "a&&", "a=1 ", "a/", "$a", "${a}", "$(a)",
         "`a`", ">a ", "<<E ", "-a ", "-o ", "{a,b} ", "f(){ a;};", "if a;then a;fi;", "cd a;", "w ",
         "s/a/b/;", "print>", "a.b(", "E \n", "echo a>>a;", "-name a ", "drop ", "((1));", "--\n",
         "+1", "*9", "**9", "<<9", "1,", "1-", "a-z", "(a*)*", "%9s"],
        ("tests/evaluator/shell/cases/**/*.txt", "\n"),
    ),
    "patch": Target(
        patch,
        ["…", "*** Begin Patch\n*** Update File: a\n…*** End Patch\n", "*** Add File: a\n…"],
        ["\n", "@@\n", "@@ a\n", " a\n", "-a\n", "+a\n", "@@\n+a\n", "*** Move to: b\n", "*** End of File\n",
         "*** Update File: a\n+a\n", "*** Delete File: a\n", "*** Add File: b\n", "a/"],
    ),
    "data": Target(
        data,
        ["…", "a: …\n", "a: […]\n", "a = …\n", "[a]\n…", 'a = """…"""\n'],
        [*"a[{\"'#:,.=\\ \t\n-", "a: b\n", "- a\n", "a = 1\n", "[[a]]\n", "&a ", "*a ", "|\n ", "<<: "],
    ),
    "front-matter": Target(
        front_matter,
        ["…", "---\n…\n---\n", "---\ndescription: a: …\n---\n", "---\ntools: …\n---\n"],
        [*"a[]{}(\"'#:, \t\n-", "a: b\n", "a: b: c\n", "- a\n", "<!--", "<!---->", "---\n",
         "&a ", "*a ", "!!", "? ", "a: |\n ", "\r\n", "a: 2001-01-01\n", "<<: "],
    ),
    "policy": Target(
        policy,
        ["…", 'gate a {\n  on run "a"\n  when …a\n  deny "b"\n}\n', 'gate a {\n…\n}\n', 'let a = […]\n',
         "contract a from b to c { output { … } }\n", "profile a extends b { … }\n",
         'gate a { on write "…" deny "b" }', "flow a { step a { by a … } }", "scenario a { … deny stop }"],
        [*"a({[\"'#\\ \n", "not ", "a and ", "a.", '"a", ', "# a\n", 'let a = "b"\n', "gate a {\n",
         '"""', "a: [b] ", 'test deny run "a" given a: 1\n', "any(a in b: ", "a b\n",
         "fence a for b { allow write none }\n", "1", '\\"', "{a,b}", "use a ", 'write "a" ', "a: a, ", "*",
         "when a ", 'disable a because "b" until 2030-01-01\n', "a { ", "agent == 'a' or "],
        ("policy/**/*.cx", "\n\n"),
    ),
    "jsonc": Target(
        jsonc,
        ["…", '{"a": 1,…"b": [2]}', '{\n  "a": […1], // c\n}', "{…}"],
        [*"[{,\"/\\ \n", '"a": 1,', "1,", "/**/", "/*", "// a\n", "\r\n", "\ufeff", '"b": {},'],
    ),
}  # fmt: skip
