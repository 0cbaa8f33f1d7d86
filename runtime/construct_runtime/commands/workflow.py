"""`construct workflow`"""

from collections.abc import Iterator

import click

from construct_runtime.commands.verbs import row, verb_command
from construct_runtime.embedded.workflows import VERB
from construct_runtime.policy import Document


def _render(data: Document) -> Iterator[str]:
    yield row("Workflow", f"{data['workflowType']} ({data['workflowId']})")
    yield row("Status", data["status"])
    yield row("Specialists", data["selectedRoles"])
    yield row("Model", data["modelResolution"]["selectedModel"])
    yield row("Mode", data["execution"]["executionMode"])
    yield row("Wrote", [write["store"] for write in data["durableWritesPerformed"]] or "nothing")
    yield from ("", data["outputs"]["note"], *data["recommendations"])


command = click.Group(
    commands={"invoke": verb_command(VERB, _render, argument="input")}, help="Plan workflows."
)
