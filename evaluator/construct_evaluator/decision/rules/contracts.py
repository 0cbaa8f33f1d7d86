"""Contracts: `input` and `require` before a producer starts, `output` and `ensure` when it finishes."""

from __future__ import annotations

from construct_evaluator.decision.conditions import each_item, evaluate, holds
from construct_evaluator.decision.packets import packet_in, reports_unfinished, shape_faults
from construct_evaluator.model.findings import Finding
from construct_evaluator.model.truth import Unknown
from construct_evaluator.model.verdicts import verdict_for
from construct_evaluator.system import jsonio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from construct_evaluator.decision.scope import Scope

SIDES = {"dispatch": ("input", "require"), "stop": ("output", "ensure")}
_HINTS = {
    "dispatch": "Put this right, then dispatch again.",
    "stop": "Put this right and end with the packet again. If you cannot, give `status` BLOCKED and say why.",
}
_MAX_CAUSES = 20
_MAX_VALUE_SHOWN = 120


def check_contract(contract: dict[str, Any], scope: Scope) -> Iterator[Finding]:
    """A finding's `facts` name the failed `check`: `input`, `output`, or the id of a condition."""
    side, conditions = SIDES[scope.effect.kind]
    if not contract[side] and not contract[conditions]:
        return
    text = scope.fact("text")
    packet, hidden_task = text, False
    faults: list[str] = []
    if not isinstance(text, Unknown):
        packet, faults = _held_to(*scope.once(packet_in, text), contract[side])
        if side == "output" and reports_unfinished(packet, text):
            return
    elif side == "input":
        # The host hides the task. If a packet is required, no dispatch could pass, so that only warns.
        hidden_task = _needs_packet(contract[side])
        packet = text if hidden_task else None
    scope.variables = {side: packet}
    applies = holds(contract.get("when"), scope)
    if applies is False:
        return
    unsure = isinstance(applies, Unknown)
    if hidden_task:
        message = f"input: The input packet is not checked. Construct cannot read {text.what}."
        yield Finding(contract["id"], "contract", "warn", message, scope.effect, "", contract["source"])
    if faults:
        message = f"The {side} packet does not have the agreed form."
        yield _finding(contract, {**contract, "id": side, "message": message}, faults, unsure, scope)
        return
    for check in contract.get(conditions, ()):
        scope.evidence = []
        truth = holds(check["when"], scope)
        if isinstance(truth, Unknown):
            if not (hidden_task and truth == text):
                yield _finding(contract, check, [f"cannot tell: {truth.what}"], True, scope)
        elif not truth:
            evidence = list(scope.evidence)
            yield _finding(contract, check, _causes(check["when"], scope) + evidence, unsure, scope)


def read_packet(text: str, shape: dict[str, Any] | None) -> tuple[Any, list[str]]:
    """A message's packet, and each way in which it lacks the shape."""
    return _held_to(*packet_in(text), shape)


def _held_to(packet: Any, error: str, shape: dict[str, Any] | None) -> tuple[Any, list[str]]:
    if error:
        # Prose may quote JSON of its own where no packet is needed.
        return None, [error] if _needs_packet(shape) else []
    faults = list(shape_faults(packet or {}, shape)) if shape else []
    if faults and packet is None:
        faults.insert(0, "the message must end with a fenced `json` block")
    return packet, faults


def _needs_packet(shape: dict[str, Any] | None) -> bool:
    return bool(shape and any(shape_faults({}, shape)))


def _finding(
    contract: dict[str, Any], check: dict[str, Any], causes: list[str], unsure: bool, scope: Scope
) -> Finding:
    kind = scope.effect.kind
    verdict = verdict_for(contract, contract.get("verdict", "deny"), True, kind, scope.actor.layer)
    return Finding(
        contract["id"],
        "contract",
        # Unknown never satisfies a requirement, but at a stop it only warns.
        "warn" if unsure and kind == "stop" else verdict,
        f"{check['id']}: {check['message']}",
        scope.effect,
        "" if unsure else contract.get("hint") or _HINTS[kind],
        check["source"],
        {"check": check["id"]},
        causes[:_MAX_CAUSES],
        contract.get("final", False),
    )


def _causes(node: list[Any], scope: Scope) -> list[str]:
    """Which parts of a false condition are false, and for which values."""
    if node[0] in ("and", "or"):
        return [cause for part in node[1:] if holds(part, scope) is False for cause in _causes(part, scope)]
    if node[0] == "all":
        label = f"`{node[3][4]}` is false" if node[3][0] == "call" else "not true"
        return [f"{label} for {_shown(item)}" for item, truth in each_item(node, scope) if truth is False]
    if node[0] == "call":
        values = [_shown(evaluate(argument, scope)) for argument in node[2] if argument[0] in ("get", "var")]
        return [f"`{node[4]}` is false" + (f" for {', '.join(values)}" if values else "")]
    return []


def _shown(value: Any) -> str:
    text = value if isinstance(value, str) else jsonio.dumps(value)
    return f"`{text[:_MAX_VALUE_SHOWN]}`"
