"""A file lies in a host's folder under a name that the host does not read."""

import os
from collections.abc import Iterator

from construct_compiler.lint.model import File, Finding
from construct_compiler.lint.roles import is_overview, place_of

SEVERITY = "error"
KINDS = ("misplaced", "skill")


def check(file: File) -> Iterator[Finding]:
    name = os.path.basename(file.path)
    if file.kind == "skill":
        if name != "SKILL.md" and not file.role.is_source:
            yield Finding(f"hosts do not load a skill from `{name}`", help="rename it to SKILL.md")
        return
    # Notes and shared text are kept in these folders on purpose.
    place = place_of(file.role)
    if not file.fields and (is_overview(name) or place.kind == "skill"):
        return
    if place.kind != "skill":
        message = f"{file.target.title} reads only `*{place.suffix}` files in {place.path}"
        yield Finding(message, help=f"save it as `{file.stem}{place.suffix}`")
    elif "description" in file.fields:
        message = f"{file.target.title} does not load `{name}` as a skill"
        yield Finding(message, help=f"move it to {place.path}/NAME/SKILL.md")
