"""What triggers say to the agent and to the person."""

from __future__ import annotations

import os

from construct_evaluator.content.secrets.redaction import printable
from construct_evaluator.model.findings import Finding
from construct_evaluator.state.session.notices import notice
from construct_evaluator.system.files import key_of, open_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.model.firings import Firing
    from construct_evaluator.state.session.history import History

_MAX_SHOWN = 4000
# This much past each cut is searched for secrets too, so that a cut cannot leave half of one unrecognised.
_MARGIN = 8000


def said_by(history: History, firing: Firing, message: str, verdict: str = "warn", hint: str = "") -> Finding:
    """The hint is for the agent alone: the audit log keeps none."""
    trigger, hide = firing.trigger, history.bundle.redactor(history.event.command).text
    finding = Finding(
        trigger["id"], "trigger", verdict, hide(message), firing.effect, hint, trigger["source"]
    )
    finding.action = printable(hide(finding.action))
    return finding


def is_new(history: History, *names: str) -> bool:
    """True once in a session, even among hooks that run side by side."""
    try:
        os.close(open_file(f"{history.folder}/told/{key_of(*names)}", os.O_WRONLY | os.O_EXCL))
    except FileExistsError:
        return False
    except OSError:
        pass  # Where the state cannot be written, it is better said twice than never.
    return True


def notice_once(history: History, message: str) -> list[Finding]:
    return [notice("triggers", message)] if is_new(history, message) else []


def command_line(argv: list[str]) -> str:
    import shlex

    line = printable(shlex.join(argv[:12]))
    return line + " ..." if argv[12:] else line


def excerpt(history: History, printed: bytes) -> str:
    """The start and the end of a program's output, with secrets hidden. A summary is often at the end."""
    import re

    hide, half = history.bundle.redactor(history.event.command).text, _MAX_SHOWN // 2
    text = printed.decode(errors="replace").strip()
    reach = half + _MARGIN
    pieces = [text] if len(text) <= 2 * reach else [text[:reach], text[-reach:]]
    text = "\n".join(hide(re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", piece)) for piece in pieces)
    if len(text) > _MAX_SHOWN:
        text = f"{text[:half]}\n[cut]\n{text[-half:]}"
    return "\n  ".join(printable(line.expandtabs(4)) for line in text.splitlines())
