"""`construct capability`"""

from collections.abc import Iterator

import click

from construct_runtime.commands.verbs import row, verb_command
from construct_runtime.embedded.capabilities import VERB
from construct_runtime.policy import Document


def _render(data: Document) -> Iterator[str]:
    yield row("Contract", data["contractVersion"])
    yield row("Profile", data["profile"])
    yield row("Specialists", [role["id"] for role in data["roles"]])
    yield row("Workflows", [workflow["type"] for workflow in data["workflows"]])
    yield row("Skills", [skill["id"] for skill in data["skills"]])
    yield row("Rules", len(data["policies"]))
    yield row("Providers", [one["id"] for one in data["models"]["providers"] if one["configured"]])


command = click.Group(
    commands={"describe": verb_command(VERB, _render)}, help="Discover what Construct offers."
)
