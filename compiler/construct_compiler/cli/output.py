"""What the commands share in how they report."""

import json
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def echo_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2))
