"""At a prompt that the person typed: take their approval, or note what they ask for."""

from __future__ import annotations

from construct_evaluator.hosts.reading.prompts import approved_id, is_attended, persons_words, skills_named
from construct_evaluator.state.session.notices import notice
from construct_evaluator.state.session.past import SessionPast
from construct_evaluator.system.files import sweep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.session.history import History


def at_prompt(history: History, decision: Decision) -> None:
    past = SessionPast(history)
    text = persons_words(history.event.typed, history.host)
    if text is None or decision.verdict == "deny" or past.was_sent(text):
        return
    if not is_attended(history.bundle.table("hosts")):
        if approved_id(text):
            message = "An agent's shell started this host, so a prompt approves nothing."
            decision.findings.append(
                notice("approval", message, ["Use `construct approve` in your own terminal."])
            )
        return
    # An approval is no new request, so what the person asked for before it still stands.
    if identity := approved_id(text):
        from construct_evaluator.state.approve import approve_by_prompt

        decision.findings.append(approve_by_prompt(history, identity))
        return
    sweep(history.awaiting_folder(), 0, 0)
    past.note_prompt(text)
    past.note_skills(skills_named(text, history.host))
