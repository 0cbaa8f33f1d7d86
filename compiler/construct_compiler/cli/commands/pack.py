"""`construct pack`"""

import re
import shlex
from dataclasses import asdict

import click

from construct_compiler.authoring.known_names import check_known
from construct_compiler.authoring.new_sources import compile_here
from construct_compiler.base.diagnostics import Diagnostic, Failure
from construct_compiler.base.project import Project, find_project
from construct_compiler.cli.output import echo_result, json_option
from construct_compiler.cli.sync_report import conclude
from construct_compiler.output.sync.configure import reconfigure
from construct_compiler.source import packs
from construct_compiler.source.config import PackPin, load_config
from construct_compiler.source.corpus.names import safe_id

_REVISION = click.option(
    "--ref", default="HEAD", help="A branch, tag or commit. The default branch otherwise."
)


@click.group()
def command() -> None:
    """Share policy and specialists between repositories.

    A pack is a git repository laid out like .construct/org/. The config pins it to one commit.
    """


@command.command()
@click.argument("url")
@click.option("--name", help="What to call it here. By default, the repository's name.")
@_REVISION
@click.option(
    "--path", default="", metavar="FOLDER", help="The folder in that repository that holds the pack."
)
@json_option
def add(url: str, name: str | None, ref: str, path: str, as_json: bool) -> None:
    """Fetch a pack, pin it and sync."""
    project = find_project()
    if re.match(r"\s*https?://[^/]*@", url, re.IGNORECASE):
        message = "the address holds a credential, and the config is committed"
        raise Failure(Diagnostic("pack-credential", message, help="use ssh or a git credential helper"))
    name = safe_id(name or url.rstrip("/").removesuffix(".git").rpartition("/")[2]).replace("_", "-")
    if name in load_config(project).packs:
        advice = f"run `construct pack update {name}`, or give another --name"
        raise Failure(Diagnostic("already-exists", f"there is a pack `{name}` already", help=advice))
    _pin(project, name, url, ref, path, as_json)


@command.command()
@click.argument("name")
@_REVISION
@json_option
def update(name: str, ref: str, as_json: bool) -> None:
    """Move a pack's pin to another commit and sync."""
    project = find_project()
    pin = _existing(project, name)
    _pin(project, name, pin.git, ref, pin.path, as_json)


@command.command()
@click.argument("name")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Stop using a pack and sync."""
    project = find_project()
    _existing(project, name)
    report = reconfigure(project, {("packs", name): None})
    conclude(report, as_json, f"Removed the pack `{name}`.", pack={"name": name})


@command.command("list")
@json_option
def list_packs(as_json: bool) -> None:
    """Show each pack's pin, and whether this clone has fetched it."""
    project = find_project()
    rows = [
        {"name": name, **asdict(pin), "fetched": packs.folder_of(project, pin.commit, pin.path).is_dir()}
        for name, pin in load_config(project).packs.items()
    ]
    lines = [
        f"{row['name']}  {row['commit'][:12]}  {row['git']} {row['path']}".rstrip()
        + ("" if row["fetched"] else "  (the next sync fetches it)")
        for row in rows
    ]
    empty = "No packs. Add one with `construct pack add URL`."
    echo_result(as_json, {"packs": rows}, "\n".join(lines) or empty)


def _pin(project: Project, name: str, url: str, revision: str, path: str, as_json: bool) -> None:
    pin = PackPin(git=url, commit=packs.fetch(project, name, url, revision, path), path=path)
    stated = {key: value for key, value in asdict(pin).items() if value}
    report = reconfigure(project, {("packs", name): stated})
    policy = compile_here().policy
    facts = policy.filled.get("fact", {})
    runs = {
        id: policy.values["fact"][id]["run"]
        for id, one in facts.items()
        if one.span_at().path.startswith(f"{name}:")
    }
    lines = [f"The pack `{name}` is pinned to {pin.commit[:12]}. Read the diff before you commit it."]
    lines += [f"When a hook needs it, its fact `{id}` runs: {shlex.join(run)}" for id, run in runs.items()]
    triggers = {
        one.rule.id: one.lowered["message"]
        for one in policy.checked
        if "run" in one.lowered and one.rule.span.path.startswith(f"{name}:")
    }
    lines += [f"After a tool call, its trigger `{id}` runs: {run}" for id, run in triggers.items()]
    pack = {"name": name, **asdict(pin), "facts": runs, "triggers": triggers}
    conclude(report, as_json, "\n".join(lines), pack=pack)


def _existing(project: Project, name: str) -> PackPin:
    pins = load_config(project).packs
    check_known("pack", [name], pins, "see `construct pack list`", called="shared pack")
    return pins[name]
