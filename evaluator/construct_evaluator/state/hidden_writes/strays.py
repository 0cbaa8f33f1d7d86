"""Strays: the files outside its fence that a specialist's scripts have changed.

The work tree is compared around each such command. The specialist may not finish until each stray is as it
was. Construct reverts nothing itself, but lets the specialist write these files to undo its change.

The strays of one call are kept as a group: the `tree`, its `snapshot` from before the call, the `paths` with
the rule that each broke, and for each path the `unended` calls of other agents that may have written it.
"""

from __future__ import annotations

import os

from construct_evaluator.bundle.dates import as_of
from construct_evaluator.decision.decide import redact_findings
from construct_evaluator.decision.rules.fences import check_fence
from construct_evaluator.decision.scope import Scope
from construct_evaluator.model.effects import Actor, Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.paths import file_effect
from construct_evaluator.state.notes import load_all, save
from construct_evaluator.state.session import watches
from construct_evaluator.state.session.notices import scripts_not_compared
from construct_evaluator.state.work_tree.snapshots import part_of
from construct_evaluator.system.files import remove
from construct_evaluator.system.git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from construct_evaluator.state.session.history import History

_STRAYED = "A command changed files that this specialist may not write."
_SHARED = "Files outside the fence changed during a command, while another agent was also at work."
_UNDO = "Before you finish, put each file back as it was; the fence allows that. Report what needs changing."
_UNDO_IF_YOURS = (
    "Another agent's call has not ended, and may have done this. If your command did, put each file back as "
    "it was; the fence allows that. Otherwise leave it, and say so in your report."
)
_SHARED_HINT = "If your command changed them, say so in your report. Do not undo another agent's work."


def after_call(history: History, watch: dict[str, Any]) -> list[Finding]:
    """Compare the work tree with the watch, remember the strays and warn of them."""
    try:
        return _compared(history, watch)
    except GitError as error:
        return [scripts_not_compared(history, error)]


def _compared(history: History, watch: dict[str, Any]) -> list[Finding]:
    groups = _groups(history)
    known = {path for group in groups.values() for path in group["paths"]}
    rules = {
        path: [found.rule, found.source]
        for path in watches.edits(history, watch)
        if path not in known and history.file_key(f"{watch['tree']}/{path}") not in watch["foreseen"]
        for found in _objections(history, f"{watch['tree']}/{path}")
    }
    _forget_undone(history, groups)
    if not rules:
        return []
    others = watches.overlaps(history, watch)
    shared, unended = {}, {}
    for path in list(rules):
        writers = [other for other in others if other.may_write(f"{watch['tree']}/{path}")]
        if any(other.ended for other in writers):
            shared[path] = rules.pop(path)
        elif writers:
            unended[path] = [other.call for other in writers]
    snapshot = part_of(watch["snapshot"], rules)
    group = {"tree": watch["tree"], "snapshot": snapshot, "paths": rules, "unended": unended}
    group.update((key, watch[key]) for key in ("known", "merging") if key in watch)
    if rules:
        save(f"{history.own_folder('strays')}/{history.next_order():012d}", group)
    if rules or shared:
        from construct_evaluator.state.checkpoints.keeping.strays import keep_strays

        keep_strays(history, watch["tree"], watch["snapshot"], [*rules, *shared])
    findings = _findings(group, "warn") + [
        Finding(rule, "fence", "warn", _SHARED, Effect("write", {"path": path}), _SHARED_HINT, source)
        for path, (rule, source) in shared.items()
    ]
    redact_findings(findings, history.bundle.redactor())
    return findings


def at_stop(history: History) -> list[Finding]:
    """Compare the commands whose end was never reported, then deny for each stray that is still there."""
    findings = []
    folder = history.own_folder("watches")
    for watch in sorted(load_all(folder).values(), key=lambda watch: watch["order"]):
        findings += [found for found in _compared(history, watch) if found.message == _SHARED]
        remove(f"{folder}/{watch['call']}")
    for group in _forget_undone(history, _groups(history)):
        denials = _findings(group, "deny")
        redact_findings(denials, history.bundle.redactor())
        findings += denials
    return findings


def without_undoing(history: History, findings: list[Finding]) -> list[Finding]:
    """Drop the fence's objections to writes that touch nothing but the actor's own strays."""
    runs_git = any(effect.facts.get("program") == "git" for effect in history.event.effects)
    open_files = {
        f"{group['tree']}/{path}"
        for group in _groups(history).values()
        for path in group["paths"]
        # Git would take such a file back to a commit, and lose work that was never committed.
        if not (runs_git and path in group["snapshot"]["files"])
    }
    return [found for found in findings if found.kind != "fence" or not _undoes(found.effect, open_files)]


def stray_files(history: History) -> set[str]:
    """The absolute paths of the actor's strays."""
    return {f"{group['tree']}/{path}" for group in _groups(history).values() for path in group["paths"]}


def _objections(history: History, file: str) -> Iterator[Finding]:
    """Only the fences are asked. A script may write thousands of files, and gates meet them at commit."""
    world, agent = history.world, history.event.agent
    scope = Scope(file_effect("write", file, world, follow=False), Actor(agent), world, history.bundle)
    for written in history.bundle.fences(agent):
        fence = as_of(written, world.today())
        if fence and not fence.get("observe"):
            yield from (found for found in check_fence(fence, scope) if found.verdict in ("ask", "deny"))


def _undoes(effect: Effect, open_files: set[str]) -> bool:
    path = effect.facts.get("absolute")
    if effect.kind != "write" or not isinstance(path, str):
        return False
    if path in open_files:
        return True
    if not any(file.startswith(path + "/") for file in open_files):
        return False
    # Making a stray's folder again, or removing a folder that holds only strays.
    inside = (f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names)
    return all(file in open_files for file in inside)


def _groups(history: History) -> dict[str, Any]:
    return load_all(history.own_folder("strays"))


def _forget_undone(history: History, groups: dict[str, Any]) -> list[dict[str, Any]]:
    """The groups of strays, cut down to the files that still differ and that no other call explains."""
    left = []
    ended = watches.ended_calls(history) if any(group.get("unended") for group in groups.values()) else set()
    for file, group in groups.items():
        paths = {
            path: group["paths"][path]
            for path in watches.edits(history, group)
            if path in group["paths"] and ended.isdisjoint(group.get("unended", {}).get(path, ()))
        }
        if not paths:
            remove(file)
            continue
        left.append({**group, "paths": paths})
        if len(paths) < len(group["paths"]):
            save(file, left[-1])
    return left


def _findings(group: dict[str, Any], verdict: str) -> list[Finding]:
    findings = []
    hint = _UNDO_IF_YOURS if group["paths"].keys() & group.get("unended", ()) else _UNDO
    for path, (rule, source) in group["paths"].items():
        effect = Effect("write", {"path": path})
        dirty = path in group["snapshot"]["files"]
        details = [f"{path} held uncommitted work: undo your change by hand, not with git"] if dirty else []
        findings.append(Finding(rule, "fence", verdict, _STRAYED, effect, hint, source, details=details))
    return findings
