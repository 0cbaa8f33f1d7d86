"""Judges one event of a live session.

First this project's policy decides, and then that of each other project which the event touches. Then comes
the work of the event's moment, and last the audit log.

No failure to write state makes a verdict looser. The verdict stands, and a notice tells the person.
"""

from __future__ import annotations

import os

from construct_evaluator.live.deciding import decide_for, note_start
from construct_evaluator.model.events import AFTER, AGENT_START, AGENT_STOP, BEFORE, PROMPT, START, STOP
from construct_evaluator.model.verdicts import Decision
from construct_evaluator.state.folder.location import make_state_writable
from construct_evaluator.state.session.history import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.model.events import Event
    from construct_evaluator.state.disk import LiveWorld
    from construct_evaluator.state.session.world import SessionWorld


def judge(event: Event, bundle: Bundle, world: SessionWorld) -> Decision:
    """The answer to a host's event. A finding of kind "notice" is for the person."""
    make_state_writable(world.project)
    world.work_in(event.cwd)
    if event.moment == AGENT_STOP and not event.agent:
        from construct_evaluator.state.session.subagents import only_agent

        event.agent = only_agent(world.project, event.session)
        event.agent_id = event.agent_id or event.agent
        if not event.agent_id:
            return Decision()  # Its report is still judged when it reaches the caller.
    history = History(event, world, bundle)
    world.enter_session(history)
    if event.moment in (START, PROMPT, AGENT_START, BEFORE):
        note_start(history, history.actor)
    decision = Decision() if event.moment in (AFTER, AGENT_START) else decide_for(history, history)
    others = []
    if roots := _other_roots(history, decision):
        from construct_evaluator.live.other_projects import ask_projects

        others = ask_projects(history, roots, decision)
    if not event.delivery:
        return _conclude(history, others, decision)
    from construct_evaluator.state.session.deliveries import once

    return once(world.project, event, decision.verdict, lambda: _conclude(history, others, decision))


def _other_roots(history: History, decision: Decision) -> set[str]:
    """The other projects that the event concerns. The usual answer, none, needs no more code loaded."""
    event, world = history.event, history.world
    # A user's own policy runs in any repository, and must not load policies that nobody chose to trust.
    if world.for_user or world.checkout is None or event.moment in (AGENT_START, AGENT_STOP):
        return set()
    files, cwds, folders = set(), {event.cwd}, set()
    everywhere = history.skips_git_hook()
    for effect in event.effects:
        place = effect.facts.get("absolute", effect.facts.get("cwd", event.cwd))
        if everywhere or not isinstance(place, str):
            folders.add(world.root.removesuffix(world.prefix))
        elif "absolute" not in effect.facts:
            cwds.add(place)
        elif effect.facts["extent"] == "file":
            files.add(place)
        else:
            folders.add(place)
    places = files | {cwd if cwd == world.root else world.real(cwd) for cwd in cwds}
    if not (folders or event.moment == STOP or any(map(world.is_in_other_project, places))):
        return set()
    from construct_evaluator.state.session.other_projects import projects_concerned

    return projects_concerned(history, places, folders, decision)


def _conclude(history: History, others: list[History], decision: Decision) -> Decision:
    """What must happen only once, though some hosts deliver an event several times."""
    moment, world = history.event.moment, history.world
    try:
        _at_moment(history, decision)
        if moment != BEFORE and history.confines_shell():
            from construct_evaluator.live.moments.confining import around_calls

            around_calls(history, decision)
        if history.remembered or history.event.sent:
            from construct_evaluator.live.moments.remembering import remember

            remember(history, decision)
        for other in others:
            from construct_evaluator.live.other_projects import conclude_in

            conclude_in(other, history, decision)
        if history.host.get("unnamed_reports") and _opens_or_closes(history.event, decision):
            from construct_evaluator.state.session.subagents import follow

            follow(history.world.project, history.event)
        if moment in (START, STOP):
            from construct_evaluator.state.session.retention import tidy

            tidy(history)
    except OSError as error:
        _tell_unwritable(world, decision, error)
    approved = _follow_question(history, decision)
    if moment not in (AFTER, AGENT_START) or decision.findings or approved:
        _log(history.event, world, decision, approved)
    return decision


def _follow_question(history: History, decision: Decision) -> list[str]:
    """Note a question that the host will put. At the call's end, the rules whose question was approved."""
    moment, folder = history.event.moment, history.folder + "/asking"
    if moment == BEFORE and decision.verdict == "ask":
        from construct_evaluator.state.audit.questions import note_question

        note_question(f"{folder}/{history.call_key()}", decision)
    elif moment == AFTER and os.path.exists(f"{folder}/{history.call_key()}"):
        from construct_evaluator.state.audit.questions import rules_approved

        return rules_approved(f"{folder}/{history.call_key()}")
    return []


def _at_moment(history: History, decision: Decision) -> None:
    moment = history.event.moment
    if moment == BEFORE:
        from construct_evaluator.live.moments.before import before_call

        before_call(history, decision)
    elif moment == AFTER:
        from construct_evaluator.live.moments.after import after_call

        after_call(history, decision)
    elif moment in (STOP, AGENT_STOP):
        from construct_evaluator.live.moments.stop import at_stop

        at_stop(history, decision)
    elif moment == START:
        from construct_evaluator.live.moments.stop import reset_blocks

        reset_blocks(history)  # A session that ended while it was being sent back is held afresh.
    elif moment == PROMPT:
        from construct_evaluator.live.moments.prompt import at_prompt

        at_prompt(history, decision)
    if moment in (START, PROMPT):
        from construct_evaluator.live.moments.persons_turn import look_at_work

        look_at_work(history)


def _log(event: Event, world: LiveWorld, decision: Decision, approved: list[str]) -> None:
    from construct_evaluator.state.audit.entries import entry
    from construct_evaluator.state.audit.log import AuditLog

    try:
        AuditLog(world.project).append(entry(event, world, decision, approved))
    except OSError as error:
        # An approval counts only if it is on the record, so what it let through is denied after all.
        for finding in decision.findings:
            if finding.waiver:
                finding.verdict = "deny"
        _tell_unwritable(world, decision, error)


def _tell_unwritable(world: LiveWorld, decision: Decision, error: OSError) -> None:
    from construct_evaluator.state.session.notices import unwritable

    if not any(finding.rule == "unwritable-state" for finding in decision.findings):
        decision.findings.append(unwritable(world, error))


def _opens_or_closes(event: Event, decision: Decision) -> bool:
    """Whether the event may change which subagents are at work."""
    if event.moment == BEFORE:
        return decision.verdict != "deny" and any(effect.kind == "dispatch" for effect in event.effects)
    return event.moment != AFTER
