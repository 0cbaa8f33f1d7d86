"""`approve [ID]`: a person lets through, once, an action that a host could not ask about."""

from __future__ import annotations

import os
import sys
import time

from construct_evaluator.bundle.format import BundleError
from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.model.effects import Effect
from construct_evaluator.model.findings import Finding
from construct_evaluator.state import approvals
from construct_evaluator.state.audit.log import AuditLog
from construct_evaluator.state.folder.location import load_bundle
from construct_evaluator.state.folder.moving import has_first_evaluator
from construct_evaluator.state.person import Refusal, find_root, require_person
from construct_evaluator.system import jsonio
from construct_evaluator.system.files import remove
from construct_evaluator.system.layout import LAUNCHER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from construct_evaluator.bundle.policy import Bundle
    from construct_evaluator.state.session.history import History

_USAGE = "usage: approve [--json] [ID]\nWithout an ID, lists the actions that wait for approval."
_APPROVED = "Approved. The agent may do exactly this once, within the hour."


def main(argv: list[str]) -> int:
    words = [word for word in argv if word != "--json"]
    if len(words) > 1 or (words and words[0].startswith("-")):
        asked = words[0] in ("-h", "--help")
        print(_USAGE, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    return run(words[0] if words else None, as_json="--json" in argv)


def run(identity: str | None, as_json: bool) -> int:
    """Grant one approval or list those that wait, print the outcome and return the exit status."""
    try:
        root = find_root()
        if identity is None:
            listed = approvals.pending(root)
            text = "\n\n".join(_describe(approval, root) for approval in listed)
            print(jsonio.dumps({"pending": listed}) if as_json else text or "Nothing waits for approval.")
        elif has_first_evaluator(root):
            # The first release's evaluator reads only grants in its own format, so it must write this one.
            options = ["--json"] if as_json else []
            os.execvp("sh", ["sh", f"{root}/{LAUNCHER}", "approve", identity, *options])
        else:
            approval = _grant(root, identity.strip("`").lower())
            text = f"{_describe(approval, root)}\n{_APPROVED}"
            print(jsonio.dumps({"approved": approval}) if as_json else text)
    except (Refusal, BundleError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status if isinstance(error, Refusal) else 2
    return 0


def _grant(root: str, identity: str) -> dict[str, Any]:
    for approval in approvals.pending(root):
        if approval["id"] == identity:
            bundle = load_bundle(root)
            require_person(bundle)
            _record_grant(root, bundle, approval)
            return approval
    raise Refusal(
        f"nothing waits for approval under `{identity}`: it is mistyped, already approved or over a day old\n"
        "  help: run `approve` without an ID to list what waits"
    )


def approve_by_prompt(history: History, identity: str) -> Finding:
    """Take a prompt of the person's that is `approve ID`. The finding tells the agent what came of it."""
    root = history.world.project
    waiting = [approval for approval in approvals.pending(root) if approval["id"] == identity]
    if waiting and remove(f"{history.awaiting_folder()}/{identity}"):
        _record_grant(root, history.bundle, waiting[0], session=history.event.session)
        message, hint = f"The person has approved {identity}.", "Repeat exactly that action, once."
    elif waiting:
        message = f"{identity} is not approved: only the next prompt in the session that asked can do that."
        hint = "Try the action again to ask anew."
    else:
        message, hint = f"Nothing waits for approval under {identity}.", ""
    return Finding("approval", "check", "warn", message, Effect("start"), hint)


def _record_grant(root: str, bundle: Bundle, approval: dict[str, Any], **more: str) -> None:
    """The log comes first, so that no approval is off the record."""
    user = os.environ.get("USER") or f"uid {os.getuid()}"
    record = {"bundle": bundle.hash, "moment": "approve", "user": user, "approval": approval}
    AuditLog(root).append(record | more)
    approvals.grant(root, approval)


def _describe(approval: dict[str, Any], root: str) -> str:
    asked = time.strftime("%Y-%m-%d %H:%M", time.localtime(approval["time"]))
    # The same command means something else in another folder or work tree.
    elsewhere = [f"  in {approval['cwd']}"] if approval.get("cwd", root) != root else []
    lines = [
        f"{approval['id']}  {asked}  {approval['agent'] or 'main agent'} on {approval['host']}",
        *(f"  {line}" for line in approval["action"].split("\n")),
        *elsewhere,
        *(f"  asked by {rule}: {reason}" for rule, reason in approval["rules"].items()),
    ]
    return "\n".join(map(printable, lines))
