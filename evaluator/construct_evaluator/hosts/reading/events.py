"""Reads a host's payload into an event."""

from __future__ import annotations

from construct_evaluator.hosts.payloads import PayloadError, decoded, fits, pick
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.events import (
    AFTER,
    AGENT_START,
    AGENT_STOP,
    BEFORE,
    PROMPT,
    START,
    STOP,
    Event,
)
from construct_evaluator.model.truth import Unknown
from construct_evaluator.system.files import key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.hosts.payloads import Payload
    from construct_evaluator.hosts.reading.terminal import Terminal
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.world import World


def read_event(
    payload: Payload, world: World, named_agent: str = "", terminal: Terminal | None = None
) -> Event | None:
    """None when there is nothing to judge. `named_agent` comes from a hook in that agent's own file."""
    moment = payload.kind["moment"]
    agent_id = payload.text("agent_id")
    # Some hosts raise these inside a subagent too, where they are neither the person nor the main turn.
    if (agent_id and moment in (START, PROMPT, STOP)) or _is_skipped(payload, world):
        return None
    event = Event(
        payload.host,
        moment,
        payload.text("session"),
        payload.cwd(world.root),
        [],
        agent=payload.text("agent") or named_agent,
        agent_id=agent_id,
        call_id=payload.text("call_id"),
        can_ask="ask" in payload.table["answers"].get(moment, ()),
    )
    if moment in (BEFORE, AFTER):
        _read_call(event, payload, world, terminal)
    elif moment == START:
        event.effects = [Effect("start")]
    elif moment == PROMPT:
        event.action = payload.text("prompt")
        event.typed = payload.text("typed")
        event.effects = [Effect("prompt", {"text": event.action})]
    elif moment != AGENT_START:
        event.effects = [_stop(pick(payload.data, payload.fields["message"]), moment == AGENT_STOP)]
    if event.moment == AGENT_STOP:
        event.agent_id = event.agent_id or event.agent
    elif moment in (BEFORE, AFTER) and not (event.effects or _is_noted(event, payload)):
        return None
    if "delivery" in payload.table and (event.call_id or not payload.kind.get("mcp")):
        marks = [payload.data.get(key) for key in payload.table["delivery"]]
        event.delivery = key_of(event.session, moment, event.agent, event.call_id, repr(marks), event.action)
    return event


def _read_call(event: Event, payload: Payload, world: World, terminal: Terminal | None) -> None:
    from construct_evaluator.hosts.tools.lowering import describe_call, lower_call

    kind = payload.kind
    event.tool = kind.get("tool") or payload.text("tool")
    if not event.tool:
        raise PayloadError("the payload names no tool")
    if "input" in kind:
        arguments = {name: payload.data.get(key) for name, key in kind["input"].items()}
    else:
        arguments = decoded(pick(payload.data, payload.fields["input"]))
    call = describe_call(payload, event, arguments, world)
    event.command, event.arguments = call.text("run"), arguments
    event.skill, event.sent = call.text("loads"), call.text("sends")
    if terminal and "terminal" in call.form:
        terminal.place(call, event)
    event.cwd = call.cwd
    event.effects = lower_call(call)
    if not event.effects and _is_named(event, payload):
        tool = f"{event.host}/{event.tool}"
        facts: Facts = {"server": event.host, "tool": tool, "arguments": arguments or {}, "inert": True}
        event.effects = [Effect("call", facts)]
    event.action = call.action
    if event.moment == BEFORE and "finish" in call.form:
        event.moment = AGENT_STOP  # The judge works out which subagent it is.
        event.effects = [_stop(call.value("finish"), True)]
    elif event.moment == AFTER and "report" in call.form:
        event.moment = AGENT_STOP
        event.agent = call.text("dispatch")
        event.effects = [_stop(pick(payload.data, call.form["report"]), True)]
    elif event.moment == AFTER:
        from construct_evaluator.hosts.reading.outcomes import outcome

        event.status, event.running = outcome(payload, call)


def _is_named(event: Event, payload: Payload) -> bool:
    """Whether a gate names this tool of the host's, which is a `call` only then."""
    named = (payload.bundle.section("history") or {}).get("tools")
    if not named:
        return False
    from construct_evaluator.model.globs import text_matches

    return text_matches(named, f"{event.host}/{event.tool}".lower())


def _is_noted(event: Event, payload: Payload) -> bool:
    """Whether a call that has no effect still leaves something to remember."""
    if event.moment != BEFORE:
        return False
    order = (payload.bundle.section("history") or {}).get("order", ())
    return bool(event.sent or (event.skill and "skill-loaded" in order))


def _stop(message: Any, subagent: bool) -> Effect:
    text = message if isinstance(message, str) else Unknown("the final message")
    return Effect("stop", {"text": text, "subagent": subagent})


def _is_skipped(payload: Payload, world: World) -> bool:
    if "skip" not in payload.kind or not fits(payload.data, payload.kind["skip"]):
        return False
    if "covered_by" not in payload.kind or payload.wired == payload.host:
        return True
    # This came through another host's hook line. Skip it only if the event that covers it is really wired.
    wiring = decoded((world.text(f"{world.root}/{payload.table['wiring']['file']}") or "").strip())
    return "construct_evaluator" in str(pick(wiring, f"hooks.{payload.kind['covered_by']}"))
