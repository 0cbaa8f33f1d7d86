"""`construct report`"""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from construct_compiler.authoring.report.page import as_page, report_data
from construct_compiler.base.files.writing import write_file
from construct_compiler.base.project import find_project, nearest_project
from construct_compiler.source.compile import Compilation, compile_project
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.system.plurals import counted

_COLUMNS = ("denied", "asked", "approved", "warned", "observed", "waived", "sessions")
_WIDTH = 100


@click.command()
@click.argument("exports", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the page.  [default: report.html in the state folder]",
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print the page's data, or the sums, and write nothing."
)
def command(exports: tuple[Path, ...], output: Path | None, as_json: bool) -> None:
    """Write one HTML page, which works offline: who may write where, the contracts, hosts and denials.

    With EXPORTS, files or folders from `construct audit export`, also sum up which rules speak, how often a
    question was approved, and which never speak.
    """
    project = nearest_project() if exports and not output else find_project()
    compilation = compile_project(project).checked() if project else None
    usage = _usage(exports, compilation) if exports else None
    if usage:
        click.echo(json.dumps(usage) if as_json else "\n".join(map(printable, _lines(usage))))
    if not compilation or (usage and as_json):
        return
    data = report_data(compilation)
    if as_json:
        click.echo(json.dumps(data))
        return
    file = (output or compilation.project.state / "report.html").resolve()
    write_file(file, as_page({**data, "usage": usage}).encode())
    click.echo(f"Wrote {file}")


def _usage(exports: tuple[Path, ...], compilation: Compilation | None) -> dict[str, Any]:
    from construct_compiler.authoring.report.usage import usage_in

    if compilation is None:
        return usage_in(exports, None)
    kinds = ("gates", "fences", "contracts")
    return usage_in(exports, [rule["id"] for kind in kinds for rule in compilation.bundle[kind]])


def _lines(usage: dict[str, Any]) -> Iterator[str]:
    span = f", {usage['from']} to {usage['to']}" if usage["events"] else ""
    yield (
        f"{counted(usage['events'], 'event')} of {counted(usage['sessions'], 'session')} "
        f"in {counted(usage['exports'], 'export')}{span}."
    )
    if usage["duplicates"]:
        yield f"Counted once: {counted(usage['duplicates'], 'repeated event')}."
    if usage["damaged"]:
        yield f"Left out: {counted(usage['damaged'], 'damaged line')}."
    yield ""
    yield from _table(usage["rules"]) if usage["rules"] else ["No rule spoke."]
    yield ""
    if usage["silent"] is None:
        yield "Run this in the project to see which of its rules never spoke."
    elif usage["silent"]:
        text = f"Never spoke ({len(usage['silent'])}): {', '.join(usage['silent'])}"
        yield from textwrap.wrap(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _table(rules: list[dict[str, Any]]) -> Iterator[str]:
    width = max(len("rule"), *(len(rule["rule"]) for rule in rules))
    yield "rule".ljust(width) + "".join(f"{name:>11}" for name in _COLUMNS)
    for rule in rules:
        cells = {name: f"{rule[name]:,}" if rule[name] else "-" for name in _COLUMNS}
        if rule["asked"]:
            cells["approved"] = f"{rule['approved']:,} ({min(rule['approved'] / rule['asked'], 1):.0%})"
        yield rule["rule"].ljust(width) + "".join(f" {cell:>10}" for cell in cells.values())
