"""Makes a command from a verb. Values reach it unchecked, so that its errors are those of every surface."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import click

from construct_compiler.diagnostics import MAX_SOURCE_BYTES
from construct_runtime.embedded.envelope import Verb, answer, exit_status
from construct_runtime.embedded.fields import Field
from construct_runtime.policy import Document

Renderer = Callable[[Document], Iterator[str]]
_METAVARS = {str: "TEXT", int: "N", list: "A,B", dict: "JSON"}


def verb_command(verb: Verb, render: Renderer, argument: str = "", piped: str = "") -> click.Command:
    """`argument` names the field that loose words fill, and `piped` the one that standard input may fill."""

    def run(as_json: bool, words: tuple[str, ...] = (), **options: Any) -> None:
        request = {field.name: value_of(field, options.get(field.spelt("_"))) for field in verb.fields}
        if words and request[argument] is not None:
            raise click.UsageError("the text is given twice")
        if words:
            request[argument] = " ".join(words)
        if piped and request[piped] is None and not request.get("filePath") and not sys.stdin.isatty():
            stream = click.open_file("-", encoding="utf-8-sig", errors="replace")
            request[piped] = stream.read(MAX_SOURCE_BYTES + 1) or None
        show(answer(verb, request, "cli"), as_json, render)

    params: list[click.Parameter] = [option_for(field) for field in verb.fields]
    params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print the envelope as JSON."))
    params += [click.Argument(["words"], nargs=-1, metavar="[TEXT]")] if argument else []
    return click.Command(None, params=params, callback=run, help=verb.description)


def show(response: Document, as_json: bool, render: Renderer) -> None:
    """Print an envelope, and exit if it is an error."""
    status = exit_status(response)
    if as_json:
        click.echo(json.dumps(response, indent=2))
    else:
        _show_text(response, status, render)
    if status:
        sys.exit(status)


def _show_text(response: Document, status: int, render: Renderer) -> None:
    data = response["data"]
    for warning in response["warnings"]:
        click.echo(_printable(f"warning: {warning}"), err=True)
    for error in (data.get("errors") or [data["error"]]) if status else ():
        click.echo(_printable(f"error[{error['code']}]: {error.get('message') or error['reason']}"), err=True)
        if error["remediation"]:
            click.echo(_printable(f"  help: {error['remediation']}"), err=True)
    for line in () if status else render(data):
        click.echo(_printable(line))


def row(label: str, value: object) -> str:
    shown = ", ".join(map(str, value)) if isinstance(value, list) else value
    return f"{label:<12}{shown or 'none'}"


def _printable(line: str) -> str:
    """A dropped file's control characters must not reach the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)


def option_for(field: Field) -> click.Option:
    flags = [*filter(None, [field.flag]), f"--{field.spelt('-')}"]
    if field.kind is bool:
        switches = [f"{flag}/--no-{flag[2:]}" for flag in flags]
        return click.Option([*switches, field.spelt("_")], default=None, help=field.help)
    metavar = "|".join(field.choices) or _METAVARS[field.kind]
    return click.Option(
        [*flags, field.spelt("_")], multiple=field.kind is list, metavar=metavar, help=field.help
    )


def value_of(field: Field, given: Any) -> Any:
    if field.kind is list:
        return [item.strip() for one in given for item in one.split(",") if item.strip()] if given else None
    if field.kind in (int, dict) and given is not None:
        with suppress(ValueError, RecursionError):
            return json.loads(given)
    return given
