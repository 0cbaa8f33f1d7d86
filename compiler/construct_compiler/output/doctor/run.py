"""The examinations that `construct doctor` runs. It repairs nothing: each finding names its fix."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from tempfile import TemporaryDirectory

from construct_compiler.base.diagnostics import Diagnostic, Failure, Severity, file_span, listed
from construct_compiler.base.files import tracking
from construct_compiler.base.files.disk import Disk
from construct_compiler.base.files.locking import locked
from construct_compiler.base.project import EVALUATOR, STATE, USER_BUNDLE_PATH, Project
from construct_compiler.output.checks.checkout import ignored_outputs
from construct_compiler.output.checks.fresh_clones import unguarded_clones
from construct_compiler.output.checks.unread_text import cut_off_instructions, misplaced_sources
from construct_compiler.output.ci.places import stale_pins
from construct_compiler.output.doctor.confinement import prove_confinement
from construct_compiler.output.doctor.coverage import postconditions
from construct_compiler.output.doctor.parity import check_parity
from construct_compiler.output.doctor.probe import probe
from construct_compiler.output.hosts.health import disabled_here_or_in_clones
from construct_compiler.output.hosts.local_hosts import shared_hosts, unwired_hosts
from construct_compiler.output.hosts.trust import check_trust
from construct_compiler.output.ownership.originals import load_originals
from construct_compiler.output.ownership.owned_files import OwnedFiles
from construct_compiler.output.ownership.plan import Plan, Planner
from construct_compiler.output.sync.rendering import Rendering, render_project
from construct_compiler.source.config import Config, load_config
from construct_compiler.source.host_tables.raw import health_table, hook_table
from construct_compiler.source.host_tables.targets import target
from construct_evaluator.bundle.format import BUNDLE_PATH
from construct_evaluator.git import install as git_hooks
from construct_evaluator.hosts.installation.versions import installed_version, outdated
from construct_evaluator.system.checkouts import find_checkout

_VERSION_TIMEOUT = 20.0
_SYNC = "run `construct sync`"


@dataclass
class Check:
    name: str
    when_well: str
    findings: list[Diagnostic] = field(default_factory=list)
    well_despite_warnings: bool = False


def examine(project: Project) -> Iterator[Check]:
    """Raises Failure only if the config cannot be read. With broken sources the other checks still run."""
    disk, config = Disk(project.root), load_config(project)
    hosts = config.hosts
    with locked(project.root):
        owned = OwnedFiles(disk)
        try:
            rendering = render_project(project)
        except Failure as failure:
            checks = [Check("sources", "", [_with_advice(one) for one in failure.diagnostics])]
            gaps = []
        else:
            gaps = [one for one in rendering.diagnostics if one.code == "host-gap"]
            checks = list(_against_sources(owned, rendering, gaps))
    yield from checks
    differences = [*check_parity(disk, hosts, owned.records), *map(_with_advice, gaps)]
    yield Check("parity", "every host gets the same", differences)
    clones = "clones will be guarded"
    if local := [target(host).title for host in hosts if host not in shared_hosts(config)]:
        clones = f"a clone needs `construct sync` for {', '.join(local)}"
    summary = f"commits are checked, and {clones}" if hosts else "commits are checked"
    yield Check("git", summary, list(_git(project, config, owned)))
    for host in hosts:
        findings = list(_host(disk.root, host))
        yield Check(host, "its installed hook denied a test call", findings, well_despite_warnings=True)
    yield Check("confine", *prove_confinement(disk.root, config))


def _against_sources(owned: OwnedFiles, rendering: Rendering, gaps: list[Diagnostic]) -> Iterator[Check]:
    disk = owned.disk
    warnings = [_with_advice(one) for one in rendering.diagnostics if one not in gaps]
    yield Check("sources", "they compile", [*warnings, *misplaced_sources(disk), *cut_off_instructions(disk)])
    try:
        notes = owned.check_release(force=False)
        plan = Planner(owned, load_originals(disk)).sync(rendering.outputs)
    except Failure as failure:
        yield Check("drift", "", list(failure.diagnostics))
    else:
        yield Check("bundle", "it matches the sources", [*notes, *_stale_bundle(plan)])
        yield Check("drift", "every generated file is as sync would write it", list(_drift(plan)))
    yield Check("contracts", postconditions(rendering.compilation.bundle).summary())


def _with_advice(diagnostic: Diagnostic) -> Diagnostic:
    return diagnostic if diagnostic.help else replace(diagnostic, help=f"change the source, then {_SYNC}")


def _stale_bundle(plan: Plan) -> Iterator[Diagnostic]:
    changed = {change.path for change in plan.changes if change.drift}
    for path in sorted(changed & {BUNDLE_PATH, USER_BUNDLE_PATH}):
        message = "the policy in force is not the one in the sources"
        yield Diagnostic("stale-bundle", message, file_span(path), _SYNC)
    if any(path.startswith(EVALUATOR) for path in changed):
        message = "the copy of the evaluator is not this release's"
        yield Diagnostic("stale-evaluator", message, file_span(EVALUATOR), _SYNC)


def _drift(plan: Plan) -> Iterator[Diagnostic]:
    yield from plan.errors + plan.objections + plan.notes
    if plan.owned.pending:
        yield Diagnostic("interrupted-sync", "the last sync did not finish", help=_SYNC)
    explained = {BUNDLE_PATH, *(one.span.path for one in plan.objections if one.span)}
    changes = [one for one in plan.changes if one.drift and not one.path.startswith((EVALUATOR, STATE))]
    changes = [one for one in changes if one.path not in explained]
    if committed := [change.path for change in changes if not change.local]:
        yield Diagnostic("drift", f"out of date: {listed(committed)}", help=f"{_SYNC} and commit the result")
    local = [change.path for change in changes if change.local]
    tracked = tracking.tracked(plan.owned.disk.root, local)
    if local := [path for path in local if path not in tracked]:
        message = f"this machine's own files are missing or out of date: {listed(local)}"
        yield Diagnostic("local-drift", message, help=_SYNC, severity="warning")


def _git(project: Project, config: Config, owned: OwnedFiles) -> Iterator[Diagnostic]:
    disk = owned.disk
    if find_checkout(disk.root) is None:
        message = "this is not a git repository, so nothing checks commits"
        yield Diagnostic("no-git", message, help=f"run `git init`, then {_SYNC}", severity="warning")
        return
    if problem := git_hooks.problem(disk.root):
        yield Diagnostic("no-git-hooks", problem, help=_SYNC)
    yield from unguarded_clones(project)
    yield from unwired_hosts(disk, config)
    yield from ignored_outputs(disk, owned.records, config)
    yield from stale_pins(project.root)


def _host(root: str, host: str) -> Iterator[Diagnostic]:
    yield from disabled_here_or_in_clones(root, [host], thorough=True)
    yield from _version(root, host)
    yield from check_trust(root, host)
    if problem := probe(host, root):
        message = f"{target(host).title}'s hook did not deny a test call: {problem}"
        yield Diagnostic("probe-failed", message, help=f"{_SYNC}, and check that `python3` is 3.9 or later")


def _version(root: str, host: str) -> Iterator[Diagnostic]:
    """Names a host on PATH that is older than its least version."""
    demand = hook_table(host)["version"]
    # Some hosts make their home folder when asked for the version, and would then look used.
    variable = health_table(host).get("scratch_home")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        environment = os.environ | ({variable: scratch} if variable else {})
        version = installed_version(demand, root, environment, _VERSION_TIMEOUT)
    if sentence := outdated(demand, version):
        message, _, advice = sentence.rpartition("; ")
        severity: Severity = "error" if "lacks" in demand else "warning"
        yield Diagnostic("old-host", message, help=advice, severity=severity)
