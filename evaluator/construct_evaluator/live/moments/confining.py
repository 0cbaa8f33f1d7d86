"""With `confine`, each shell command of a session runs as the agent that asked for it.

The host lets the first hook of a session add lines to the start of every shell command. Ours start the same
shell again under `exec`. The host has by then applied its own allow and deny rules to the command as typed.
"""

from __future__ import annotations

import os
import time

from construct_evaluator.model.effects import FILE_EFFECTS, Effect, is_opaque
from construct_evaluator.model.events import AFTER, AGENT_STOP, PROMPT, START, STOP
from construct_evaluator.model.findings import Finding
from construct_evaluator.state.notes import load, save
from construct_evaluator.state.session.notices import notice
from construct_evaluator.state.session.tickets import CONFINING, Tickets
from construct_evaluator.system.files import read_bytes
from construct_evaluator.system.layout import LAUNCHER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.session.history import History

_RULE = "confinement"
# Well within the hook's deadline. A ticket is usually taken in a few milliseconds.
_WAIT_SECONDS = 8
# A command that was sent to the background may still be starting.
_STARTING_SECONDS = 10
_NOT_SET_UP = "this session began without `confine`. Start a new one"
_LINES = """if [ -z "${{_construct_shell-}}" ] && [ -e {tickets} ] && [ -f {launcher} ]; then
  export _construct_shell=1
  exec /bin/sh {launcher} exec --root {root} --session {session} --ticket -- \
"${{ZSH_ARGZERO:-$BASH}}" -c "${{ZSH_EXECUTION_STRING:-$BASH_EXECUTION_STRING}}"
fi
unset _construct_shell
"""


def around_calls(history: History, decision: Decision) -> None:
    moment, tickets = history.event.moment, Tickets(history.folder)
    if moment == START:
        _set_up(history, decision)
    elif moment == AFTER and not (history.event.running or _is_sent_off(history)):
        tickets.end_call(history.call_key())
        if history.event.command:
            _confirm(history, decision)
    elif moment in (STOP, AGENT_STOP) and decision.verdict != "deny":
        tickets.withdraw(history.actor, _STARTING_SECONDS if _has_sent_off(history) else 0)
    elif moment == PROMPT and history.event.typed:
        tickets.withdraw(older_than=_STARTING_SECONDS)  # An agent that was interrupted never stops.


def issue_ticket(history: History, decision: Decision) -> None:
    """For a call that is going ahead, unless the person says no."""
    event = history.event
    if not any(effect.kind == "run" for effect in event.effects):
        return
    terms = {"actor": history.actor, "agent": event.agent, "call": history.call_key()}
    terms |= _freedoms(history, decision)
    why = _why_unconfined(history)
    if not why:
        try:
            _wait_for_turn(history, terms, decision)
            return
        except OSError as error:
            why = f"Construct's state cannot be written ({error.strerror})"
    if _is_required(history) and not _is_only_construct(event.effects):
        _deny(decision, f"The project requires confinement, and {why}.", "Stop and tell the user.")
    else:
        decision.findings += _said_once(history, _unconfined(history, why))


def _set_up(history: History, decision: Decision) -> None:
    from shlex import quote

    from construct_evaluator.confine.wrapping import why_not_confined

    root, file = history.world.project, os.environ.get(history.host["shell_start"])
    why = why_not_confined(root).rstrip(".") if file else "the host offers no way to start its shell so"
    if file:
        names = {"tickets": Tickets(history.folder).path, "launcher": f"{root}/{LAUNCHER}", "root": root}
        names["session"] = history.event.session
        lines = os.fsencode(_LINES.format_map({key: quote(name) for key, name in names.items()}))
        if lines not in read_bytes(file):
            with open(file, "ab") as opened:
                opened.write(lines)
    save(_note_path(history), {"why": why})
    if why:
        message = _unconfined(history, why)
        # Without a terminal the host shows no notice.
        told = Finding(_RULE, "check", "warn", message, Effect("start"), "Tell the user.")
        decision.findings += [*_said_once(history, message), told]


def _why_unconfined(history: History) -> str:
    return str((load(_note_path(history)) or {"why": _NOT_SET_UP})["why"])


def _unconfined(history: History, why: str) -> str:
    if _is_required(history):
        return f"Shell commands are refused: the project requires confinement, and {why}."
    return f"Construct cannot confine shell commands, so fences are only checked afterwards: {why}."


def _wait_for_turn(history: History, terms: dict[str, Any], decision: Decision) -> None:
    tickets, deadline = Tickets(history.folder), time.monotonic() + _WAIT_SECONDS
    while not tickets.issue(history.event.command, terms):
        if time.monotonic() > deadline:
            message = "Another agent is waiting to run this very command, and the two cannot be told apart."
            _deny(decision, message, "Add a comment of your own to it, and run it again.")
            return
        time.sleep(0.01)
    if _is_sent_off(history):
        save(history.own_folder("sent-off"), {})


def _is_sent_off(history: History) -> bool:
    return any(effect.facts.get("background") for effect in history.event.effects)


def _has_sent_off(history: History) -> bool:
    return os.path.exists(history.own_folder("sent-off"))


def _freedoms(history: History, decision: Decision) -> dict[str, Any]:
    """The kernel must not refuse what a person approved. A call that is asked about runs only if they do."""
    effects = history.event.effects
    approved = [one.effect for one in decision.findings if one.verdict == "ask" or one.waiver]
    if not approved:
        return {"free": _is_only_construct(effects), "opened": []}
    has_script = any(effect.kind == "run" and is_opaque(effect.facts) for effect in effects)
    if not (has_script and all(map(_names_a_file, approved))):
        return {"free": True, "opened": []}
    # They approved the files, and not whatever a script on the same line may do.
    written = (effect for effect in effects if effect.kind == "write" and _names_a_file(effect))
    return {"free": False, "opened": [one.known_path for one in written if one.facts["zone"] == "outside"]}


def _names_a_file(effect: Effect) -> bool:
    return effect.kind in FILE_EFFECTS and isinstance(effect.facts.get("absolute"), str)


def _is_only_construct(effects: list[Effect]) -> bool:
    """Construct's own commands need its state and its wiring. Two of them run other programs."""
    unseen = [effect.facts for effect in effects if effect.kind == "run" and is_opaque(effect.facts)]
    return bool(unseen) and all(
        facts.get("program") == "construct"
        and all(isinstance(word, str) and word not in ("exec", "impact") for word in facts["operands"][:1])
        for facts in unseen
    )


def _confirm(history: History, decision: Decision) -> None:
    """A host that stopped running our lines would say nothing."""
    shell = Tickets(history.folder).last_shell()
    if shell == CONFINING or _why_unconfined(history):
        return
    if shell:
        message = _unconfined(history, "the host's own sandbox is on, and allows no other inside it")
    else:
        message = "Shell commands may not be confined: none has been seen to start through Construct."
    decision.findings += _said_once(history, message)


def _said_once(history: History, message: str) -> list[Finding]:
    from construct_evaluator.live.moments.triggers.saying import is_new

    return [notice(_RULE, message)] if is_new(history, message) else []


def _deny(decision: Decision, message: str, hint: str) -> None:
    decision.findings.append(Finding(_RULE, "check", "deny", message, Effect("start"), hint))


def _is_required(history: History) -> bool:
    return bool(history.bundle.section("confinement").get("required"))


def _note_path(history: History) -> str:
    return f"{history.folder}/confinement"
