"""Keeps what the rules that see order will ask about. A project that has none never loads this."""

from __future__ import annotations

from construct_evaluator.model.events import AFTER, BEFORE
from construct_evaluator.model.past import gates_in
from construct_evaluator.state.notes import load, save
from construct_evaluator.state.session.past import SessionPast
from construct_evaluator.system.files import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.verdicts import Decision
    from construct_evaluator.state.session.history import History

_QUESTIONS_KEPT = 100


def remember(history: History, decision: Decision) -> None:
    event, past = history.event, SessionPast(history)
    open_question = f"{history.folder}/questions/{history.call_key()}"
    if event.moment == BEFORE and decision.verdict != "deny":
        for text in _texts_sent(history):
            past.note_sent(text)
        watched = history.remembered.get("earlier", ())
        gates = [gate for gate in gates_in(decision.findings) if gate in watched]
        if decision.verdict == "ask":
            # The person may decline, so the call counts only once it has ended.
            save(open_question, {"gates": gates}, _QUESTIONS_KEPT)
        else:
            _note_call(past, history, gates)
    elif event.moment == AFTER and (question := load(open_question)):
        _note_call(past, history, question["gates"])
        remove(open_question)


def _note_call(past: SessionPast, history: History, gates: list[str]) -> None:
    past.note_gates(gates)
    past.note_reads()
    past.note_skills([history.event.skill])


def _texts_sent(history: History) -> list[str]:
    """What may come back as a prompt: a task, a message, a schedule, or the operands of a host's command."""
    texts = [history.event.sent] if history.event.sent else []
    commands = [effect.facts for effect in history.event.effects if effect.kind == "run"]
    if commands and "asked" in history.remembered:
        programs = [host["version"]["program"] for host in history.bundle.table("hosts").values()]
        for facts in commands:
            if facts.get("program") in programs:
                texts += [word for word in facts["operands"] if isinstance(word, str)]
    return texts
