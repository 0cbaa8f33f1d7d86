"""Reads files, and runs the rules that need nothing but a file's own text."""

import os
import re
import stat
from collections import defaultdict
from typing import Any, NamedTuple

from construct_compiler.corpus.frontmatter import Document, Field, parse
from construct_compiler.diagnostics import MAX_SOURCE_BYTES
from construct_compiler.lint.model import File, Finding, Role
from construct_compiler.lint.registry import rules_with
from construct_compiler.lint.roles import DEFAULT_HOST, settle

# Plain data, so that it can be cached: kind, host, name, the name's place, notes, findings.
Record = tuple[str, str, str, tuple[int, int], dict[str, Any], list[Any]]
_BATCH = 100


class Job(NamedTuple):
    path: str
    role: Role
    in_full: bool = True  # if not, only what other files are compared with
    status: os.stat_result | None = None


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


def analyse(jobs: list[Job]) -> dict[str, Record]:
    """The record of each file, by its path."""
    records: dict[str, Record] = {}
    for start in range(0, len(jobs), _BATCH):
        texts = []
        for job in jobs[start : start + _BATCH]:
            try:
                texts.append((job, read_text(job.path, job.status)))
            except Unreadable as error:
                kind = "" if job.role.kind == "?prose" else "unreadable"
                finding = ("unreadable-file", *Finding(error.args[0], help=error.args[1]))
                records[job.path] = kind, DEFAULT_HOST, "", (0, 0), {}, [finding]
        records |= analyse_texts(texts)
    return records


def analyse_texts(texts: list[tuple[Job, str]]) -> dict[str, Record]:
    """Each rule goes over all the files in turn, which is quicker than the other way round."""
    records: dict[str, Record] = {}
    by_kind = defaultdict(list)
    documents = [_parse(job.path, job.role, text) for job, text in texts]
    for (job, text), document in zip(texts, documents, strict=True):
        role = settle(job.role, job.path, document)
        file = File(job.path, role, document, text)
        records[job.path] = role.kind, role.host, file.name, file.value_at("name"), {}, []
        if role.kind:
            by_kind[role.kind, job.in_full].append(file)
    for (kind, in_full), files in by_kind.items():
        for code, rule in rules_with("collect", kind):
            for file in files if in_full or hasattr(rule, "SHARED") else ():
                if notes := rule.collect(file):
                    records[file.path][4][code] = notes
        for code, rule in rules_with("check", kind) if in_full else ():
            for file in files:
                for finding in rule.check(file):
                    records[file.path][5].append((code, *finding))
    return records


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
