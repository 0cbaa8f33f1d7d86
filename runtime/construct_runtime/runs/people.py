"""Only a person answers a run's request for approval or advice."""

import getpass
import os

from construct_runtime.policy import Document, builtin_policy
from construct_runtime.runs.errors import refusal
from construct_runtime.runs.requests import checked_text

_COMMANDS = {
    "approval": "`construct approvals approve` or `reject`",
    "advice": "`construct approvals answer`",
}


def reply(verdict: str, text: str) -> Document:
    """The policy denies an agent these commands. This also stops one that runs them from a script."""
    hosts = builtin_policy().bundle.table("hosts").values()
    for marker in ("CONSTRUCT_RUN", *(name for host in hosts for name in host.get("shell_markers", ()))):
        if os.environ.get(marker):
            message = f"only a person can {verdict}, and this is an agent's shell ({marker} is set)"
            raise refusal("person-only", message, "run the command in a terminal of your own")
    text = checked_text("the answer", text, may_be_empty=verdict != "answer")
    return {"verdict": verdict, "text": text, "user": _user()}


def request_named(waiting: list[Document], identity: str, kind: str) -> Document:
    """A run's id will not do: the run may have moved on to a subject that the person has not seen."""
    found = next((one for one in waiting if one["id"] == identity.strip("`").lower()), None)
    if found is None:
        own = [one["id"] for one in waiting if one["runId"] == identity]
        advice = f"that is a run; its request is `{own[0]}`" if own else "see `construct approvals list`"
        raise refusal("unknown-approval", f"nothing waits for an answer under `{identity[:80]}`", advice)
    if found["kind"] != kind:
        raise refusal(
            "wrong-answer", f"`{identity}` asks for {found['kind']}", f"use {_COMMANDS[found['kind']]}"
        )
    return found


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"
