"""The other projects of the repository, whose policies hold for a session's calls too."""

from __future__ import annotations

import os

from construct_evaluator.bundle.format import BUNDLE_PATH, BundleError
from construct_evaluator.live.deciding import decide_for, note_start
from construct_evaluator.live.moments.after import fire_triggers, judge_edits, record_runs
from construct_evaluator.live.moments.before import note_call
from construct_evaluator.model.effects import FILE_EFFECTS, Effect, is_opaque
from construct_evaluator.model.events import AFTER, BEFORE, Event
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.paths import location
from construct_evaluator.model.verdicts import Decision
from construct_evaluator.model.world import below
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.state.notes import save
from construct_evaluator.state.session.history import MAIN, History
from construct_evaluator.state.session.world import SessionWorld
from construct_evaluator.system.files import key_of
from construct_evaluator.system.layout import CONFIG


def ask_projects(history: History, roots: set[str], decision: Decision) -> list[History]:
    """Add what these projects say, and return the session as each of them sees it."""
    others = _visit(history, roots, decision.findings)
    if history.event.moment == AFTER:
        return others
    for other in others:
        if _is_worked_in(other):
            note_start(other, other.actor)
            note_start(other, MAIN)  # The main agent answers for its subagents' work there.
        decision.findings += _merged(history, other, decision, decide_for(other, history).findings)
    return others


def conclude_in(other: History, history: History, decision: Decision) -> None:
    """Keep the history that another project's rules ask about."""
    if other.event.moment == BEFORE and decision.verdict != "deny":
        note_call(other, decision)
        _note_entered(other)
    elif other.event.moment == AFTER:
        found = Decision()
        judge_edits(other, found)
        record_runs(other, None)
        fire_triggers(other, other.world.root, found)
        decision.findings += _merged(history, other, decision, found.findings)


def _visit(history: History, roots: set[str], findings: list[Finding]) -> list[History]:
    """The session as each project sees it. One whose policy cannot be read adds a finding instead."""
    visits = []
    for root in sorted(roots):
        if not os.path.exists(f"{root}/{CONFIG}"):
            continue  # A sparse checkout leaves a tracked project out.
        try:
            bundle = load_bundle(root)
        except BundleError as error:
            if effects := _concerning(history, root, history.event.effects):
                findings.append(_unreadable(history, root, effects, error))
            continue
        world = SessionWorld(root, bundle)
        world.project = history.world.project  # The session keeps one history and one audit log.
        event = _event_for(history, world)
        if event.effects or history.skips_git_hook():
            visits.append(History(event, world, bundle))
            world.enter_session(visits[-1])
    return visits


def _is_worked_in(other: History) -> bool:
    return any(effect.kind in ("write", "run", "call") for effect in other.event.effects)


def _note_entered(other: History) -> None:
    """Once the session has worked in a project, that project's stop gates hold it."""
    path = f"{other.entered_folder()}/{key_of(other.world.root)}"
    if _is_worked_in(other) and not os.path.exists(path):
        save(path, {"root": other.world.root})


def _merged(history: History, other: History, said: Decision, new: list[Finding]) -> list[Finding]:
    """What another project's rules add, each naming the project. Both may have the same built-in gate."""
    heard = set(map(_gist, said.findings))
    added = [finding for finding in new if _gist(finding) not in heard]
    for finding in added:
        finding.details.append(f"by the policy of {_shown(history, other.world.root)}")
    return added


def _gist(finding: Finding) -> tuple[str, ...]:
    subject = finding.effect.facts.get("absolute", finding.effect.subject)
    return finding.rule, finding.verdict, finding.message, repr(subject)


def _event_for(history: History, world: SessionWorld) -> Event:
    """The event with only the effects that concern the project of `world`, as that project sees them."""
    event, effects = history.event, history.event.effects
    ours, theirs = history.bundle.table("commands"), world.bundle.table("commands")
    programs = [effect.facts.get("program") for effect in effects if effect.kind == "run"]
    differs = any(isinstance(name, str) and ours.get(name) != theirs.get(name) for name in programs)
    if event.command and differs:
        from construct_evaluator.shell.lower import lower_command

        # Either project may know more of a program.
        as_it_reads = lower_command(event.command, event.cwd, history.world, theirs)
        effects = effects + [effect for effect in as_it_reads if effect not in effects]
    return event.with_effects([_seen_from(world, one) for one in _concerning(history, world.root, effects)])


def _concerning(history: History, root: str, effects: list[Effect]) -> list[Effect]:
    """What is done to the project's files, or from within its folder."""
    world = history.world

    def is_inside(folder: object) -> bool:
        return not isinstance(folder, str) or below(root, world.real(folder)) is not None

    folders = [effect.facts["cwd"] for effect in effects if "cwd" in effect.facts] or [history.event.cwd]
    kept = []
    for effect in effects:
        if effect.kind in FILE_EFFECTS:
            path = effect.facts["absolute"]
            holds_it = effect.facts["extent"] != "file" and isinstance(path, str) and below(path, root)
            concerns = not isinstance(path, str) or below(root, path) or holds_it
        elif "cwd" in effect.facts:
            concerns = is_inside(effect.facts["cwd"])
        else:
            # Handing work to a specialist is the business of the project that defines it.
            concerns = effect.kind == "stop" or (effect.kind != "dispatch" and any(map(is_inside, folders)))
        if concerns:
            kept.append(effect)
    return kept


def _seen_from(world: SessionWorld, effect: Effect) -> Effect:
    path = effect.facts.get("absolute")
    if not isinstance(path, str):
        return effect
    # A folder that holds the project is judged for what it holds, not as a place outside it.
    seen = Effect(effect.kind, {**effect.facts, **location(path, world), "zone": "project"})
    seen.origin = effect.origin
    return seen


def _unreadable(history: History, root: str, effects: list[Effect], error: BundleError) -> Finding:
    """Asks about a call that may change something. Reading, and the repair itself, only get a warning."""
    may_change = any(
        effect.kind == "write"
        or (effect.kind == "run" and is_opaque(effect.facts) and effect.facts.get("program") != "construct")
        for effect in effects
    )
    return Finding(
        "unreadable-policy",
        "check",
        "ask" if may_change else "warn",
        f"The policy of {_shown(history, root)} cannot be checked: {error}.",
        effects[0],
        f"Run `construct sync` in that folder, to write {BUNDLE_PATH} again.",
    )


def _shown(history: History, root: str) -> str:
    return os.path.relpath(root, history.world.root) + "/"
