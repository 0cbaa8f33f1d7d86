"""A sync that compiles, plans and applies."""

from dataclasses import replace

from construct_compiler.diagnostics import Diagnostic, file_span
from construct_compiler.doctor.host_settings import disabled_hooks, project_settings
from construct_compiler.emit.targets import HOSTS, target
from construct_compiler.outputs import Output
from construct_compiler.ownership import tracking
from construct_compiler.ownership.adoption import load_originals
from construct_compiler.ownership.apply import apply_plan, remove_quietly, write_own
from construct_compiler.ownership.claims import APPLIED, Claims
from construct_compiler.ownership.disk import SYNC_STATE, Disk, is_ownable
from construct_compiler.ownership.plan import Planner
from construct_compiler.project import Project
from construct_compiler.sync.rendering import render_project
from construct_compiler.sync.report import Mode, Report, report_of
from construct_compiler.sync.stamp import STAMP, Stamp, fingerprint, freeze, state_notes


def sync_fully(project: Project, mode: Mode, force: bool, inputs: str) -> Report:
    """`inputs` was hashed before anything was read, so a source saved meanwhile spoils the stamp."""
    disk, checking = Disk(project.root), mode is Mode.CHECK
    claims = Claims(disk, with_local=not checking)
    notes = claims.check_release(force)
    consulted = _fingerprints(disk, _files_that_emitters_read())
    compilation, outputs, diagnostics = render_project(project, user_tier=not checking)
    outputs = [output for output in outputs if not (output.local and checking)]
    local = {disk.resolve(output.path) for output in outputs if output.local}
    local = set(filter(is_ownable, local))
    tracked = tracking.tracked(disk.root, {*local, SYNC_STATE})
    skipped = (local & tracked) - {
        disk.resolve(output.path) for output in outputs if tracked and not output.local
    }
    diagnostics += map(_tracked_local_file, sorted(skipped))
    set_aside = {path: claims.records.pop(path) for path in skipped if claims.of(path).local}
    wanted = [output for output in outputs if not (output.local and disk.resolve(output.path) in skipped)]
    originals = load_originals(disk)
    plan = Planner(disk, claims, originals).sync(wanted)
    plan.records |= set_aside
    report = report_of(plan, mode, force)
    if mode is Mode.WRITE:
        hidden = sorted(path for path, record in plan.records.items() if record.local and path not in skipped)
        # Hidden before they exist and until they are gone, so that `git add` never sees them.
        tracking.exclude(
            disk.root, {*hidden, *(path for path, record in claims.records.items() if record.local)}
        )
        report.backups = apply_plan(plan, disk, claims, originals)
        tracking.exclude(disk.root, hidden)
        consulted |= _fingerprints(disk, project_settings(disk.root, compilation.config.hosts))
        disabled = disabled_hooks(disk.root, compilation.config.hosts, with_home=False)
        diagnostics += [replace(diagnostic, severity="warning") for diagnostic in disabled]
        # The next sync must look for itself if there are notes to repeat, or if this one took over a
        # user's text, which changes what emitters read.
        if plan.notes or any(
            change.was and (change.backup or change.path in originals) for change in plan.changes
        ):
            remove_quietly(disk.absolute(STAMP))
        else:
            files = {disk.resolve(path): mark for path, mark in consulted.items()} | plan.outcome
            files[APPLIED] = fingerprint(disk, APPLIED)
            links = _links(disk, outputs, list(consulted))
            stamp = Stamp(
                inputs, files, links, hidden, sorted(tracked), state_notes(disk), freeze(diagnostics)
            )
            write_own(disk, STAMP, stamp.dump())
    report.diagnostics = notes + diagnostics + report.diagnostics
    return report


def _fingerprints(disk: Disk, paths: set[str]) -> dict[str, str]:
    return {path: fingerprint(disk, disk.resolve(path)) for path in sorted(paths)}


def _files_that_emitters_read() -> set[str]:
    tables = list(map(target, HOSTS))
    return {path for table in tables for path in (table.instructions.file, *table.settings.files)}


def _links(disk: Disk, outputs: list[Output], others: list[str]) -> dict[str, str]:
    paths = [*(output.path for output in outputs), *others]
    return {path: disk.resolve(path) for path in paths if disk.resolve(path) != path}


def _tracked_local_file(path: str) -> Diagnostic:
    message = f"`{path}` is for this machine alone, but git tracks it, so Construct leaves it as it is"
    advice = f"run `git rm --cached {path}` and then `construct sync`"
    return Diagnostic("tracked-local-file", message, file_span(path), advice, "warning")
