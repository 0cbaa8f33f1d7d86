"""Compiles a project into every output that it should have."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import construct_compiler
import construct_evaluator
from construct_compiler.compile import Compilation, compile_project
from construct_compiler.config import SCHEMA_PATH, Config
from construct_compiler.diagnostics import Diagnostic, Failure, errors_in
from construct_compiler.emit.hosts import emit_hosts
from construct_compiler.emit.wiring import wire_hooks
from construct_compiler.organisation.schemas import schema_outputs
from construct_compiler.outputs import Block, File, Output
from construct_compiler.ownership.disk import GENERATED, IGNORE_FILE, PRETTIER_FILE, SKIP_PRETTIER, Disk
from construct_compiler.project import Project
from construct_compiler.sync.completeness import require_checked_out, require_shared, require_sources
from construct_evaluator.bundle import BUNDLE_PATH, USER_BUNDLE_PATH
from construct_evaluator.loader.compiler import sealed

EVALUATOR = f"{GENERATED}/construct_evaluator"
# Shipped, not derived at each sync, so that committed bytes do not depend on the version of pydantic.
CONFIG_SCHEMA = Path(construct_compiler.__file__).with_name("config.schema.json")

# The negations win over a project's own patterns, such as `generated/` or `state/`, higher up.
IGNORE_STATE = Block(IGNORE_FILE, "/state/\n!/generated/\n!/generated/**\n__pycache__/\n.DS_Store")
# Not `.py`, so that no formatter, type checker or edit of every Python file meets the evaluator's modules.
MODULE_ENDING = ".pysrc"
_ATTRIBUTES = f"""\
* text eol=lf
construct_evaluator/** linguist-generated
*{MODULE_ENDING} linguist-language=Python
"""
_LEVELS_SPREAD = 3


class Rendering(NamedTuple):
    compilation: Compilation
    outputs: list[Output]
    diagnostics: list[Diagnostic]


def render_project(project: Project, user_tier: bool = True, config: Config | None = None) -> Rendering:
    """Raises Failure if any source has an error, or is not as other clones have it."""
    disk = Disk(project.root)
    require_sources(disk)
    compilation = compile_project(project, user_tier=user_tier, config=config).checked()
    require_shared(disk, compilation.corpus)
    adapters, gaps = emit_hosts(compilation)
    if errors_in(gaps):
        raise Failure(*errors_in(gaps))
    hooks = wire_hooks(compilation)
    outputs = [
        *enforcement_files(compilation),
        File(SCHEMA_PATH, CONFIG_SCHEMA.read_bytes()),
        *schema_outputs(compilation),
        *adapters,
        *hooks,
    ]
    require_checked_out(disk, (output.path for output in (*adapters, *hooks)))
    return Rendering(compilation, outputs, compilation.diagnostics + gaps)


def enforcement_files(compilation: Compilation) -> list[Output]:
    """The bundle and the evaluator: all that a hook needs."""
    outputs: list[Output] = [
        IGNORE_STATE,
        # Search tools read this, so an agent's grep does not wade through the evaluator.
        File(f"{GENERATED}/.ignore", "*\n"),
        File(f"{GENERATED}/{PRETTIER_FILE}", SKIP_PRETTIER),
        File(f"{GENERATED}/.gitattributes", _ATTRIBUTES),
        File(BUNDLE_PATH, _json(compilation.bundle)),
    ]
    if compilation.user_bundle is not None:
        outputs.append(File(USER_BUNDLE_PATH, _json(compilation.user_bundle), local=True))
    package = Path(construct_evaluator.__file__).parent
    for path in Disk(package.parent).files_under(package.name):
        if path.endswith(".py"):
            module = sealed((package.parent / path).read_text(encoding="utf-8").encode())
            outputs.append(File(f"{GENERATED}/{path.removesuffix('.py')}{MODULE_ENDING}", module))
        elif path.endswith(".sh"):
            outputs.append(File(f"{GENERATED}/{path}", (package.parent / path).read_bytes()))
    return outputs


def _json(document: Any) -> str:
    return _spread(document, 0) + "\n"


def _spread(value: Any, depth: int) -> str:
    """A line for each field of a rule and each entry of a table, so that a diff shows what changed."""
    if depth == _LEVELS_SPREAD or not value or not isinstance(value, dict | list):
        return json.dumps(value)
    margin = "\n" + "  " * depth
    if isinstance(value, list):
        return "[" + ",".join(f"{margin}  {_spread(inner, depth + 1)}" for inner in value) + margin + "]"
    members = (f"{margin}  {json.dumps(key)}: {_spread(inner, depth + 1)}" for key, inner in value.items())
    return "{" + ",".join(members) + margin + "}"
