"""`construct models`"""

from collections.abc import Iterator

import click

from construct_runtime.commands.verbs import row, verb_command
from construct_runtime.embedded.models import VERB
from construct_runtime.policy import Document


def _render(data: Document) -> Iterator[str]:
    yield row("Model", data["selectedModel"])
    yield row("Provider", data["selectedProvider"])
    yield row("Tier", data["requestedTier"])
    yield row(
        "Source", list(filter(None, (data["resolutionSource"], data["tierSource"], data["fallbackReason"])))
    )


command = click.Group(commands={"resolve": verb_command(VERB, _render)}, help="Choose models.")
