"""Facts for the `dataflow` pack."""

from __future__ import annotations

import re

from construct_evaluator.model.names import split_url
from construct_evaluator.model.truth import Unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from construct_evaluator.decision.facts.protocol import FactScope
    from construct_evaluator.model.facts import Facts, Text

_URL = re.compile(r"\b(?:https?|wss?|s?ftp|s3|gs)://[^\s'\"`)]*")
_SOCKET = re.compile(r"(?i)\b(?:tcp|udp|openssl)[46]?(?:-connect)?:([\w.-]+)")
# As in `user@host:path`.
_REMOTE_PATH = re.compile(r"[^/:]+:")


def destinations(scope: FactScope, *, connecting: list[str], copying: list[str]) -> list[str] | Unknown:
    effect = scope.effect
    if effect.kind == "fetch":
        places = [effect.subject]
    elif effect.kind == "push":
        # A remote's name stands for a place that a person set up.
        places = _remote_paths([effect.facts.get("remote", "")])
    else:
        places = _named_by_command(effect.facts, connecting, copying)
    unknown = next((place for place in places if isinstance(place, Unknown)), None)
    hosts = [
        split_url(place)[1] for place in places if isinstance(place, str) and not place.startswith("file:")
    ]
    return unknown if unknown is not None else list(dict.fromkeys(hosts))


def _named_by_command(facts: Facts, connecting: list[str], copying: list[str]) -> list[Text]:
    program, operands = facts.get("program"), list(facts.get("operands", ()))
    if program in connecting:
        # Any operand before the host may be the value of an option that the table does not list.
        doubtful = facts.get("maybe_values", ())
        first = next((at for at in range(len(operands)) if at not in doubtful), len(operands))
        return [word for word in operands[: first + 1] if not (isinstance(word, str) and word.isdigit())]
    if program in copying:
        return _remote_paths(operands[-1:])
    if program == "socat":
        return _SOCKET.findall(" ".join(map(str, operands)))
    if program in ("aws", "gsutil", "gcloud"):
        return _URL.findall(str(operands[-1:]))
    if program == "git" and operands[:1] in (["remote"], ["clone"], ["ls-remote"]):
        return _remote_paths(operands[1:])
    return _URL.findall(facts.get("code", ""))


def _remote_paths(words: list[Text]) -> list[Text]:
    return [word for word in words if isinstance(word, Unknown) or _REMOTE_PATH.match(word)]
