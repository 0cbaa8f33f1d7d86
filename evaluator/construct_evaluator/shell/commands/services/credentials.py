"""Says which credentials a command prints. Whether anyone sees them is for `shown.py`."""

from __future__ import annotations

from construct_evaluator.shell.commands.arguments import UNLISTED
from construct_evaluator.shell.commands.services.wording import Wording, is_secret_name
from construct_evaluator.shell.interpret.unknown_text import VARIABLE, holes_in

# What a command may print: all of the output is secret, or some lines of it may be.
CREDENTIAL, SETTINGS, ENVIRONMENT = "credential", "settings", "environment"
_QUOTES = "'\"`"
_LONGEST_CODE = 100_000


def secrets_printed(wording: Wording) -> str:
    """One of the three kinds, or empty."""
    kind = _printed(wording)
    return "" if kind and wording.says([*wording.tool.get("hides", ()), *wording.shape["help"]]) else kind


def secret_variables(wording: Wording) -> list[str]:
    """Those in what `echo` prints. A name in lower case is the script's own, and may hold anything."""
    names = [each[1:] for each in holes_in(wording.call.printed or "") if each[:1] == VARIABLE]
    known, text = wording.entry("shape/credentials"), wording.call.line.text
    return [
        name
        for name in names
        if name.isupper() and is_secret_name(name, known) and not _is_tested(name, text)
    ]


def _is_tested(name: str, text: str) -> bool:
    """`${NAME:+set}` tells only whether there is a value."""
    uses = text.split("${" + name)[1:]
    return bool(uses) and f"${name}" not in text and all(rest.startswith((":+", "+")) for rest in uses)


def _printed(wording: Wording) -> str:
    tool, call = wording.tool, wording.call
    if " ".join(call.words[1:]) in tool.get("environment", ()) and call.entry is not UNLISTED:
        return "" if _starts_empty(wording) else ENVIRONMENT
    if tool.get("prints_words"):
        return CREDENTIAL if secret_variables(wording) else ""
    if "environment_code" in tool:
        return _printed_by_code(wording)
    has_shape = "area" in tool or not wording.is_listed
    shared = wording.entry("shape/credentials")["reveals"] if has_shape else []
    if wording.says([*tool.get("reveals", ()), *shared]):
        return CREDENTIAL
    return SETTINGS if wording.says(tool.get("settings", ())) else ""


def _starts_empty(wording: Wording) -> bool:
    """Whether it runs in a new container that is given no secret."""
    outer = wording.call.wrapper
    while outer is not None and not outer.entry.get("remote"):
        outer = outer.wrapper
    if outer is None or outer.has("--env-file"):
        return False
    known = wording.entry("shape/credentials")
    if any(is_secret_name(setting.partition("=")[0], known) for setting in outer.values("-e")):
        return False
    launcher = Wording(outer)
    return launcher.says(launcher.tool.get("starts_empty", ()))


def _printed_by_code(wording: Wording) -> str:
    from construct_evaluator.shell.commands.inline_code.tokens import tokens_of

    call = wording.call
    tokens = tokens_of(call.run.get("code", "")[:_LONGEST_CODE], call.entry.get("language") == "javascript")
    # A string counts only as a name, so that code which it quotes is not taken to run.
    code = "".join(
        token.strip(_QUOTES) if token.strip(_QUOTES).isidentifier() else token[:1] for token in tokens
    )
    for start in wording.tool["environment_code"]:
        for rest in code.split(start)[1:]:
            if rest[:1] in (")", ","):
                return ENVIRONMENT
            name = (
                rest.removeprefix(".get").lstrip(".[(").replace("]", ")").replace(",", ")").partition(")")[0]
            )
            if name.isidentifier() and is_secret_name(name, wording.entry("shape/credentials")):
                return CREDENTIAL
    return ""
