"""`construct status`"""

from typing import Any

import click

from construct_compiler.authoring.report.overview import overview
from construct_compiler.base.project import find_project
from construct_compiler.cli.output import echo_json, json_option
from construct_compiler.source.compile import Compilation, compile_project
from construct_evaluator.bundle.format import BundleError
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.system.plurals import counted

_DENIALS_SHOWN = 5


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Summarise the policy, where it holds, and recent denials. `construct report` is the long form."""
    compilation = compile_project(find_project()).checked()
    facts = {**overview(compilation), "synced": _is_synced(compilation)}
    facts["stateDir"] = str(compilation.project.state)
    if as_json:
        echo_json(facts)
        return
    for label, lines in _rows(facts).items():
        for index, line in enumerate(lines):
            click.echo(click.style(f"{'' if index else label:<10}", bold=True) + printable(line))


def _is_synced(compilation: Compilation) -> bool:
    try:
        return load_bundle(str(compilation.project.root)).hash == compilation.loaded().hash
    except BundleError:
        return False


def _rows(facts: dict[str, Any]) -> dict[str, list[str]]:
    rules = {"gate": len(facts["gates"]), "fence": facts["fences"], "contract": len(facts["contracts"])}
    counts = ", ".join(counted(number, kind) for kind, number in rules.items())
    specialists = [one for one in facts["specialists"] if one != facts["persona"]]
    no_denials = f"none in the last {facts['records']:,} records" if facts["records"] else "none"
    waiting = facts["approvals"]
    return {
        "Profile": [
            f"{facts['profile']}: {', '.join(facts['packs']) or 'no packs'}; "
            + counted(len(specialists), "specialist")
            + (" and a persona" if facts["persona"] else "")
        ],
        "Policy": [counts] if facts["synced"] else [counts, "not yet in force: run `construct sync`"],
        "Observing": _observing(facts["gates"]),
        "Disabled": [
            f"{one['id']}{one['until'] and ' until ' + one['until']}: {one['reason']}"
            for one in facts["disabled"]
        ],
        "Hosts": [f"{host['title']}: fences {host['Fences']}" for host in facts["hosts"]],
        "Git": [facts["gitProblem"]] if facts["gitProblem"] else [],
        "Waiting": [f"{waiting} to approve: see `construct approve`"] if waiting else [],
        "Denials": _most_frequent(facts["denials"]) or [no_denials],
        "Observed": _most_frequent(facts["observed"]),
    }


def _observing(gates: list[dict[str, Any]]) -> list[str]:
    names = [gate["id"] for gate in gates if "observing" in gate["notes"]]
    if len(names) <= _DENIALS_SHOWN:
        return names
    origins = dict.fromkeys(gate["origin"] for gate in gates if "observing" in gate["notes"])
    return [f"{len(names)} of {len(gates)} gates stop nothing, from {', '.join(origins)}"]


def _most_frequent(stops: list[dict[str, Any]]) -> list[str]:
    return [f"{one['count']:>4}  {one['verdict']:<4}  {one['rule']}" for one in stops[:_DENIALS_SHOWN]]
