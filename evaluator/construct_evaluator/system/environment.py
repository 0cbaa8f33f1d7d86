"""The environment of programs whose output is read, and not shown."""

from __future__ import annotations

import os


def colourless() -> dict[str, str]:
    """JSON in colour does not parse, and to an agent the codes are noise."""
    forcing = ("CLICOLOR_FORCE", "FORCE_COLOR", "GH_FORCE_TTY")
    return {name: value for name, value in os.environ.items() if name not in forcing} | {"NO_COLOR": "1"}
