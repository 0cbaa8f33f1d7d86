"""Decides everything about a run before it starts, and seals it."""

from dataclasses import dataclass
from functools import lru_cache

from construct_runtime.core.compiler.base import Project
from construct_runtime.core.compiler.output import Disk, hash_inputs, prompt_appendices
from construct_runtime.core.compiler.sources import Compilation, compile_project
from construct_runtime.core.errors import no_such, refusal
from construct_runtime.core.policy import Document, LivePolicy
from construct_runtime.core.redaction import without_credentials
from construct_runtime.core.subsystems import call
from construct_runtime.subsystems.runs.admission.lowering import lower
from construct_runtime.subsystems.runs.backends.executor import pick_host
from construct_runtime.subsystems.runs.backends.hosts import HOSTS
from construct_runtime.subsystems.runs.merging.confining import CONFINING_NEEDS, refusal_at_admission
from construct_runtime.subsystems.runs.merging.workspace import starting_point
from construct_runtime.subsystems.runs.sealed import SealedPolicy, sealed

_SEMANTICS = {
    "inline": "The inline backend prepares each task and calls no model, so there is no output.",
    "host": "The calling host does each task and reports it. Construct checks what is reported.",
    "provider": "A model answers each task through its provider's API, with no tools.",
    "executor": "A headless host does each task in a git worktree of the run, under the sealed policy.",
}


@dataclass(frozen=True)
class _Sources:
    compilation: Compilation
    live: LivePolicy
    policy: SealedPolicy
    # What the policy adds to each specialist's own instructions.
    duties: dict[str, str]


def admit(project: Project, request: Document, surface: str, clone: str) -> tuple[Document, SealedPolicy]:
    """The manifest and the policy that it names. `clone` identifies this checkout to other workers."""
    sources = _compiled(project, hash_inputs(Disk(project.root)))
    backend = _backend(sources, request, surface)
    text = without_credentials(request["request"], sources.policy.bundle)
    request = {**request, "request": text, "workerBackend": backend}
    plan = call("route_plan", sources.live, request)
    flow = lower(sources.live, sources.compilation.policy.records["flow"], request, plan)
    specialists = sources.compilation.corpus.specialists
    for step in flow["steps"]:
        if step["by"] and all(specialists[role].limits.read_only for role in step["by"]):
            step["read_only"] = True
    roles = list(dict.fromkeys(role for step in flow["steps"] for role in step["by"]))
    prompts = {
        role: f"{specialists[role].body.strip()}\n\n{sources.duties.get(role, '')}".strip() for role in roles
    }
    host = _executor(sources, request, surface) if backend == "executor" else None
    runs_commands = backend == "provider" and any(step["kind"] == "run" for step in flow["steps"])
    branch, commit = starting_point(project.root) if host or runs_commands else (None, None)
    if commit and (why := refusal_at_admission(sources.policy.document, project.root)):
        raise refusal("cannot-confine", why, CONFINING_NEEDS)
    manifest = {
        "request": request["request"],
        "flow": flow,
        "backend": backend,
        "executor": host,
        "specialists": {
            role: {"prompt": prompts[role], **_model(sources, request, role, host)} for role in roles
        },
        "policy": sources.policy.hash,
        "branch": branch,
        "base": commit,
        # A run's commits exist only in the checkout that made them.
        "clone": clone if commit else None,
        "plan": {
            **{key: plan[key] for key in ("intent", "workCategory", "track", "riskFlags")},
            "specialists": roles,
            "steps": [step["name"] for step in flow["steps"]],
        },
        "execution": _execution(sources, request),
        "semantics": _SEMANTICS[backend],
    }
    return sealed(manifest), sources.policy


@lru_cache(maxsize=2)
def _compiled(project: Project, stamp: str) -> _Sources:
    """The sources' stamp is part of the key, so a long-lived server sees each edit."""
    compilation = compile_project(project).checked()
    policy = SealedPolicy({"bundle": compilation.bundle, "user": compilation.user_bundle})
    return _Sources(compilation, LivePolicy(policy.bundle, project), policy, prompt_appendices(compilation))


def _backend(sources: _Sources, request: Document, surface: str) -> str:
    configured = sources.compilation.config.orchestration.worker_backend
    backend: str = request.get("workerBackend") or configured or ("host" if surface == "mcp" else "inline")
    if backend == "host" and surface != "mcp":
        message = "the host backend needs an MCP host to do the tasks, and none is attached here"
        raise refusal("no-host-session", message, "choose the executor, provider or inline backend")
    return backend


def _executor(sources: _Sources, request: Document, surface: str) -> str:
    # Elsewhere `host` names the caller, which may be any application.
    if surface == "cli" and "host" in request and request["host"] not in HOSTS:
        raise no_such("invalid-host", "headless host", request["host"], HOSTS)
    config = sources.compilation.config
    chosen = request["host"] if request.get("host") in HOSTS else config.orchestration.executor
    host = pick_host([chosen] if chosen else config.hosts)
    if host is None:
        message = "none of this project's hosts can run headless here"
        advice = f"install one of {', '.join(HOSTS)}, and name it with `--host`"
        raise refusal("host-missing", f"`{chosen}` is not installed" if chosen else message, advice)
    return host


def _execution(sources: _Sources, request: Document) -> Document:
    backend = request["workerBackend"]
    asked = {**request, "hostHasModel": backend in ("host", "executor")}
    execution = call("construct_execution_resolve", sources.live, asked)
    return {**execution, "workerBackend": backend}


def _model(sources: _Sources, request: Document, role: str, host: str | None) -> Document:
    tier = sources.live.specialists[role]["tier"] or "standard"
    if host:
        by_host: Document = sources.compilation.config.models
        # `hostModel` from another application names a model that this host may not know.
        named = request.get("hostModel") if request.get("host", host) == host else None
        return {"model": named or by_host.get(host, {}).get(tier)}
    if request["workerBackend"] != "provider":
        return {}
    found = call("model_resolve", sources.live, {**request, "requestedTier": tier})
    if found["error"]:
        raise refusal("model-unresolved", found["error"]["reason"], found["error"]["remediation"])
    name = found["selectedProvider"]
    if name is None:
        message = f"no provider is known to serve `{found['selectedModel']}`"
        raise refusal("model-unresolved", message, "write the model as PROVIDER/MODEL")
    return {"model": found["selectedModel"], "provider": name, "api": sources.live.records["provider"][name]}
