"""`construct execution`"""

from collections.abc import Iterator

import click

from construct_runtime.commands.verbs import row, verb_command
from construct_runtime.embedded.execution import VERB
from construct_runtime.policy import Document


def _render(data: Document) -> Iterator[str]:
    yield row("Mode", data["executionMode"])
    yield row("Model", data["selectedModel"])
    yield row("Active", data["constructCapabilitiesActive"])
    yield row("Degraded", data["degradationReason"] or "no")
    if error := data["modelResolution"]["error"]:
        yield row("To repair", error["remediation"])


command = click.Group(commands={"resolve": verb_command(VERB, _render)}, help="Preview how work would run.")
