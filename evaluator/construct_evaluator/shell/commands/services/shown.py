"""Follows credentials from the command that prints them, to see whether they come out anywhere."""

from __future__ import annotations

from construct_evaluator.shell.commands import flow
from construct_evaluator.shell.commands.env_files import drops_values
from construct_evaluator.shell.commands.services.credentials import CREDENTIAL, ENVIRONMENT, secret_variables
from construct_evaluator.shell.commands.services.searches import harmless_names
from construct_evaluator.shell.commands.services.wording import Wording, is_plain, is_secret_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.shell.commands.calls import Call


def note_shown(source: Wording, kind: str) -> None:
    """`kind` is what the command prints. It is shown if any of it comes out of the line."""
    calls, seen = [source.call], {source.call}
    for call in calls:
        if _comes_out(source, kind, call):
            source.call.run["shown-secrets"] = [_described(source, kind)]
            return
        for how, receiver in flow.receivers(call):
            if receiver not in seen and _passes_on(source, kind, how, receiver):
                seen.add(receiver)
                calls.append(receiver)


def _comes_out(source: Wording, kind: str, call: Call) -> bool:
    """A credential in a file is out too, unless that is a `.env` file or one that `echo` fills in."""
    if call.stdout.kind == "file" and kind == CREDENTIAL:
        return not (
            source.tool.get("prints_words") or call.names_env_file(call.stdout.path.rpartition("/")[2])
        )
    return call.stdout.kind == "terminal"


def _described(source: Wording, kind: str) -> str:
    if names := secret_variables(source):
        return "the value of " + ", ".join(dict.fromkeys(names))
    if kind == ENVIRONMENT:
        return "every variable " + (
            "of another machine or a container" if source.call.elsewhere else "of this shell"
        )
    words = [word for at, word in enumerate(source.operands) if at not in source.doubtful and is_plain(word)]
    return f"the output of `{' '.join([source.call.program, *words[:3]])}`"


def _passes_on(source: Wording, kind: str, how: str, receiver: Call) -> bool:
    known = source.entry("shape/credentials")
    if how == "word":
        return receiver.entry.get("shows") == "words"
    if code := receiver.run.get("code") if receiver.entry.get("stdin") == "code" else "":
        return "print" in code or "log(" in code
    if receiver.program in known["printers"]:
        query = "".join("".join(receiver.operands[:1]).lower().split())
        return not query.rstrip(")").endswith(tuple(known["hiding_queries"]))
    if receiver.entry.get("prints", "") in ("", "download"):
        return False
    if kind == CREDENTIAL:
        return True
    if receiver.entry["prints"] in ("cut", "sed", "awk", "matches") and drops_values(
        receiver, ["NAME=value"]
    ):
        return False
    return not _keeps_only_harmless(source, kind, receiver)


def _keeps_only_harmless(source: Wording, kind: str, search: Call) -> bool:
    """Whether a search of settings is for ones that hold no secret."""
    known, call = source.entry("shape/credentials"), source.call
    names = harmless_names(source, search)
    if names is None:
        return False
    if kind != ENVIRONMENT:
        return True
    if call.elsewhere:
        # What else a loose search finds there cannot be looked up.
        return all(name.isupper() for name in names)
    secrets = [name.lower() for name in call.line.world.variables() if is_secret_name(name, known)]
    return not any(name.lower() in secret for name in names for secret in secrets)
