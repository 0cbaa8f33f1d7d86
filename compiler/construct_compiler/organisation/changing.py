"""Changes to a project's sources and config that are kept only if the result compiles."""

from collections.abc import Mapping
from typing import Any

from construct_compiler.compile import compile_project
from construct_compiler.config import edit_config
from construct_compiler.diagnostics import Diagnostic, Failure, errors_in, file_span
from construct_compiler.ownership.disk import write_atomically
from construct_compiler.project import Project
from construct_compiler.sync.report import Report
from construct_compiler.sync.run import sync_project
from construct_compiler.tiers import Tier


def reconfigure(project: Project, keys: tuple[str, ...], value: Any) -> Report:
    """Set one value in the config and sync. If the sync fails, the config is as it was."""
    before = project.config.read_bytes()
    edit_config(project, keys, value)
    try:
        return sync_project(project)
    except Failure:
        write_atomically(project.config.resolve(), before)
        raise


def add_sources(project: Project, tier: Tier, texts: Mapping[str, str]) -> list[str]:
    """Create files in a tier, never replacing one. Returns their paths as messages show them."""
    files = {tier.root / path: text for path, text in texts.items()}
    for file in files:
        if file.exists() or file.is_symlink():
            advice = "edit it, or choose another id"
            raise Failure(
                Diagnostic("already-exists", "the file exists", file_span(tier.shown(file)), advice)
            )
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, text.encode())
    try:
        errors = errors_in(compile_project(project).diagnostics)
        if errors:
            raise Failure(*errors)
    except Failure:
        for file in files:
            file.unlink()
        raise
    return [tier.shown(file) for file in files]
