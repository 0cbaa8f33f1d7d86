"""What kind of work is this, and who should own it? Nothing is written."""

import os
from functools import lru_cache

from construct_runtime.embedded import execution
from construct_runtime.embedded.artifacts import (
    INPUT_FIELDS,
    read_input,
    role_rationale,
    roles_named,
    skills_of,
)
from construct_runtime.embedded.envelope import Verb
from construct_runtime.embedded.fields import Field
from construct_runtime.embedded.models import HOST_FIELDS
from construct_runtime.errors import refusal
from construct_runtime.intake.classify import Candidate, classifier_of
from construct_runtime.intake.handling import Handling, handling_of, obstacle
from construct_runtime.policy import Document, LivePolicy
from construct_runtime.routing.handoffs import evidence_requirements, expected_outputs

_SHOWN_CANDIDATES = 3
_HOST_CONTEXT = ("hostModel", "hostProvider", "constructStrategy")


def recommend(policy: LivePolicy, request: Document, warnings: list[str]) -> Document:
    text, ingestion = read_input(request)
    if not text or text.isspace():
        raise refusal("missing-input", "there is no text to classify", "pass `input` or a file")
    name = os.path.basename(request.get("sourcePath") or request.get("filePath", ""))
    hints = [request[key] for key in ("artifactType", "domain", "desiredOutcome") if key in request]
    result = classifier_of(policy).classify(text, " ".join([*hints, name]))
    handling = handling_of(policy, result.type)
    chain = handling.chain
    if "availableRoles" in request:
        available = roles_named(policy, request["availableRoles"])
        warnings += [f"{role} is left out: it is not available." for role in chain if role not in available]
        chain = [role for role in chain if role in available]
    blocked = obstacle(policy, result.type, result.confidence, chain)
    preview = None
    if handling.workflow and any(key in request for key in _HOST_CONTEXT):
        planned = execution.resolve_execution(policy, request | {"workflowType": handling.workflow}, warnings)
        preview = execution.summary(planned)
    factors = [f"`{result.type}` is a {handling.risk}-risk type"] * (handling.risk != "low")
    factors += [blocked] if blocked else []
    factors += [f"constraint: {constraint}" for constraint in request.get("constraints", ())]
    return {
        "classification": {"intakeType": result.type, "rdStage": handling.stage},
        "ingestion": ingestion,
        "confidenceKind": "classification",
        "classificationConfidence": result.confidence,
        "primaryOwner": chain[0] if chain else None,
        "recommendedAction": handling.action,
        "recommendedChain": chain,
        "suggestedWorkflowType": handling.workflow,
        **_about_chain(policy, tuple(chain)),
        "approvalRequirements": {
            "requiresApproval": handling.approval,
            "reason": f"`{result.type}` needs {'a' if handling.approval else 'no'} person's approval",
        },
        "risks": {"level": handling.risk, "factors": factors},
        "nextStepOptions": _next_steps(handling, blocked),
        "canExecute": blocked is None,
        "canExecuteReason": blocked or "the type is clear and has a chain of specialists",
        "rationale": f"Classified as {result.type}: {result.rationale}.",
        "candidates": _candidates(result.candidates),
        "execution": preview,
    }


@lru_cache(maxsize=256)
def _about_chain(policy: LivePolicy, chain: tuple[str, ...]) -> Document:
    return {
        "roleRationale": role_rationale(policy, list(chain)),
        "suggestedSkills": skills_of(policy, list(chain)),
        "evidenceRequirements": evidence_requirements(policy, chain[:1]),
        "expectedOutputs": expected_outputs(policy, chain[:1]),
    }


def _candidates(ranked: list[Candidate]) -> list[Document]:
    scores = [*(one.score for one in ranked), 0]
    return [
        {
            "intakeType": one.type,
            "score": one.score,
            "margin": round(one.score - scores[at + 1], 2),
            "hits": len(one.terms),
        }
        for at, one in enumerate(ranked[:_SHOWN_CANDIDATES])
    ]


def _next_steps(handling: Handling, blocked: str | None) -> list[Document]:
    steps = {"enqueue": "Put it in inbox/ and run `construct intake run`."}
    if blocked:
        steps = {
            "clarify": "Say more about what is wrong or wanted, or have a person choose the type."
        } | steps
    elif handling.workflow:
        steps["invoke-workflow"] = f"Invoke the `{handling.workflow}` workflow."
    if handling.approval:
        steps = {"request-approval": "Get a person's agreement before work starts."} | steps
    return [{"action": action, "description": description} for action, description in steps.items()]


VERB = Verb(
    "triage_recommend",
    "Classify a report, note or file, and recommend its owner and chain of specialists.",
    (
        *INPUT_FIELDS,
        Field("sourcePath", "Where the text came from. Its name is a hint.", flag="--source"),
        Field("artifactType", "A hint: what kind of artifact it is."),
        Field("domain", "A hint: its subject."),
        Field("desiredOutcome", "A hint: what should come of it."),
        Field("constraints", "Limits on the work, listed among the risks.", list),
        Field("availableRoles", "The only specialists that may be recommended.", list),
        *HOST_FIELDS,
        execution.STRATEGY_FIELD,
    ),
    recommend,
)
