"""What git is told besides its subcommand: settings, aliases and the repository to work in."""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Analyses, Call
from construct_evaluator.shell.interpret.files.outside_paths import is_scratch
from construct_evaluator.shell.interpret.unknown_text import MARK, shown

_READS_CONFIG = ("--get", "--get-all", "--get-regexp", "-l")
_CHANGES_CONFIG = ("--unset", "--unset-all", "--remove-section", "--rename-section")
_ELSEWHERE = ("--git-dir", "--work-tree")


def git(call: Call) -> None:
    """Read the options in front of the subcommand, and follow an alias."""
    state = call.state
    leading = call.options[: call.own_options_at] if call.subcommands else call.options
    settings = [value or "" for names, _, value in leading if names[0] in ("-c", "--config-env")]
    for name in sorted(state.exported):
        if name.startswith("GIT_CONFIG_KEY_"):
            settings.append(f"{state.text(name)}={state.text(name.replace('KEY', 'VALUE'))}")
        elif name == "GIT_CONFIG_PARAMETERS":
            settings += state.text(name).replace("'", "").split()
    call.run["settings"] = [_setting(*each.partition("=")[::2]) for each in settings]
    if call.cwd != call.line.start and not any(names[0] in _ELSEWHERE for names, _, _ in leading):
        call.run["in-temp"] = is_scratch(call.line, call.cwd) and not call.line.on_another_machine
    if call.subcommands or not call.operands:
        return
    name = call.operands[0]
    given = [each.partition("=")[2] for each in settings if each.lower().startswith(f"alias.{name}=".lower())]
    for value in given or _configured_alias(call, name):
        from construct_evaluator.shell.commands.launching import run_shell

        script = value[1:] if value[:1] == "!" else f"git {value}"
        run_shell(call, script + ' "$@"', ["git", *call.words[call.words.index(name, 1) + 1 :]])


def _configured_alias(call: Call, name: str) -> list[str]:
    line = call.line
    if MARK in name + call.cwd or line.on_another_machine:
        return []
    found = line.world.listed_by_git(call.cwd, ["config", "-z", "--get", f"alias.{name}"])
    return [value for value in found or () if value]


def _setting(key: str, value: str) -> str:
    return shown(f"{key.lower()}={value}")


def config(call: Call) -> None:
    operands = call.operands
    verb = operands[0] if operands and "." not in operands[0] and not call.has(*_CHANGES_CONFIG) else ""
    operands = operands[1:] if verb else operands
    changes = verb in ("set", "unset", "remove-section", "rename-section") or call.has(*_CHANGES_CONFIG)
    if call.has(*_READS_CONFIG) or verb in ("get", "list") or not operands or not (changes or operands[1:]):
        return
    call.run.setdefault("settings", []).append(_setting(operands[0], "".join(operands[1:2])))
    path = call.value("-f")
    if path and not path.endswith(".git/config"):
        from construct_evaluator.shell.interpret.files.writes import write_file

        write_file(call.line, path, call.cwd)


ANALYSES: Analyses = {"git": git, "git-config": config}
