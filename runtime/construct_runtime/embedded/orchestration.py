"""Routing, as a verb."""

from construct_runtime.embedded.envelope import Verb
from construct_runtime.embedded.fields import Field
from construct_runtime.errors import refusal
from construct_runtime.policy import Document, LivePolicy
from construct_runtime.routing.context import context_packets
from construct_runtime.routing.route import route

MAX_CHARACTERS = 200_000


def routed(policy: LivePolicy, request: Document, warnings: list[str]) -> Document:
    text, files = request["request"], request.get("files", [])
    if not text.strip():
        raise refusal("missing-input", "the request is empty", "say what should be done")
    if len(text) > MAX_CHARACTERS:
        message = f"the request is over the limit of {MAX_CHARACTERS:,} characters"
        raise refusal("invalid-request", message, "put long material in a file, and name it")
    data = route(policy, text, files, request.get("fileCount"), request.get("moduleCount"))
    warnings += [f"{name} is called for, but is not on this profile's team." for name in data["notOnTeam"]]
    packets = context_packets(policy, text, data["specialists"], files, request.get("tokenBudget"))
    return data | {"contextPackets": packets}


VERB = Verb(
    "orchestration_policy",
    "Size a request: its intent, risks, track, gates, the specialists in order and what each should read.",
    (
        Field("request", "What the user asked for.", required=True),
        Field("files", "The files that it concerns, from the project's root.", list, flag="--file"),
        Field("fileCount", "How many files it will change.", int),
        Field("moduleCount", "How many modules it will change.", int),
        Field(
            "tokenBudget", "The size of each specialist's context packet.", int, flag="--budget", minimum=1
        ),
    ),
    routed,
)
