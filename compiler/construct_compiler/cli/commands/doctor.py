"""`construct doctor`"""

import textwrap

import click

from construct_compiler.base.diagnostics import errors_in, render
from construct_compiler.base.project import find_project
from construct_compiler.cli.output import echo_json, json_option
from construct_compiler.output.doctor.run import Check, examine

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}
_MAX_SHOWN = 20


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Find whatever keeps the policy from being enforced, and say how to fix it.

    It checks for drift, a stale bundle, differences between hosts, and hooks that are disabled or not yet
    trusted. It also sends a harmless call, which must be denied, through each host's installed hook,
    and has the kernel refuse a harmless write. Exits 1 if it finds an error.
    """
    checks = []
    for check in examine(find_project()):
        checks.append(check)
        if not as_json:
            _show(check)
    findings = [finding for check in checks for finding in check.findings]
    errors, warnings = len(errors_in(findings)), sum(one.severity == "warning" for one in findings)
    if as_json:
        listed = [{"name": one.name, "status": _status(one), "summary": _summary(one)} for one in checks]
        found = [{"check": one.name, **finding.as_json()} for one in checks for finding in one.findings]
        echo_json({"ok": not errors, "checks": listed, "diagnostics": found})
    elif errors or warnings:
        click.echo(f"\nErrors: {errors}. Warnings: {warnings}.")
    else:
        click.echo("\nNo problems found.")
    raise SystemExit(1 if errors else 0)


def _status(check: Check) -> str:
    severities = {finding.severity for finding in check.findings}
    return next((severity for severity in ("error", "warning") if severity in severities), "ok")


def _summary(check: Check) -> str:
    against = errors_in(check.findings) if check.well_despite_warnings else check.findings
    return "" if against else check.when_well


def _show(check: Check) -> None:
    status = _status(check)
    label = click.style(status.ljust(8), fg=_COLOURS[status])
    click.echo(f"{label}{check.name:<10}{_summary(check)}".rstrip())
    for finding in check.findings[:_MAX_SHOWN]:
        click.echo(textwrap.indent(render(finding), " " * 8))
    if check.findings[_MAX_SHOWN:]:
        click.echo(f"{'':8}... and {len(check.findings) - _MAX_SHOWN} more; `--json` lists them all")
