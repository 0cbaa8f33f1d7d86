"""The shape of each response, from which the published JSON Schemas are made. No verb imports this."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.alias_generators import to_camel

Tier = Literal["reasoning", "standard", "fast"]
ApprovalMode = Literal["proposal-only", "requires-human-approval", "allow-durable-write"]
DeploymentMode = Literal["solo", "team", "enterprise"]
Source = Literal["host-model", "same-family-fallback", "tier-default", "config-error"]
Health = Literal["healthy", "unknown", "cooldown"]


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


def shape(title: str, /, **fields: Any) -> Any:
    """An object in which every field is required."""
    return create_model(title, __base__=Shape, **fields)


def many(kind: Any) -> Any:
    return list[kind]


Error = shape("Error", code=str, reason=str, remediation=str | None)
Problem = shape("Problem", code=str, message=str, remediation=str | None)
Refusal = shape("Refusal", status=Literal["error"], error=Error, errors=many(Problem))
Rationale = shape("RoleRationale", role=str, reason=str)
Risks = shape("Risks", level=Literal["low", "medium", "high"], factors=list[str])
Ingestion = shape("Ingestion", extraction_method=str, characters=int, truncated=bool, dropped_info=list[str])
Gate = shape("Gate", required=bool, reason=str | None, reasons=dict[str, str])


class Outputs(Shape):
    kind: str | None = Field(alias="schema")
    expected: list[str]
    note: str


ModelResolution = shape(
    "ModelResolution",
    selected_model=str | None,
    selected_provider=str | None,
    provider_family=str | None,
    resolution_source=Source,
    requested_tier=Tier,
    fallback_reason=str | None,
    tier_source=str | None,
    capabilities_matched=list[str],
    health_status=Health,
    estimated_limits=dict[str, int] | None,
    requires_credential=bool,
    error=Error | None,
)
_PLANNED = {
    "execution_mode": Literal[
        "construct-orchestrated", "construct-prompt-only", "host-direct", "same-family-fallback"
    ],
    "effective_strategy": Literal["orchestrated", "prompt-only", "host-direct"],
    "requested_strategy": Literal["auto", "orchestrated", "prompt-only"],
    "construct_capabilities_active": list[
        Literal["personas", "skills", "workflow-routing", "prompt-envelope"]
    ],
    "degraded": bool,
    "degradation_reason": Literal["model-unresolved", "no-specialists", "host-model-unavailable", None],
    "semantics": str,
}
PlannedExecution = shape("PlannedExecution", **_PLANNED)
Execution = shape(
    "Execution",
    **_PLANNED,
    selected_provider=str | None,
    selected_model=str | None,
    resolution_source=Source,
    orchestration_planned=bool,
    orchestration_available=bool,
    deployment_mode=DeploymentMode,
    model_resolution=ModelResolution,
)
Provider = shape(
    "Provider", id=str, label=str, local=bool, requires_env=list[str], configured=bool, health_status=Health
)
Role = shape(
    "Role", id=str, name=str, description=str, model_tier=Tier, internal=bool, can_edit=bool, skills=list[str]
)
Workflow = shape(
    "Workflow",
    type=str,
    tier=Tier,
    default_approval_mode=ApprovalMode,
    chain=list[str],
    output_schema=str | None,
    description=str,
)
Capabilities = shape(
    "Capabilities",
    product=str,
    construct_version=str,
    contract_version=str,
    min_client_contract_version=str,
    profile=str,
    approval_modes=list[ApprovalMode],
    interfaces=many(shape("Interface", surface=str, contract_version=str, entrypoints=list[str])),
    roles=many(Role),
    skills=many(shape("Skill", id=str, description=str, inputs=list[str], artifact_type=str | None)),
    workflows=many(Workflow),
    schemas=many(shape("Schema", id=str, version=str, location=str)),
    models=shape(
        "Models", tiers=dict[str, str | None], tier_sources=dict[str, str | None], providers=many(Provider)
    ),
    policies=many(
        shape("Policy", id=str, enforcement=str, mode=Literal["enforce", "observe"], description=str)
    ),
    telemetry=shape("Telemetry", tracing_enabled=bool, redaction=str, note=str),
    plugins=list[dict[str, Any]],
    warnings=list[str],
)
Triage = shape(
    "Triage",
    classification=shape("Classification", intake_type=str, rd_stage=str),
    ingestion=Ingestion | None,
    confidence_kind=Literal["classification"],
    classification_confidence=float,
    primary_owner=str | None,
    recommended_action=str,
    recommended_chain=list[str],
    suggested_workflow_type=str | None,
    role_rationale=many(Rationale),
    suggested_skills=list[str],
    evidence_requirements=list[str],
    expected_outputs=list[str],
    approval_requirements=shape("ApprovalRequirements", requires_approval=bool, reason=str),
    risks=Risks,
    next_step_options=many(shape("NextStep", action=str, description=str)),
    can_execute=bool,
    can_execute_reason=str,
    rationale=str,
    candidates=many(shape("Candidate", intake_type=str, score=float, margin=float, hits=int)),
    execution=PlannedExecution | None,
)
Invocation = shape(
    "Invocation",
    workflow_id=str,
    workflow_type=str,
    status=Literal["proposed", "awaiting-approval", "recorded"],
    ingestion=Ingestion | None,
    selected_roles=list[str],
    role_strategy=Literal["auto", "explicit", "constrained"],
    role_rationale=many(Rationale),
    skills_applied=list[str],
    model_resolution=ModelResolution,
    execution=PlannedExecution,
    outputs=Outputs,
    recommendations=list[str],
    evidence=shape(
        "Evidence", requirements=list[str], satisfied=list[str], missing=list[str], trace_id=str | None
    ),
    risks=Risks,
    requires_approval=bool,
    approval_mode=ApprovalMode,
    durable_writes_performed=many(shape("DurableWrite", kind=str, id=str, store=str, audited=bool)),
    trace_id=str | None,
    errors=many(Problem),
)
Included = shape("Included", path=str, kind=str, tokens=int, reason=str)
Handoff = shape(
    "Handoff",
    id=str,
    producer=str,
    consumer=str,
    reason=str,
    input=list[str],
    output=list[str],
    checks=list[str],
)
ContextPacket = shape(
    "ContextPacket",
    specialist=str,
    token_budget=int,
    tokens_used=int,
    included=many(Included),
    omitted=many(shape("Omitted", path=str, reason=str)),
)
Route = shape(
    "Route",
    intent=str,
    work_category=str,
    risk_flags=dict[str, bool],
    track=Literal["immediate", "focused", "orchestrated"],
    size=shape("Size", files=int, modules=int),
    framing_challenge=Gate,
    external_research=Gate,
    doc_authoring=shape("DocAuthoring", doc_type=str, owner=str, reason=str) | None,
    executive_approval=Gate,
    specialists=list[str],
    dispatch_plan=many(shape("Dispatch", specialist=str, step=int, parallel=bool, reasons=list[str])),
    not_on_team=list[str],
    contract_chain=many(Handoff),
    reasons=shape("Reasons", intent=str, work_category=str, risk_flags=dict[str, str], track=str),
    context_packets=many(ContextPacket),
)
RESPONSES = {
    "capability_describe": Capabilities,
    "triage_recommend": Triage,
    "model_resolve": ModelResolution,
    "construct_execution_resolve": Execution,
    "workflow_invoke": Invocation,
    "orchestration_policy": Route,
}


def response_schemas() -> dict[str, dict[str, Any]]:
    """Each verb's schema, by the name of its file."""
    return {f"{name}.schema.json": _schema(name, data) for name, data in RESPONSES.items()}


def _schema(name: str, data: Any) -> dict[str, Any]:
    envelope = shape(
        name,
        contract_version=str,
        min_client_contract_version=str,
        construct_version=str,
        deployment_mode=DeploymentMode | None,
        surface=Literal["cli", "mcp", "sdk", "http"],
        generated_at=str,
        warnings=list[str],
        data=data | Refusal,
    )
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **envelope.model_json_schema()}
