"""What can this Construct do? Every list is read from the policy in force."""

import os

from construct_evaluator import __version__
from construct_runtime.embedded.envelope import CONTRACT_VERSION, MIN_CLIENT_VERSION, Verb
from construct_runtime.embedded.models import TIERS, is_configured, tier_default
from construct_runtime.embedded.workflows import APPROVAL_MODES
from construct_runtime.policy import Document, LivePolicy

# Each verb's MCP tool, command and SDK function.
ENTRYPOINTS = (
    ("capability_describe", "capability describe", "describe_capabilities"),
    ("triage_recommend", "intake classify", "recommend_plan"),
    ("model_resolve", "models resolve", "resolve_embedded_model"),
    ("construct_execution_resolve", "execution resolve", "resolve_execution"),
    ("workflow_invoke", "workflow invoke", "invoke_workflow"),
    ("orchestration_policy", "route", "route_request"),
)


def describe(policy: LivePolicy, request: Document, warnings: list[str]) -> Document:
    tools, commands, functions = zip(*ENTRYPOINTS, strict=True)
    surfaces = {
        "cli": [f"construct {command} --json" for command in commands],
        "mcp": tools,
        "sdk": functions,
    }
    if policy.project is None:
        warnings.append("There is no project here, so this describes the built-in policy.")
    return {
        "product": "construct",
        "constructVersion": __version__,
        "contractVersion": CONTRACT_VERSION,
        "minClientContractVersion": MIN_CLIENT_VERSION,
        "profile": policy.profile_id,
        "approvalModes": list(APPROVAL_MODES),
        "interfaces": [
            {"surface": surface, "contractVersion": CONTRACT_VERSION, "entrypoints": names}
            for surface, names in surfaces.items()
        ],
        "roles": [_role(policy, one) for one in policy.specialists.values()],
        "skills": [
            {"id": name, "description": description, "inputs": [], "artifactType": None}
            for name, description in policy.bundle.section("skills").items()
        ],
        "workflows": [
            {
                "type": name,
                "tier": one["tier"],
                "defaultApprovalMode": one["approval"],
                "chain": policy.on_team(one["chain"]),
                "outputSchema": one["produces"],
                "description": one["description"],
            }
            for name, one in policy.records["workflow"].items()
        ],
        "schemas": [
            {"id": tool, "version": CONTRACT_VERSION, "location": f"generated/schemas/{tool}.schema.json"}
            for tool in tools
        ],
        "models": _models(policy),
        "policies": [
            _rule(kind, one)
            for kind in ("gate", "fence", "contract")
            for one in policy.bundle.section(f"{kind}s")
        ],
        "telemetry": {
            "tracingEnabled": bool(os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT")),
            "redaction": "enabled",
            "note": "Credentials are removed from every response. Only runs export traces.",
        },
        "plugins": [],
        "warnings": warnings,
    }


def _role(policy: LivePolicy, specialist: Document) -> Document:
    persona = policy.profile["persona"]
    return {
        "id": specialist["id"],
        "name": specialist["id"].removeprefix("cx-"),
        "description": specialist["description"],
        "modelTier": specialist["tier"] or "standard",
        "internal": persona not in (None, specialist["id"]),
        "canEdit": specialist["edits"],
        "skills": specialist["skills"],
    }


def _rule(kind: str, rule: Document) -> Document:
    if kind == "gate":
        description = rule["message"]
    elif kind == "fence":
        description = f"Limits {', '.join(rule['specialists'])}."
    else:
        description = f"Checks the handoff from {', '.join(rule['producers'])} to {rule['consumer']}."
    mode = "observe" if rule.get("observe") else "enforce"
    return {"id": rule["id"], "enforcement": kind, "mode": mode, "description": description}


def _models(policy: LivePolicy) -> Document:
    defaults = {tier: tier_default(policy, tier) for tier in TIERS}
    return {
        "tiers": {tier: model for tier, (model, _) in defaults.items()},
        "tierSources": {tier: source for tier, (_, source) in defaults.items()},
        "providers": [
            {
                "id": name,
                "label": one["label"],
                "local": one["local"],
                "requiresEnv": one["env"],
                "configured": is_configured(one) or not one["env"],
                "healthStatus": "unknown",
            }
            for name, one in policy.records["provider"].items()
        ],
    }


VERB = Verb(
    "capability_describe", "List the active specialists, skills, workflows, rules and models.", (), describe
)
