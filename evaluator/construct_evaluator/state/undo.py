"""`undo [ID] [--last] [--forget ID]`: a person lists, restores or erases checkpoints."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from construct_evaluator.bundle.format import BundleError
from construct_evaluator.bundle.policy import Bundle
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.state.audit.log import AuditLog
from construct_evaluator.state.checkpoints import upkeep
from construct_evaluator.state.checkpoints.checkpoint import Checkpoint
from construct_evaluator.state.checkpoints.restoring import refs, wording
from construct_evaluator.state.checkpoints.restoring.applying import NotKept, apply
from construct_evaluator.state.checkpoints.restoring.newest_loss import Loss, newest_loss
from construct_evaluator.state.checkpoints.restoring.plan import Plan
from construct_evaluator.state.checkpoints.restoring.timeline import Timeline
from construct_evaluator.state.checkpoints.store import Store
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.state.person import Refusal, find_root, require_person
from construct_evaluator.system import jsonio
from construct_evaluator.system.checkouts import find_checkout
from construct_evaluator.system.git import GitError
from construct_evaluator.system.plurals import first_few

_SHORTEST_ID = 4


def main(argv: list[str]) -> int:
    parser = ArgumentParser(prog="undo", description="Lists checkpoints, or restores one.")
    parser.add_argument("identity", metavar="ID", nargs="?")
    parser.add_argument("--last", action="store_true", help="take back the newest loss")
    parser.add_argument("--forget", metavar="ID", help="erase a checkpoint")
    parser.add_argument("--json", action="store_true", dest="as_json")
    return run(**vars(parser.parse_args(argv)))


def run(identity: str | None, last: bool, forget: str | None, as_json: bool) -> int:
    """Print the outcome and return the exit status."""
    try:
        if [identity is not None, last, forget is not None].count(True) > 1:
            raise Refusal("give only one of an ID, `--last` and `--forget`")
        command = _Undo(as_json)
        if forget is not None:
            command.forget(forget)
        elif last or identity is not None:
            return command.restore(identity)
        else:
            command.list()
    except (Refusal, NotKept, GitError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status if isinstance(error, Refusal) else 2
    return 0


class _Undo:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._root, self._bundle = _project()
        if self._bundle:
            require_person(self._bundle, "use checkpoints")
        self._store = Store(self._root, self._bundle)

    def list(self) -> None:
        upkeep.tidy_if_due(self._store)
        held = [one for one in reversed(self._store.load_all()) if not one.is_empty()]
        text = "\n".join(wording.listing(one, self._root) for one in held) or "There are no checkpoints."
        self._say(text, {"checkpoints": [wording.summary(one, self._root) for one in held]})

    def forget(self, identity: str) -> None:
        checkpoint = self._find(identity)
        upkeep.forget(self._store, checkpoint.id)
        self._log("forget", checkpoint)
        digests = checkpoint.digests()
        others = [one.id for one in self._store.load_all() if digests & one.digests()]
        also = f"\nSome of its files are also in {first_few(others, 20)}. Forget those too." if others else ""
        self._say(f"Erased {checkpoint.id}.{also}", {"forgotten": checkpoint.id, "alsoIn": others})

    def restore(self, identity: str | None) -> int:
        """With no ID, the newest loss."""
        with self._store.lock():
            plan = self._plan(identity)
        if not plan:
            self._say("Nothing to restore: all is as it was kept.", {"restored": None})
            return 0
        plan.complete()
        steps = wording.steps(plan, self._root)
        if not self._as_json:
            print(wording.preview(plan, self._root), flush=True)
            if sys.stdin.isatty() and sys.stdout.isatty() and not _is_confirmed():
                raise Refusal("nothing was restored", status=1)
        with self._store.restoring(), self._store.lock():
            undo, failures = apply(self._store, plan)
        self._log("undo", plan.checkpoint)
        failed = {wording.shown(what, self._root): cause for what, cause in failures.items()}
        for what, cause in failed.items():
            print(printable(f"error: {what} was not restored: {cause}"), file=sys.stderr)
        renamed = [ref for ref in undo.refs if ref["name"] not in {lost["name"] for lost in plan.refs}]
        lines = [
            f"Its commits are on {refs.label(ref)}, since their own branch has moved on." for ref in renamed
        ]
        lines.append(
            f"{'Restored in part' if failed else 'Restored'}. To take this back: construct undo {undo.id}"
        )
        self._say(
            "\n".join(lines),
            {"restored": plan.checkpoint.id, "steps": steps, "failed": failed, "undo": undo.id},
        )
        return 1 if failed else 0

    def _plan(self, identity: str | None) -> Plan:
        timeline = Timeline(self._root)
        if identity is not None:
            return Loss(self._store, Plan(self._find(identity)), [], timeline).with_later_work()
        if plan := newest_loss(self._store, self._root, timeline):
            return plan
        raise Refusal(
            "no loss was found to take back in this work tree\n"
            "  help: run `undo` without `--last` to list the checkpoints, and restore one by its ID",
            status=1,
        )

    def _find(self, identity: str) -> Checkpoint:
        start = identity.strip("`").lower()
        found = [
            one for one in self._store.listed() if len(start) >= _SHORTEST_ID and one.id.startswith(start)
        ]
        found = list({one.id: one for one in found}.values())
        if len(found) == 1 and (checkpoint := self._store.load(found[0])):
            return checkpoint
        problem = (
            "is damaged" if len(found) == 1 else "is ambiguous" if found else "does not exist, or has expired"
        )
        raise Refusal(
            f"checkpoint `{printable(identity)}` {problem}\n  help: run `undo` without an ID to list them"
        )

    def _log(self, moment: str, checkpoint: Checkpoint) -> None:
        user = os.environ.get("USER") or f"uid {os.getuid()}"
        record = {"bundle": self._bundle.hash if self._bundle else "", "moment": moment, "user": user}
        with suppress(OSError):  # The work is done, and a full disk must not say otherwise.
            AuditLog(self._root).append({**record, "checkpoint": checkpoint.id})

    def _say(self, text: str, document: dict[str, Any]) -> None:
        print(jsonio.dumps(document) if self._as_json else text)


def _project() -> tuple[str, Bundle | None]:
    """The loss may have taken the bundle too."""
    try:
        root = find_root()
    except Refusal:
        checkout = find_checkout(os.getcwd())
        if checkout is None:
            raise
        root = checkout.top
    try:
        return root, load_bundle(root)
    except BundleError:
        return root, None


def _is_confirmed() -> bool:
    try:
        return input("Restore? What this overwrites is kept first. [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        return False
