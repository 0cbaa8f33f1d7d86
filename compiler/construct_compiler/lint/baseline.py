"""A list of findings that a team has accepted for now, so that only new ones fail."""

import hashlib
import json
import os
from collections import Counter
from pathlib import Path

from construct_compiler.diagnostics import Diagnostic, Failure, file_span, read_source
from construct_compiler.lint.run import Report
from construct_compiler.ownership.disk import write_atomically

VERSION = 1


def _key(diagnostic: Diagnostic, folder: str) -> tuple[str, str, str]:
    """Holds while lines move, and changes when the text at fault does."""
    span = diagnostic.span
    text = span.text if span and not diagnostic.hide_text else ""
    path = os.path.relpath(span.path, folder) if span else ""
    return path, diagnostic.code, hashlib.sha256(text.encode()).hexdigest()[:12]


def write_baseline(path: str, report: Report) -> None:
    folder = os.path.dirname(os.path.abspath(path))
    keys = sorted(_key(one, folder) for one in report.diagnostics if one.severity != "note")
    lines = ",\n".join(
        f"    {json.dumps(dict(zip(('path', 'code', 'text'), key, strict=True)))}" for key in keys
    )
    write_atomically(
        os.path.abspath(path), f'{{\n  "version": {VERSION},\n  "findings": [\n{lines}\n  ]\n}}\n'.encode()
    )


def apply_baseline(path: str, report: Report) -> None:
    accepted, folder = _read(path), os.path.dirname(os.path.abspath(path))
    new = []
    for diagnostic in report.diagnostics:
        key = _key(diagnostic, folder)
        accepted[key] -= 1
        if accepted[key] < 0:
            new.append(diagnostic)
    report.baselined, report.diagnostics = len(report.diagnostics) - len(new), new


def _read(path: str) -> Counter[tuple[str, str, str]]:
    try:
        data = json.loads(read_source(Path(path), path).text)
        if data["version"] > VERSION:
            message = f"this baseline has format {data['version']}, and this Construct reads format {VERSION}"
            raise Failure(Diagnostic("newer-version", message, file_span(path), "upgrade construct-policy"))
        return Counter((one["path"], one["code"], one["text"]) for one in data["findings"])
    except (ValueError, KeyError, TypeError, RecursionError):
        advice = "write it again with `--write-baseline`"
        raise Failure(
            Diagnostic("bad-baseline", "this is not a lint baseline", file_span(path), advice)
        ) from None
