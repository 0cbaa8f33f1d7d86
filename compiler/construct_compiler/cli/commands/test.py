import json
import sys
from pathlib import Path
from typing import Any

import click

from construct_compiler.compile import compile_project
from construct_compiler.diagnostics import Diagnostic, Failure, render, suggest
from construct_compiler.project import find_project
from construct_compiler.testing.junit import junit_xml
from construct_compiler.testing.runner import Result, Runner

_COVERED = "Covered: {rulesCovered} of {rules} rules, {conditionsCovered} of {conditions} conditions."


@click.command()
@click.argument("ids", nargs=-1)
@click.option("--coverage", is_flag=True, help="Show the rules and conditions that no test exercises.")
@click.option("--format", "form", type=click.Choice(["text", "json", "junit"]), default="text")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML here.")
def command(ids: tuple[str, ...], coverage: bool, form: str, as_json: bool, junit: Path | None) -> None:
    """Run the policy's `test` lines and scenarios, or those of the rules named.

    They run against the working policy, in a world of their own: no command is really run.
    """
    runner = Runner(compile_project(find_project()).checked())
    results = _chosen(list(runner.run()), ids)
    has_own_rules = any(one.rule.tier != "builtin" for one in runner.policy.checked)
    covered, gaps = runner.coverage.summary(builtin=not has_own_rules)
    if junit:
        junit.write_text(junit_xml(results), encoding="utf-8")
    if as_json or form == "json":
        report = {**_counts(results), "tests": list(map(_as_json, results))}
        click.echo(
            json.dumps({**report, "coverage": {**covered, "gaps": [gap.as_json() for gap in gaps]}}, indent=2)
        )
    elif form == "junit":
        click.echo(junit_xml(results))
    else:
        for diagnostic in [one.failure for one in results if one.failure] + (gaps if coverage else []):
            click.echo(render(diagnostic) + "\n")
        if coverage:
            click.echo(_COVERED.format(**covered))
        own = sum(1 for one in results if one.owner.tier != "builtin")
        counts = ", ".join(
            f"{count} {name}" for name, count in _counts(results).items() if count or name != "skipped"
        )
        click.echo(f"{counts} ({own} of your own, {len(results) - own} built in)")
    sys.exit(1 if any(one.failure for one in results) else 0)


def _chosen(results: list[Result], ids: tuple[str, ...]) -> list[Result]:
    """A run that tests nothing must not pass."""
    tested = {one.owner.id for one in results}
    missing = [
        Diagnostic("no-tests", f"`{one}` has no tests", help=suggest(one, tested))
        for one in ids
        if one not in tested
    ]
    if missing or not results:
        raise Failure(
            *missing
            or [Diagnostic("no-tests", "the policy has no tests", help="add a `test` line to a rule")]
        )
    return [one for one in results if not ids or one.owner.id in ids]


def _status(result: Result) -> str:
    return "failed" if result.failure else "skipped" if result.skipped else "passed"


def _counts(results: list[Result]) -> dict[str, int]:
    statuses = list(map(_status, results))
    return {status: statuses.count(status) for status in ("passed", "failed", "skipped")}


def _as_json(result: Result) -> dict[str, Any]:
    return {
        "rule": result.owner.id,
        "name": result.name,
        "path": result.test.span.path,
        "line": result.test.span.line,
        "status": _status(result),
        "message": result.failure.message if result.failure else result.skipped,
    }
