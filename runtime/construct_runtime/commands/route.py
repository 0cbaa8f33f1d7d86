"""`construct route`"""

from collections.abc import Iterator

from construct_runtime.commands.verbs import row, verb_command
from construct_runtime.embedded.orchestration import VERB
from construct_runtime.policy import Document

_GATES = {"framingChallenge": "Framing", "externalResearch": "Research", "executiveApproval": "Approval"}
_SHOWN_OMISSIONS = 3


def _render(data: Document) -> Iterator[str]:
    reasons = data["reasons"]
    for label, key in (("Intent", "intent"), ("Category", "workCategory"), ("Track", "track")):
        yield row(label, f"{data[key]} ({reasons[key]})")
    yield row("Risks", [f"{name} ({reason})" for name, reason in reasons["riskFlags"].items()])
    for key, label in _GATES.items():
        if data[key]["required"]:
            yield row(label, [f"{name} ({reason})" for name, reason in data[key]["reasons"].items()])
    if document := data["docAuthoring"]:
        yield row("Document", f"{document['docType']}, by {document['owner']}")
    yield row("Contracts", [contract["id"] for contract in data["contractChain"]])
    yield ""
    packets = {packet["specialist"]: packet for packet in data["contextPackets"]}
    for step in data["dispatchPlan"]:
        yield f"{step['step']}. {step['specialist']}: {' '.join(step['reasons'])}"
        packet = packets[step["specialist"]]
        if packet["included"]:
            paths = ", ".join(item["path"] for item in packet["included"])
            yield f"     reads {paths} ({packet['tokensUsed']} of {packet['tokenBudget']} tokens)"
        for item in packet["omitted"][:_SHOWN_OMISSIONS]:
            yield f"     left out {item['path']}: {item['reason']}"
        if rest := packet["omitted"][_SHOWN_OMISSIONS:]:
            yield f"     left out {len(rest)} more: see --json"
    if not data["dispatchPlan"]:
        yield "No specialist is dispatched."


command = verb_command(VERB, _render, argument="request")
