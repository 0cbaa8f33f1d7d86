"""Finds fixed values and patterns that can never match, which would silently switch a rule off."""

import re
import warnings
from typing import Any

from construct_compiler.base.diagnostics import Span
from construct_compiler.base.spelling import suggest
from construct_compiler.source.host_tables.raw import DEFAULT_DIALECT, hook_table
from construct_compiler.source.language.checking.doubtful_searches import check_search
from construct_compiler.source.language.checking.lets import as_list
from construct_compiler.source.language.checking.scope import Lowered, Scope
from construct_evaluator.model.effects import FILE_EFFECTS
from construct_evaluator.model.globs import expand_braces
from construct_evaluator.model.names import split_url

# Parameters that take patterns, and what kind of pattern.
_PATTERNS = {
    **dict.fromkeys(("globs", "since", "among"), "write"),
    **dict.fromkeys(("commands", "others"), "run"),
    **dict.fromkeys(("options", "file"), "option"),
    **dict.fromkeys(("key", "keys"), "key"),
    "specialists": "dispatch",
    "patterns": "text",
}
_MATCHED_BY = {
    **dict.fromkeys(("path", "absolute"), "matches"),
    **dict.fromkeys(("name", "branch", "domain", "url", "tool", "agent", "target", "program"), "like"),
}
_UNFILLED = re.compile(r"(?<![$])\{(path|name|command|branch|[\w-]+\(path\))\}")
_SHELL_OPERATORS = {"|", "||", "&&", ";", ">", ">>", "<"}
_SYSTEM_FOLDERS = {
    *("bin", "boot", "dev", "etc", "home", "lib", "lib64", "media", "mnt", "nix", "opt", "private", "proc"),
    *("root", "run", "sbin", "snap", "srv", "sys", "tmp", "usr", "var"),
    *("Applications", "Library", "System", "Users", "Volumes"),
}
# By effect: what a doubtful pattern looks like, what is wrong with it, and what to do.
_DOUBTS = {
    "write": (
        (
            r"\*\*[^/*,}]|[^/*{,]\*\*",
            "has a `**` that does not cross folders",
            "set it apart, as in `src/**/*.py`",
        ),
        (
            r"^\$\{?[A-Z_]{2}",
            "holds a variable, which is not expanded",
            "start at `~/`, `/` or the project root",
        ),
        (r"^\s|\s$|, ", "has a space that a path would need too", "give each glob its own quotes"),
    ),
    "run": (
        (r"^\w+\(|^\S+:\*$", "is in a host's own syntax", 'give the words alone, as in "npm publish"'),
        (r"(^|\s)['\"]", "has quotes, which no parsed word has", "leave them out, and use `*` for a space"),
        (r"^\S*\*\*", "looks like a glob and not a command", "to name files to `passed`, use `since:`"),
    ),
    "option": (
        (r"^\w", "is not an option", "start it with `-`, or look for it in `operands`"),
        (r"^[^= ]+ ", "is two words", "join an option and its value with `=`"),
    ),
    "key": ((r"^\$?\.\w|\w\[(\d+|\*)?\]", "is in another tool's syntax", "write it as in `files.0.name`"),),
    **dict.fromkeys(
        ("commit", "push"),
        (
            (
                r"^(refs|origin|upstream)/",
                "is more than a branch's name",
                "write `main`, or `tags/v*` for a tag",
            ),
        ),
    ),
}


def _strings(node: list[Any]) -> list[str]:
    return [value for value in as_list(node[1]) if isinstance(value, str)] if node[0] == "const" else []


def check_compared(subject: Lowered, other: list[Any], span: Span, scope: Scope) -> None:
    """`other`, which is written at `span`, is tested for being equal to the subject."""
    node, shape = subject
    fact = node[1] if node[0] == "fact" else None
    check_search("==", node, other, span, scope)
    for value in _strings(other):
        if "choices" in shape and value not in shape["choices"]:
            advice = suggest(value, shape["choices"]) or f"the values are {', '.join(shape['choices'])}"
            scope.fail("unknown-value", f"this is never `{value}`", span, advice)
        elif value != value.lower() and (fact == "domain" or node[:2] == ["call", "lower"]):
            scope.fail("unknown-value", f"this is never `{value}`", span, "write it in lower case")
        elif fact in _MATCHED_BY and "*" in value:
            advice = f'write `{_MATCHED_BY[fact]}({fact}, "{value}")`'
            scope.warn("doubtful-pattern", f"`{value}` is compared letter for letter", span, advice)
        elif fact in ("agent", "target"):
            scope.check_agent(value, span)


def check_argument(parameter: str, node: list[Any], span: Span, scope: Scope) -> None:
    for value in _strings(node):
        if parameter in ("path", "paths", *_PATTERNS) and parameter not in ("patterns", "key", "keys"):
            check_unfilled(value, span, scope)
        if parameter in _PATTERNS:
            check_pattern(_PATTERNS[parameter], value, span, scope, in_function=True)
        elif parameter == "phrases" and re.search(r"\w\*|\w\|\w", value):
            advice = "give each word or phrase its own quotes"
            scope.warn("doubtful-pattern", f"`{value}` is taken as words, not as a pattern", span, advice)
        elif parameter == "expression":
            _check_regex(value, span, scope)
        elif parameter == "path" and "*" in value:
            advice = "`matches` takes the path first, and `has_files` looks for a glob"
            scope.warn("doubtful-pattern", f"`{value}` is taken as one path, not as a glob", span, advice)


def check_unfilled(text: str, span: Span, scope: Scope) -> None:
    if found := _UNFILLED.search(text):
        advice = 'put `f` before the quote to have it filled in, as in `f"{path}.bak"`'
        scope.warn("unfilled-braces", f"`{found[0]}` is taken letter for letter", span, advice)


def _check_regex(expression: str, span: Span, scope: Scope) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of what later Pythons may read differently.
            re.compile(expression)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        message = f"this is not a regular expression: {error}"
        scope.fail("bad-pattern", message, span, "single quotes keep every backslash")


def check_pattern(effect: str, pattern: str, span: Span, scope: Scope, in_function: bool = False) -> bool:
    """Whether it is valid. `effect` may also be `option`, `key`, or `text` for any other pattern."""
    if fault := _fault(effect, pattern):
        scope.fail("bad-pattern", fault[0], span, fault[1])
        return False
    if effect == "run" and " !-" in pattern and not in_function:
        advice = "in a gate, write `unless has(...)`"
        scope.fail("bad-pattern", "only a function such as `passed` takes `!` before an option", span, advice)
        return False
    if effect in FILE_EFFECTS and _probably_meant_project(pattern):
        advice = f'for a path in the project, write "{pattern[1:]}"'
        scope.warn("absolute-glob", f"`{pattern}` starts at the root of the file system", span, advice)
        return True
    for shape, trouble, advice in _DOUBTS.get("write" if effect in FILE_EFFECTS else effect, ()):
        if re.search(shape, pattern):
            scope.warn("doubtful-pattern", f"`{pattern}` {trouble}", span, advice)
            break
    if effect == "dispatch":
        scope.check_agent(pattern, span)
    if effect == "call" and "/" not in pattern and pattern in _own_tools():
        advice = f'use `on run`, `read`, `write` or `fetch`, or for a tool with no effect `"*/{pattern}"`'
        scope.warn("doubtful-pattern", f"`{pattern}` is a host's tool, but here names a server", span, advice)
    return True


def _own_tools() -> set[str]:
    table = hook_table(DEFAULT_DIALECT)
    return {*table["tools"], *table["inert"]}


def _fault(effect: str, pattern: str) -> tuple[str, str] | None:
    """What is wrong with a pattern for an effect, and what to do."""
    if not pattern.strip():
        return "a pattern may not be empty", "leave the patterns out to match everything"
    try:
        expand_braces(pattern)
    except ValueError as error:
        return str(error), "use `*` in place of some of them"
    if effect == "run":
        return _command_fault(pattern)
    if effect == "fetch" and not split_url(pattern)[1]:
        return f"`{pattern}` names no host", 'start with the host, or with `*` for any: "*/admin/*"'
    return _glob_fault(pattern) if effect in FILE_EFFECTS else None


def _command_fault(pattern: str) -> tuple[str, str] | None:
    words = pattern.split()
    if _SHELL_OPERATORS & set(words):
        return f"`{pattern}` is more than one command", "name one: each part of a compound is matched alone"
    if words[0].startswith("-") or "=" in words[0]:
        return f"`{pattern}` does not start with a program", 'name the program first, or "*" for any'
    return None


def _glob_fault(glob: str) -> tuple[str, str] | None:
    if glob.startswith("!"):
        return "a glob cannot be negated", "use `unless matches(path, ...)` in a gate, or `deny` in a fence"
    if "\\" in glob:
        return f"`{glob}` has a backslash", "separate folders with `/`, and write a literal `[` as `[[]`"
    if ".." in glob.split("/"):
        advice = "start a path outside the project at `/` or `~/`"
        return f"`{glob}` has `..`, which no resolved path has", advice
    if glob.count("{") != glob.count("}"):
        return f"the braces in `{glob}` do not pair up", "write alternatives as `{a,b}`"
    return None


def _probably_meant_project(glob: str) -> bool:
    """`/src/**` is how an ignore file anchors a path, but here it starts at the file system's root."""
    first = glob[1:].partition("/")[0]
    return glob.startswith("/") and first[:1] not in ("", "*", "{") and first not in _SYSTEM_FOLDERS
