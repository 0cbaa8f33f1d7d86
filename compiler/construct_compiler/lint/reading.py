"""Reads one file and runs the rules that need nothing else."""

import os
import re
import stat
from typing import Any

from construct_compiler.corpus.frontmatter import Document, Field, parse
from construct_compiler.diagnostics import MAX_SOURCE_BYTES
from construct_compiler.lint.model import File, Finding, Role
from construct_compiler.lint.registry import rules_with
from construct_compiler.lint.roles import DEFAULT_HOST, settle

# Plain data, so that it can be cached: kind, host, name, the name's place, notes, findings.
Record = tuple[str, str, str, tuple[int, int], dict[str, Any], list[Any]]


class Unreadable(Exception):
    """Its arguments are what is wrong and what to do."""


def read_text(path: str, status: os.stat_result | None = None) -> str:
    """The text as it is saved, with its BOM and line endings."""
    try:
        status = status or os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("this is not a regular file", "replace it with one")
        if status.st_size > MAX_SOURCE_BYTES:
            raise Unreadable(f"the file is over the limit of {MAX_SOURCE_BYTES >> 20} MB", "split it")
        # `open` makes four more system calls, which on a corpus is a twentieth of the run.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            text = os.read(descriptor, status.st_size + 1).decode()
        finally:
            os.close(descriptor)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"the file is not UTF-8 text (line {line})", "save it as UTF-8") from None
    except OSError as error:
        advice = "point the link at a file" if os.path.islink(path) else "check its permissions"
        raise Unreadable(f"the file cannot be read: {error.strerror}", advice) from None
    if "\0" in text:
        raise Unreadable("the file holds NUL bytes, so it is not text", "save it as UTF-8")
    return text


def normalised(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def analyse(path: str, role: Role, in_full: bool, status: os.stat_result | None) -> Record:
    """Without `in_full`, only what other files are compared with."""
    try:
        text = read_text(path, status)
    except Unreadable as error:
        is_ours = role.kind != "?prose"
        finding = ("unreadable-file", *Finding(error.args[0], help=error.args[1]))
        return "unreadable" if is_ours else "", DEFAULT_HOST, "", (0, 0), {}, [finding]
    return analyse_text(path, role, in_full, text)


def analyse_text(path: str, role: Role, in_full: bool, text: str) -> Record:
    document = _parse(path, role, text)
    role = settle(role, path, document)
    if not role.kind:
        return "", role.host, "", (0, 0), {}, []
    file = File(path, role, document, text)
    notes = {
        code: found
        for code, rule in rules_with("collect", role.kind)
        if (in_full or hasattr(rule, "SHARED")) and (found := rule.collect(file))
    }
    checks = rules_with("check", role.kind) if in_full else ()
    findings = [(code, *finding) for code, rule in checks for finding in rule.check(file)]
    return role.kind, role.host, file.name, file.value_at("name"), notes, findings


def _parse(path: str, role: Role, text: str) -> Document:
    if role.kind in ("config", "policy"):
        return Document(normalised(text), {}, [], None, 0)
    return _parse_toml(normalised(text)) if path.endswith(".toml") else parse(text)


def _parse_toml(text: str) -> Document:
    """An agent or a command in TOML. It has no block if it does not parse."""
    import tomllib

    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return Document(text, {}, [], None, 0)
    lines = {line[1]: line for line in reversed(list(re.finditer(r"(?m)^([\w-]+) *= *(.*)", text)))}
    fields = {
        key: Field(key, value, lines[key][2], *lines[key].span())
        if key in lines
        else Field(key, value, "", 0, 0)
        for key, value in data.items()
    }
    return Document(text, fields, [], (0, len(text)), 0)
