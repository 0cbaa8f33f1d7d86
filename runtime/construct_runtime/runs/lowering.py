"""Turns a request into steps. A named flow, a workflow's chain and a route all take the same form."""

from collections.abc import Iterator

from construct_compiler.diagnostics import Failure
from construct_compiler.records.flow import Model as Flow
from construct_compiler.records.flow import Step
from construct_runtime.embedded.fields import unknown
from construct_runtime.embedded.models import workflow_named
from construct_runtime.policy import Document, LivePolicy
from construct_runtime.runs.errors import refusal

# The flow that says how each specialist's step goes in a route, and how a route ends.
ROUTED = "routed"


def lower(policy: LivePolicy, flows: dict[str, Flow], request: Document, route: Document) -> Document:
    name = request.get("flow")
    if name is not None and "workflowType" in request:
        raise refusal("invalid-request", "a run follows a flow or a workflow, not both", "leave one out")
    if name is not None and name not in flows:
        raise Failure(unknown("unknown-flow", "flow", name, flows))
    flow = flows[name or ROUTED]
    if request.get("requestedStrategy") == "prompt-only":
        steps = {}
    elif name:
        steps = flow.step
    else:
        steps = _chained(flow, _wanted(policy, flow, request, route), request["workerBackend"])
    for step_name, step in steps.items():
        for absent in (one for one in step.by if one not in policy.specialists):
            message = (
                f"the step `{step_name}` needs `{absent}`, who is not on the team of `{policy.profile_id}`"
            )
            raise refusal("not-on-roster", message, "add them to the profile, or choose another flow")
    return {
        "name": name or request.get("workflowType", ROUTED),
        "budget": flow.budget and flow.budget.model_dump(),
        "steps": [
            {**step.model_dump(), "name": name, "kind": step.kind, "shape": step.shape}
            for name, step in steps.items()
        ],
    }


def _wanted(
    policy: LivePolicy, routed: Flow, request: Document, route: Document
) -> Iterator[tuple[str, Step]]:
    if "workflowType" in request:
        workflow = workflow_named(policy, request["workflowType"])
        for specialist in _staffed(policy.on_team(workflow["chain"]), policy):
            yield specialist, Step(by=[specialist], task=workflow["description"])
        if workflow["approval"] == "requires-human-approval":
            yield "accept", Step(approve="Accept this result?")
        return
    if route["executiveApproval"]["required"]:
        yield (
            "authorise",
            Step(approve=f"Start this work? It involves: {route['executiveApproval']['reason']}."),
        )
    templates = {step.by[0]: (name, step) for name, step in routed.step.items() if len(step.by) == 1}
    reasons = [(one["specialist"], one["reasons"]) for one in route["dispatchPlan"]]
    # A request too small to route still needs someone to do it.
    for specialist, why in reasons or [
        (one, []) for one in _staffed(policy.on_team([*templates]), policy)[:1]
    ]:
        name, step = templates.get(specialist, (specialist, Step(by=[specialist])))
        yield name, step.model_copy(update={"task": step.task or " ".join(why)})


def _staffed(specialists: list[str], policy: LivePolicy) -> list[str]:
    if not specialists:
        message = f"the profile `{policy.profile_id}` has no specialist for this request"
        raise refusal("not-on-roster", message, "name a flow with `--flow`, or use another profile")
    return specialists


def _chained(routed: Flow, wanted: Iterator[tuple[str, Step]], backend: str) -> dict[str, Step]:
    """Only the executor changes files, so only its runs end with the commands and the merge."""
    closing = [(name, step) for name, step in routed.step.items() if not step.by and backend == "executor"]
    steps: dict[str, Step] = {}
    for name, step in [*wanted, *closing]:
        if step.repair and step.repair not in (*steps, name):
            # With nobody to send the work back to, a verdict is a finding and not a failure.
            step = step.model_copy(update={"repair": None, "expect": None})
        while name in steps:
            name += "-again"
        steps[name] = step
    return steps
