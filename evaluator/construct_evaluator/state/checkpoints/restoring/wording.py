"""Checkpoints and plans, for the person and as JSON."""

from __future__ import annotations

import time
from typing import Any

from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.state.checkpoints.checkpoint import ABSENT, DAMAGED, FOLDER, PROMPT, Checkpoint
from construct_evaluator.state.checkpoints.restoring import refs
from construct_evaluator.state.checkpoints.restoring.plan import Plan, kind_at
from construct_evaluator.system.plurals import counted, first_few

_SHOWN_NAMES = 3
_SHOWN_LINES = 40


def summary(checkpoint: Checkpoint, root: str) -> dict[str, Any]:
    return {
        "id": checkpoint.id,
        "time": checkpoint.time,
        "kind": PROMPT if checkpoint.kind == DAMAGED else checkpoint.kind,
        "action": checkpoint.action,
        "root": checkpoint.root,
        "files": [shown(path, root) for path in checkpoint.paths()],
        "refs": list(map(refs.label, checkpoint.refs)),
        "missed": {shown(path, root): cause for path, cause in checkpoint.missed.items()},
    }


def heading(checkpoint: Checkpoint) -> str:
    taken = time.strftime("%Y-%m-%d %H:%M", time.localtime(checkpoint.time))
    occasion = f"before `{checkpoint.action}`" if checkpoint.action else "at a prompt"
    return printable(f"{checkpoint.id}  {taken}  {occasion}")


def listing(checkpoint: Checkpoint, root: str) -> str:
    held = summary(checkpoint, root)
    parts = (
        [f"{counted(len(held['files']), 'file')}: {first_few(held['files'], _SHOWN_NAMES)}"]
        if held["files"]
        else []
    )
    parts += [first_few(held["refs"], _SHOWN_NAMES)] if held["refs"] else []
    parts += [f"not kept: {first_few(list(held['missed']), _SHOWN_NAMES)}"] if held["missed"] else []
    parts += [f"in {checkpoint.root}"] if checkpoint.root != root else []
    return "\n".join([heading(checkpoint), *(printable("  " + part) for part in parts)])


def steps(plan: Plan, root: str) -> list[dict[str, str]]:
    """A folder is named only if nothing in it is."""
    found = []
    parents = {path.rpartition("/")[0] for path in plan.files}
    for path, entry in sorted(plan.files.items()):
        if entry.kind != FOLDER or path not in parents:
            verb = "remove" if entry.kind == ABSENT else "restore" if kind_at(path) == ABSENT else "replace"
            found.append({"action": verb, "what": shown(path, root)})
    found += [{"action": "stage", "what": shown(path, root)} for path in sorted(plan.staged)]
    return found + [
        {"action": "restore" if ref["commit"] else "remove", "what": refs.label(ref)} for ref in plan.refs
    ]


def preview(plan: Plan, root: str) -> str:
    """What overwrites or removes comes first, so that a long list never hides it."""
    ordered = sorted(steps(plan, root), key=lambda step: step["action"] not in ("remove", "replace"))
    lines = [f"  {step['action']:8}{step['what']}" for step in ordered]
    if len(lines) > _SHOWN_LINES:
        lines[_SHOWN_LINES:] = [f"  and {len(lines) - _SHOWN_LINES:,} more"]
    missed = [shown(path, root) for path in plan.checkpoint.missed]
    lines += [f"  not kept: {first_few(missed, _SHOWN_NAMES)}"] if missed else []
    return "\n".join([heading(plan.checkpoint), *map(printable, lines)])


def shown(path: str, root: str) -> str:
    return path.removeprefix(root + "/")
