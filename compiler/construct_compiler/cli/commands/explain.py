"""`construct explain`"""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from construct_compiler.analysis.testing.fired_triggers import firing_lines
from construct_compiler.analysis.testing.supposed_past import EARLIER
from construct_compiler.authoring.confinement import IN_WORDS
from construct_compiler.authoring.explain import explain
from construct_compiler.base.project import find_project
from construct_compiler.cli.output import echo_result, json_option
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.model.effects import SUBJECTS
from construct_evaluator.system import jsonio

_COLOURS = {"deny": "red", "ask": "yellow", "warn": "yellow", "pass": "green"}


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.option("--as", "agent", metavar="ID", help="Act as this specialist.")
@click.option("--with", "text", metavar="TEXT", help="A write's content, a prompt or a final message.")
@click.option(
    "--after",
    type=(click.Choice(list(EARLIER)), str),
    multiple=True,
    metavar="WHAT SUBJECT",
    help=f"Suppose that this came earlier in the session: {', '.join(EARLIER)}.",
)
@click.option("--input", "tool_input", type=jsonio.loads, metavar="JSON", help="The tool's input.")
@json_option
@click.argument("effect", type=click.Choice(list(SUBJECTS)), metavar="EFFECT")
@click.argument("subject", nargs=-1, type=click.UNPROCESSED)
def command(
    agent: str | None,
    text: str | None,
    after: tuple[tuple[str, str], ...],
    tool_input: Any,
    as_json: bool,
    effect: str,
    subject: tuple[str, ...],
) -> None:
    """Show the effects of an action, the verdict, and each rule that matched. Nothing is run.

    \b
      construct explain run "git push --force origin main"
      construct explain --as cx-qa write src/app.py

    EFFECT is run, read, write, fetch, call, dispatch, commit, push, prompt, start or stop.
    Exits 1 if the action would be denied or asked about.
    """
    words, options = _parted(effect, subject)
    if options:
        late = command.make_context("construct explain", [*options, effect]).params
        agent, text, as_json = late["agent"] or agent, late["text"] or text, late["as_json"] or as_json
        after, tool_input = after + late["after"], late["tool_input"] or tool_input
    if words[1:] and (effect != "run" or " " in words[0]):
        raise click.UsageError(f"`{effect}` takes one subject; put all of it in one pair of quotes")
    one_subject = shlex.join(words) if words[1:] else words[0] if words else None
    report = explain(find_project(), effect, one_subject, text, agent, Path.cwd(), after, tool_input)
    echo_result(as_json, report, _as_text(report))
    sys.exit(1 if report["verdict"] in ("deny", "ask") else 0)


def _parted(effect: str, words: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The subject's words, and this command's own options after them. An unquoted command keeps its own."""
    is_unquoted = effect == "run" and bool(words) and " " not in words[0]
    for at, word in enumerate(words[:2] if is_unquoted else words):
        if word.partition("=")[0] in ("--as", "--with", "--after", "--input", "--json"):
            return words[:at], words[at:]
    return words, ()


def _as_text(report: dict[str, Any]) -> str:
    heading = click.style(report["verdict"], fg=_COLOURS[report["verdict"]], bold=True)
    lines = ["", "Effects"]
    for effect in report["effects"]:
        notes = ", ".join(effect["notes"])
        lines.append(f"  {effect['kind']:<8} {effect['subject']}" + (f"  ({notes})" if notes else ""))
    lines += ["", "Rules" if report["rules"] else "No rule matched."]
    for rule in report["rules"]:
        verdict = f"{rule['withheld']} (observing)" if rule["withheld"] else rule["verdict"]
        lines += [f"  {verdict:<8} {rule['kind']} {rule['rule']}  {rule['source']}", f"    {rule['message']}"]
        lines += [f"    - {line}" for line in (rule["action"], *rule["details"]) if line]
        lines += [f"    {rule['hint']}"] if rule["hint"] else []
        if rule["inScript"]:
            lines.append(f"    In a script: {IN_WORDS[rule['inScript']]}.")
    lines += firing_lines(report["triggers"])
    return "\n".join([heading, *map(printable, lines)])
