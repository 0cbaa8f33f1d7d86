import json
import sys
from pathlib import Path
from typing import Any

import click

from construct_compiler.explanation import explain
from construct_compiler.project import find_project
from construct_evaluator.effects import SUBJECTS

_COLOURS = {"deny": "red", "ask": "yellow", "warn": "yellow", "pass": "green"}


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.option("--as", "agent", metavar="ID", help="Act as this specialist.")
@click.option("--with", "text", metavar="TEXT", help="A write's content, a prompt or a final message.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.argument("effect", type=click.Choice(list(SUBJECTS)), metavar="EFFECT")
@click.argument("subject", nargs=-1, type=click.UNPROCESSED)
def command(
    agent: str | None, text: str | None, as_json: bool, effect: str, subject: tuple[str, ...]
) -> None:
    """Show the effects of an action, the verdict, and each rule that matched. Nothing is run.

    \b
      construct explain run "git push --force origin main"
      construct explain --as cx-qa write src/app.py

    EFFECT is run, read, write, fetch, call, dispatch, commit, push, prompt, start or stop.
    Exits 1 if the action would be denied or asked about.
    """
    if len(subject) > 1 and (effect != "run" or " " in subject[0] or subject[1] in ("--json", "--as")):
        # The subject is one word here, so what follows it can only be this command's own options.
        options = command.make_context("construct explain", [*subject[1:], effect, subject[0]]).params
        agent, text, as_json = (
            options["agent"] or agent,
            options["text"] or text,
            options["as_json"] or as_json,
        )
        subject = subject[:1]
    if effect == "run" and len(subject) > 1:
        import shlex

        subject = (shlex.join(subject),)
    report = explain(find_project(), effect, subject[0] if subject else None, text, agent, Path.cwd())
    click.echo(json.dumps(report, indent=2) if as_json else _as_text(report))
    sys.exit(1 if report["verdict"] in ("deny", "ask") else 0)


def _as_text(report: dict[str, Any]) -> str:
    lines = [click.style(report["verdict"], fg=_COLOURS[report["verdict"]], bold=True), "", "Effects"]
    for effect in report["effects"]:
        notes = ", ".join(effect["notes"])
        lines.append(f"  {effect['kind']:<8} {effect['subject']}" + (f"  ({notes})" if notes else ""))
    lines += ["", "Rules" if report["rules"] else "No rule matched."]
    for rule in report["rules"]:
        verdict = f"{rule['withheld']} (observing)" if rule["withheld"] else rule["verdict"]
        lines += [f"  {verdict:<8} {rule['kind']} {rule['rule']}  {rule['source']}", f"    {rule['message']}"]
        lines += [f"    - {line}" for line in (rule["action"], *rule["details"]) if line]
        lines += [f"    {rule['hint']}"] if rule["hint"] else []
    return "\n".join(lines)
