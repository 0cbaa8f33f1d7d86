"""The commands of `construct`: the compiler's own, and those that other packages add."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import click

_PLUGIN_GROUP = "construct.commands"
MAIN_AREA = "Start here"
_SUMMARIES = {
    MAIN_AREA: {
        "init": "Set up a repository: config, host adapters and git hooks",
        "sync": "Compile the policy and write each host's files",
        "explain": "Show what the policy says of a command or a write, and why",
        "test": "Run the tests and scenarios in the policy",
        "lint": "Check agent, skill, command, rule and policy files",
    },
    "Enforce": {
        "check": "Enforce the policy on staged changes or a range of commits",
        "approve": "Let one action through that the policy asked about",
        "undo": "Take back what an agent deleted, discarded or overwrote",
        "exec": "Run a command so that the kernel holds it to the policy",
        "audit": "Read, verify or export the log of decisions",
        "doctor": "Find whatever keeps the policy from being enforced",
        "contract": "Check a specialist's packet against its contracts",
        "artifact": "Validate, stamp and verify documents",
    },
    "Write policy": {
        "diff": "Prove whether the working policy is looser than a revision's",
        "replay": "Judge recorded sessions, or the log, under the working policy",
        "fmt": "Give policy files their one canonical layout",
        "status": "Summarise the policy in force and recent denials",
        "report": "Write a page on who may do what, or sum up a team's exported logs",
        "lsp": "Serve diagnostics and completion to an editor",
    },
    "Organise": {
        "import": "Adopt existing agents, rules, skills, commands and MCP servers",
        "specialist": "Create, list and show specialists",
        "team": "Create and list teams",
        "profile": "List profiles or switch to one",
        "pack": "Share policy and specialists between repositories",
        "install": "Add Construct's entries to your own host settings",
        "uninstall": "Remove what Construct wrote and restore your files",
    },
}


class Command(NamedTuple):
    """A row of the table. An entry point in the group `construct.commands` gives more rows."""

    name: str
    # The line of `construct --help` that names it.
    area: str
    summary: str
    # Imports the command, so that `--help` and the other commands need not.
    load: Callable[[], click.Command]


def all_commands() -> Iterator[Command]:
    """Ours come first, so that running one does not pay for the search of the entry points."""
    for area, summaries in _SUMMARIES.items():
        for name, summary in summaries.items():
            yield Command(name, area, summary, partial(_load, name))
    from importlib.metadata import entry_points

    for entry in entry_points(group=_PLUGIN_GROUP):
        yield from entry.load()()


def _load(name: str) -> click.Command:  # noqa: C901  # One case for each command.
    command: click.Command
    match name:
        case "approve":
            from construct_compiler.cli.commands.approve import command
        case "artifact":
            from construct_compiler.cli.commands.artifact import command
        case "audit":
            from construct_compiler.cli.commands.audit import command
        case "check":
            from construct_compiler.cli.commands.check import command
        case "contract":
            from construct_compiler.cli.commands.contract import command
        case "diff":
            from construct_compiler.cli.commands.diff import command
        case "doctor":
            from construct_compiler.cli.commands.doctor import command
        case "exec":
            from construct_compiler.cli.commands.exec_ import command
        case "explain":
            from construct_compiler.cli.commands.explain import command
        case "fmt":
            from construct_compiler.cli.commands.fmt import command
        case "import":
            from construct_compiler.cli.commands.import_ import command
        case "init":
            from construct_compiler.cli.commands.init import command
        case "install":
            from construct_compiler.cli.commands.install import command
        case "lint":
            from construct_compiler.cli.commands.lint import command
        case "lsp":
            from construct_compiler.cli.commands.lsp import command
        case "pack":
            from construct_compiler.cli.commands.pack import command
        case "profile":
            from construct_compiler.cli.commands.profile import command
        case "replay":
            from construct_compiler.cli.commands.replay import command
        case "report":
            from construct_compiler.cli.commands.report import command
        case "specialist":
            from construct_compiler.cli.commands.specialist import command
        case "status":
            from construct_compiler.cli.commands.status import command
        case "sync":
            from construct_compiler.cli.commands.sync import command
        case "team":
            from construct_compiler.cli.commands.team import command
        case "test":
            from construct_compiler.cli.commands.test import command
        case "undo":
            from construct_compiler.cli.commands.undo import command
        case "uninstall":
            from construct_compiler.cli.commands.uninstall import command
    return command
