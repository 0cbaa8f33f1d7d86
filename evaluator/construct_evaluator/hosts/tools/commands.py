"""Lowers the tools that run shell commands, or that do what one would."""

from __future__ import annotations

from construct_evaluator.hosts.payloads import listed
from construct_evaluator.hosts.tools.calls import Call
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.truth import Unknown
from construct_evaluator.shell.lower import lower_command

_ENDS_AT_ONCE = frozenset(("-c", "--help", "--version"))


def shell_effects(call: Call) -> list[Effect]:
    effects = _run_effects(call) if "run" in call.form else []
    return effects + _tree_effects(call) if "on_tree" in call.form else effects


def _run_effects(call: Call) -> list[Effect]:
    command = call.required("run")
    if words := call.value("arguments"):
        import shlex

        command += " " + shlex.join(map(str, listed(words)))
    effects = command_effects(command, call)
    if call.form.get("unseen_input") and _opens_shell(command, effects, call):
        cause = "it opens a shell, and this host does not show what is typed into one"
        effects.append(
            Effect("run", {"command": command, "unparsed": cause, "opaque": True, "decisive": False})
        )
    return effects


def _tree_effects(call: Call) -> list[Effect]:
    """A tool that does to the work tree what a git command would is judged as that command."""
    import shlex

    top = call.cwd
    while top and not call.world.kind(f"{top}/.git"):
        top = top.rpartition("/")[0]
    return command_effects(f"{call.form['on_tree']} {shlex.quote(top or call.cwd)}", call)


def command_effects(command: str, call: Call) -> list[Effect]:
    effects: list[Effect] = []
    for folder, *earlier in call.places:
        start = folder or Unknown("the terminal's folder")
        found = lower_command(command, start, call.world, call.bundle.table("commands"), earlier)
        effects += [effect for effect in found if effect not in effects]
    return effects


def _opens_shell(command: str, effects: list[Effect], call: Call) -> bool:
    """Whether a shell is started with no script, so that it waits for commands to be typed."""
    if "<" in command or "|" in command.replace("||", ""):
        return False
    for facts in (effect.facts for effect in effects if effect.kind == "run"):
        program = facts.get("program")
        if isinstance(program, str) and not facts["operands"] and _ENDS_AT_ONCE.isdisjoint(facts["options"]):
            from construct_evaluator.shell.commands.entries import find_entry

            found = find_entry(call.bundle.table("commands"), [program])
            if found and found[0].get("analysis") == "shell":
                return True
    return False
