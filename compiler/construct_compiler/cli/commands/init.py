"""`construct init`"""

from dataclasses import replace
from pathlib import Path

import click

from construct_compiler.cli.output import json_option
from construct_compiler.cli.sync_report import print_json, print_report
from construct_compiler.config import DEFAULT_PROFILE, load_config
from construct_compiler.diagnostics import Diagnostic, Failure, suggest
from construct_compiler.doctor.parity import own_files
from construct_compiler.doctor.trust import first_use_steps
from construct_compiler.hosts.targets import HOSTS, target
from construct_compiler.ownership.claims import owned
from construct_compiler.ownership.disk import Disk
from construct_compiler.project import Project
from construct_compiler.sync.completeness import ignored_outputs
from construct_compiler.sync.report import Report
from construct_compiler.sync.setup import project_to_set_up, set_up
from construct_evaluator.checkouts import find_checkout


def _complete_hosts(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    start = typed[: typed.rfind(",") + 1]
    return [start + host for host in (*HOSTS, "all") if (start + host).startswith(typed)]


@click.command()
@click.argument(
    "directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--hosts",
    metavar="A,B|all",
    shell_complete=_complete_hosts,
    help=f"Any of {', '.join(HOSTS)}. By default, those already in use.",
)
@click.option(
    "--profile",
    metavar="ID",
    help=f"`{DEFAULT_PROFILE}` by default; `minimal` has the gates and no specialists.",
)
@click.option("--force", is_flag=True, help="Back up and replace files that are in the way.")
@json_option
def command(
    directory: Path | None, hosts: str | None, profile: str | None, force: bool, as_json: bool
) -> None:
    """Set up a repository: write the config, sync, and install the git hooks.

    Without DIR, that is the top of the repository you are in. Running it again is safe.
    """
    chosen = None if hosts is None else _parse_hosts(hosts)
    project = project_to_set_up(directory)
    try:
        report = set_up(project, chosen, profile, force)
    except Failure as failure:
        raise Failure(*(_for_init(diagnostic) for diagnostic in failure.diagnostics)) from None
    report.diagnostics += ignored_outputs(Disk(project.root), owned(project))
    if as_json:
        print_json(report)
        return
    _welcome(project, report)
    if directory is None and project.root != Path.cwd().resolve() and not report.changes:
        click.echo("To make this folder a project of its own, run `construct init .`")


def _parse_hosts(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split() or [text]
    choices = f"choose from {', '.join(HOSTS)}, or all"
    unknown = [name for name in names if name not in (*HOSTS, "all")]
    if unknown:
        raise Failure(
            *(
                Diagnostic("unknown-host", f"there is no host `{name}`", help=suggest(name, HOSTS) or choices)
                for name in unknown
            )
        )
    return [host for host in HOSTS if host in names or "all" in names]


def _for_init(diagnostic: Diagnostic) -> Diagnostic:
    return replace(
        diagnostic, help=diagnostic.help and diagnostic.help.replace("sync --force", "init --force")
    )


def _welcome(project: Project, report: Report) -> None:
    config = load_config(project)
    print_report(report)
    titles = ", ".join(target(host).title for host in config.hosts) or "no host"
    place = "" if project.root == Path.cwd().resolve() else f" in {project.root}"
    click.echo(f"\nConstruct is set up{place} for {titles}, with the profile `{config.profile}`.")
    if not report.changes:
        return
    steps = [
        "See a decision: construct explain run 'git push --force origin main'",
        "Write your own gates in .construct/org/policy/*.cx, then run `construct sync`.",
    ]
    if own_files(Disk(project.root), owned(project)):
        steps.append(
            "Your own agents, skills and rules are untouched. `construct import` gives them to every host."
        )
    if find_checkout(str(project.root)):
        steps.append("Commit the new files. Every clone then enforces the policy, with nothing to install.")
    else:
        steps.append("Outside git, nothing checks commits. After `git init`, run `construct sync`.")
    steps += first_use_steps(str(project.root), config.hosts)
    click.echo("\nNext:\n" + "\n".join(f"  - {step}" for step in steps))
