"""`seat FOLDER HOST MOMENT`: the hook of a host that acts as one specialist in a run.

A seat is a folder outside the worktree, with the sealed policy and who is acting. So the verdict rests
neither on the files that the specialist can change, nor on the name that a host gives its main agent.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from construct_evaluator.bundle.format import BUNDLE_PATH, USER_BUNDLE
from construct_evaluator.bundle.loading import read_bundle
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.decision.decide import decide
from construct_evaluator.decision.matching.commands import command_matches
from construct_evaluator.hosts.payloads import Payload, answer
from construct_evaluator.hosts.reading.events import read_event
from construct_evaluator.live import hook
from construct_evaluator.live.judge import judge
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.events import AGENT_START, AGENT_STOP, BEFORE, PROMPT, START, STOP, Event
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.verdicts import Decision
from construct_evaluator.model.world import below
from construct_evaluator.state.audit.entries import entry
from construct_evaluator.state.audit.log import AuditLog
from construct_evaluator.state.session.history import History
from construct_evaluator.state.session.world import SessionWorld
from construct_evaluator.system.checkouts import Checkout, find_checkout

if TYPE_CHECKING:
    from construct_evaluator.model.facts import Facts

_SEAT_FILE = "seat.json"
# The first event makes this file. Hosts skip a hook silently, so it is the proof that ours was called.
STARTED = "started"
# Not a host's moment: the run asks it once the host has gone, with the last message on stdin.
HANDOFF = "handoff"
# These commands can change what a worktree shares with the user's checkout.
_SHARING = [
    *(f"git {command}" for command in ("push", "stash", "switch", "symbolic-ref", "update-ref", "worktree")),
    *(f"git branch {option}" for option in ("-d", "-D", "-f", "-m", "-M")),
    "git checkout -B",
]


def write_seat(folder: Path, seat: dict[str, Any], policy: Mapping[str, Any]) -> None:
    documents = {_SEAT_FILE: seat, BUNDLE_PATH: policy["bundle"], USER_BUNDLE: policy["user"]}
    for name, document in documents.items():
        if document:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(json.dumps(document))


def _read_seat(folder: Path) -> tuple[dict[str, Any], Bundle]:
    bundle = read_bundle(str(folder), state=str(folder))
    bundle.sealed = str(folder)
    return json.loads((folder / _SEAT_FILE).read_bytes()), bundle


def _respond(folder: Path, data: dict[str, Any], host: str, moment: str) -> tuple[dict[str, Any], str]:
    seat, bundle = _read_seat(folder)
    payload = Payload(data, host, moment, bundle)
    world = SessionWorld(seat["project"], bundle, seat["root"])
    event = read_event(payload, world)
    decision = Decision()
    # The prompt is a handoff and not a person's, and the run has judged it.
    if event and event.moment != PROMPT:
        _take_seat(event, seat)
        decision.findings = _trespasses(event, seat) if event.moment == BEFORE else []
        if decision.findings:
            AuditLog(world.project).append(entry(event, world, decision))
        else:
            decision.findings = [one for one in judge(event, bundle, world).findings if one.kind != "notice"]
    (folder / STARTED).touch()
    return answer(payload.table, payload.name, payload.kind["moment"], decision.verdict, decision.text()), ""


def _take_seat(event: Event, seat: dict[str, Any]) -> None:
    """The host's main agent is the specialist, and starts and stops as a dispatched one does."""
    event.session, event.can_ask = seat["session"], False
    if event.agent_id:
        return
    event.agent = event.agent_id = seat["specialist"]
    if event.moment == START:
        event.moment, event.effects = AGENT_START, []
    elif event.moment == STOP:
        event.moment = AGENT_STOP
        event.effects[0].facts["subagent"] = True


def _trespasses(event: Event, seat: dict[str, Any]) -> list[Finding]:
    """Actions that reach beyond the run's worktree. The policy cannot tell one worktree from another."""
    checkout = find_checkout(seat["project"])
    # Git's folder holds the state, and need not lie in a work tree. Seats lie beside the worktrees of runs.
    closed = [seat["workspaces"], *([checkout.common_dir, *checkout.work_trees()] if checkout else [])]
    findings = []
    for effect in event.effects:
        place = effect.facts.get("absolute" if effect.kind == "write" else "cwd")
        if effect.kind not in ("write", "run") or effect.facts.get("inert") or not isinstance(place, str):
            continue
        if not below(seat["top"], place) and any(below(folder, place) for folder in closed):
            message, hint = "A run works only in its own worktree.", f"Stay in {seat['root']}."
        elif seat["read_only"] and effect.kind == "write" and below(seat["top"], place):
            message, hint = "This step is read-only.", "Report what should change."
        elif effect.kind == "run" and below(seat["top"], place) and _shares_refs(effect.facts, checkout):
            message = "Branches, remotes and the stash are the user's. A run's work leaves only by its merge."
            hint = "Leave your changes in the worktree."
        else:
            continue
        findings.append(Finding("run-worktree", "check", "deny", message, effect, hint))
    return findings


def _shares_refs(facts: Facts, checkout: Checkout | None) -> bool:
    if command_matches(_SHARING, facts) is True:
        return True
    # With a path as well, a checkout only copies files.
    switches = command_matches(["git checkout"], facts) is True and len(facts["operands"]) == 2
    return bool(switches and checkout and checkout.commit(f"refs/heads/{facts['operands'][1]}"))


def _unmet(folder: Path, host: str, text: str) -> str:
    """What the contracts hold against the last message. A host may give up enforcing them, or be unable."""
    seat, bundle = _read_seat(folder)
    event = Event(host, STOP, "", seat["root"], [Effect("stop", {"text": text})])
    _take_seat(event, seat)
    world = SessionWorld(seat["project"], bundle, seat["root"])
    world.enter_session(History(event, world, bundle))
    findings = decide(bundle, event.effects, world, Actor(event.agent)).findings
    return Decision([finding for finding in findings if finding.verdict == "deny"]).text()


def main(folder: str, host: str, moment: str) -> int:
    if moment != HANDOFF:
        return hook.main([host, moment], partial(_respond, Path(folder)))
    unmet = _unmet(Path(folder), host, sys.stdin.buffer.read().decode())
    sys.stdout.buffer.write(unmet.encode(errors="replace"))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
