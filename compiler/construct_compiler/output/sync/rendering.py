"""Compiles a project into every output that it should have."""

from typing import NamedTuple

from construct_compiler.base.diagnostics import Diagnostic, Failure, errors_in
from construct_compiler.base.files.disk import Disk
from construct_compiler.base.project import Project
from construct_compiler.output.checks.checkout import require_checked_out, require_shared, require_sources
from construct_compiler.output.checks.observing import observed_groups
from construct_compiler.output.emit.generated import folding_blocks, generated_files
from construct_compiler.output.emit.host_files import emit_hosts
from construct_compiler.output.emit.settings.hooks import wire_hooks
from construct_compiler.output.hosts.local_hosts import with_local_wiring
from construct_compiler.output.outputs import Output
from construct_compiler.source.compile import Compilation, compile_project
from construct_compiler.source.config import Config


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
    host_files, gaps = emit_hosts(compilation)
    if errors_in(gaps):
        raise Failure(*errors_in(gaps))
    hooks = wire_hooks(compilation)
    outputs = [*generated_files(compilation, disk), *host_files, *hooks, *folding_blocks(disk, host_files)]
    require_checked_out(disk, (output.path for output in (*host_files, *hooks)))
    outputs = with_local_wiring(outputs, compilation.config)
    return Rendering(
        compilation, outputs, [*compilation.diagnostics, *gaps, *observed_groups(compilation.policy)]
    )
