"""Evidence for `passed`: how each command that the policy names ended, and the work tree it ended on."""

from __future__ import annotations

from construct_evaluator.decision.matching.commands import command_matches, is_real_run
from construct_evaluator.decision.matching.paths import path_matches
from construct_evaluator.model.effects import is_opaque
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.world import below
from construct_evaluator.state.notes import load_all, save
from construct_evaluator.state.session import changes, watches
from construct_evaluator.state.session.history import MAIN
from construct_evaluator.system.files import key_of, sweep
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from construct_evaluator.model.effects import Effect
    from construct_evaluator.model.facts import Facts
    from construct_evaluator.model.truth import Truth
    from construct_evaluator.state.session.history import History

KEPT = 50
# A run is masked if the call's exit status says nothing about it, as in `pytest | tail`.
PASSED, FAILED, MASKED, UNREPORTED = "passed", "failed", "masked", "unreported"


def record(history: History, indexes: Sequence[int], watch: dict[str, Any] | None) -> None:
    """Note the end of the commands at `indexes` among the call's effects."""
    event, folder = history.event, history.folder + "/runs"
    snapshot = None  # Taken for the first command that needs it.
    for index in indexes:
        facts = event.effects[index].facts
        command = _without_secrets(facts, history)
        run: dict[str, Any] = {"order": history.next_order(), "tree": history.world.root, "command": command}
        run["result"] = _result(facts, history)
        if run["result"] in (PASSED, UNREPORTED):
            try:
                if snapshot is None:
                    during = watches.changes(history, watch) if watch else []
                    snapshot = history.tree().snapshot()
                run["snapshot"] = snapshot
                run["stale"] = _changed_unseen(history, event.effects[index + 1 :], watch, during)
            except GitError as error:
                run["cause"] = str(error)
        # Each kind of result is kept: a masked run says nothing, and a rule may ask for a failure.
        name = key_of(history.world.root, repr(command), run["result"])
        save(f"{folder}/{name}", run)
    sweep(folder, float("inf"), KEPT)


def matching(history: History, patterns: Sequence[str]) -> list[dict[str, Any]]:
    """The matching runs in this work tree since the actor's start, oldest first."""
    start = history.start() if history.actor != MAIN else None
    runs = [
        run
        for run in load_all(history.folder + "/runs").values()
        if run["tree"] == history.world.root and run["order"] > (start["order"] if start else 0)
        if command_matches(patterns, run["command"]) is True
    ]
    return sorted(runs, key=lambda run: run["order"])


def passed(history: History, patterns: Sequence[str], since: Sequence[str] | None) -> Truth:
    """The last run whose status can be seen decides, so a failure cancels an earlier pass."""
    runs = [run for run in matching(history, patterns) if run["result"] != MASKED]
    if not runs or runs[-1]["result"] == FAILED:
        return False
    run = runs[-1]
    if since:
        changed = changes.since(history, run)
        if isinstance(changed, Unknown):
            return changed
        if any(path_matches(since, path, history.world) for path in run["stale"] + changed):
            return False
    if run["result"] == UNREPORTED:
        return Unknown(f"the exit status of `{run['command']['program']}`, which this host does not report")
    return True


def _result(facts: Facts, history: History) -> str:
    event = history.event
    if facts.get("decisive") is not True or event.running or not is_real_run(facts, history.world):
        return MASKED
    if event.status is None:
        return UNREPORTED
    return FAILED if event.status else PASSED


def _changed_unseen(
    history: History, later: Sequence[Effect], watch: dict[str, Any] | None, during: list[str]
) -> list[str]:
    """Of the files that changed `during` the call, those that the command may not have seen.

    What the command itself or an earlier part of the call wrote is part of what passed.
    """
    written = [e.subject for e in later if e.kind == "write" and e.facts["zone"] == "project"]
    if watch is None:
        return written
    unforeseen = any(
        is_opaque(e.facts) if e.kind == "run" else e.kind == "write" and isinstance(e.subject, Unknown)
        for e in later
    )
    if not during or unforeseen or "." in written:
        return during
    others = watches.overlaps(history, watch)
    return [
        path
        for path in during
        if any(below(target, path) for target in written)
        or any(other.may_write(f"{watch['tree']}/{path}") for other in others)
    ]


def _without_secrets(facts: Facts, history: History) -> dict[str, Any]:
    """What a pattern is matched against. An unknown word becomes one that no pattern names."""
    text = facts.get("command")
    hidden = set()
    if isinstance(text, str):
        hidden = set(text.split()) - set(history.bundle.redactor(history.event.command).text(text).split())

    def kept(word: str | Unknown) -> str:
        if isinstance(word, Unknown):
            return "?"
        value = word.partition("=")[2] or word
        return "?" if any(value in secret or secret in value for secret in hidden) else word

    return {
        "program": kept(facts["program"]),
        "operands": [kept(word) for word in facts.get("operands", ())],
        "options": [kept(word) for word in facts.get("options", ())],
        "maybe_values": list(facts.get("maybe_values", ())),
        "synonyms": [
            [kept(program), [kept(word) for word in operands], list(maybe_values)]
            for program, operands, maybe_values in facts.get("synonyms", ())
        ],
    }
