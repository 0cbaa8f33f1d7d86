"""How each host is started without a terminal, with the run's hook, and how its report is read.

The project's own hooks are left out: they follow the checkout's policy, and take the specialist for the
main agent. The user's login, model and settings still apply.
"""

import json
import os
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from construct_evaluator.content.formats.jsonc import blank_extras
from construct_evaluator.live import seat as hook
from construct_evaluator.model.events import BEFORE, STOP
from construct_runtime.core.compiler.output import hook_entry, plugin_source
from construct_runtime.core.policy import builtin_policy
from construct_runtime.core.processes import python_module
from construct_runtime.subsystems.runs.backends import hook_relay
from construct_runtime.subsystems.runs.backends.tasks import usage_of

_OPENCODE_AGENT = "construct-run"
_OPENCODE_STATE = (
    "{~/.config,~/.local/share,~/.local/state}/opencode",
    "{$XDG_CONFIG_HOME,$XDG_DATA_HOME,$XDG_STATE_HOME}/opencode",
)

Events = list[dict[str, Any]]


@dataclass(frozen=True)
class Job:
    """`seat` holds what the host must read. `root` is the project in the worktree, `main` the checkout."""

    seat: Path
    top: Path
    root: Path
    main: Path
    system: str
    prompt: str = ""
    model: str | None = None
    is_confined: bool = False


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Report:
    """`failure` is None when the agent finished its turn; else the host's explanation, if it gave one."""

    text: str
    usage: dict[str, float] | None
    failure: str | None


@dataclass(frozen=True)
class Host:
    launch: Callable[[Job], Launch]
    read: Callable[[Events], Report]
    # What it prints once the model is at work, by when the hook must have been called.
    at_work: bytes
    # Where it keeps its login and its sessions, which stays open to it in confinement.
    state: tuple[str, ...]
    # Whether it names a model as `provider/model`.
    qualified_models: bool = False


def _lines(host: str, job: Job) -> dict[str, str]:
    """A hook line for each event. One that cannot give a verdict on a call refuses it."""
    lines = {}
    start = [*python_module(hook.__name__), str(job.seat), host]
    if job.is_confined:
        start = [sys.executable, "-I", "-S", hook_relay.__file__, str(job.seat)]
    for event, kind in builtin_policy().bundle.table("hosts")[host]["events"].items():
        line = shlex.join([*start, kind["moment"]])
        lines[event] = f"{line} || exit 2" if kind["moment"] == BEFORE else line
    return lines


def _hooks(host: str, job: Job) -> dict[str, Any]:
    return {event: [hook_entry(host, event, line)] for event, line in _lines(host, job).items()}


def _put(job: Job, name: str, text: str) -> str:
    (job.seat / name).write_text(text, encoding="utf-8")
    return str(job.seat / name)


def _text(root: Path, *names: str) -> str:
    """The first of these files that exists."""
    found = next((root / name for name in names if (root / name).is_file()), None)
    return found.read_text(encoding="utf-8-sig", errors="replace") if found else ""


def _object(text: str) -> dict[str, Any]:
    return dict(json.loads(blank_extras(text).strip() or "{}"))


def _with_instructions(job: Job, *names: str) -> str:
    return f"{job.system}\n\n{_text(job.root, *names)}".strip()


def _launch_claude(job: Job) -> Launch:
    team = _object(_text(job.root, ".claude/settings.json")).get("permissions", {})
    # A rule's leading slash means the folder of the settings file, which is no longer the project.
    refusals = {
        kind: [
            rule if "(//" in rule else rule.replace("(/", f"(/{job.root}/", 1) for rule in team.get(kind, [])
        ]
        for kind in ("deny", "ask")
    }
    settings = {"hooks": _hooks("claude", job), "disableAllHooks": False, "permissions": refusals}
    system = _with_instructions(job, "CLAUDE.md", "AGENTS.md").replace(
        "@AGENTS.md", _text(job.root, "AGENTS.md")
    )
    return Launch(
        [
            *("--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"),
            *("--permission-mode=acceptEdits", "--allowedTools=Bash", "--strict-mcp-config"),
            *("--setting-sources=user", "--settings", _put(job, "settings.json", json.dumps(settings))),
            *("--append-system-prompt-file", _put(job, "system.md", system)),
        ]
    )


def _read_claude(events: Events) -> Report:
    result = next((event for event in reversed(events) if event.get("type") == "result"), None)
    if result is None:
        return Report("", None, "")
    # `usage` leaves out what subagents spent.
    models = result.get("modelUsage", {}).values()
    kinds = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
    inputs = [model.get(kind) for model in models for kind in kinds]
    usage = usage_of(inputs, [model.get("outputTokens") for model in models], result.get("total_cost_usd"))
    text = result.get("result") or ""
    if result.get("is_error"):
        return Report("", usage, text or result.get("subtype", ""))
    return Report(text, usage, None)


def _launch_opencode(job: Job) -> Launch:
    # `opencode run` exits before an agent could be sent back.
    lines = _lines("opencode", job) | {STOP: ":"}
    plugin = Path(_put(job, "construct.js", plugin_source("opencode", lines)))
    team = _object(_text(job.root, "opencode.jsonc", "opencode.json"))
    kept = {key: team[key] for key in ("permission", "provider", "model") if key in team}
    config = kept | _object(os.environ.get("OPENCODE_CONFIG_CONTENT", ""))
    system = _put(job, "system.md", _with_instructions(job, "AGENTS.md", "CLAUDE.md"))
    config["plugin"] = [*config.get("plugin", []), plugin.as_uri()]
    config["instructions"] = [*config.get("instructions", []), system]
    config["agent"] = {**config.get("agent", {}), _OPENCODE_AGENT: {"mode": "primary"}}
    return Launch(
        ["run", "--format=json", "--title=Construct run", f"--agent={_OPENCODE_AGENT}"],
        {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "OPENCODE_DISABLE_PROJECT_CONFIG": "1"},
    )


def _read_opencode(events: Events) -> Report:
    steps = [event["part"] for event in events if event.get("type") == "step_finish"]
    tokens = [step.get("tokens", {}) for step in steps]
    usage = usage_of(
        [count for one in tokens for count in (one.get("input"), *one.get("cache", {}).values())],
        [one.get(kind) for one in tokens for kind in ("output", "reasoning")],
        sum(step.get("cost", 0) for step in steps),
    )
    if errors := [event["error"] for event in events if event.get("type") == "error"]:
        return Report("", usage, str(errors[-1].get("data", {}).get("message") or errors[-1].get("name")))
    if not steps or steps[-1].get("reason") != "stop":
        return Report("", usage, f"the turn ended on `{steps[-1].get('reason')}`" if steps else "")
    parts = [event["part"] for event in events if event.get("type") == "text"]
    last = [part["text"] for part in parts if part["messageID"] == steps[-1]["messageID"]]
    return Report("\n".join(last), usage, None)


def _launch_codex(job: Job) -> Launch:
    """Codex skips a hook that nobody has trusted, and in a worktree loads the main checkout's.

    So trust in hooks is waived, and the project is marked untrusted so that none of its hooks gains by it.
    """
    settings = {
        "hooks": _hooks("codex", job),
        "projects": {str(folder): {"trust_level": "untrusted"} for folder in (job.main, job.top, job.root)},
        "developer_instructions": _with_instructions(job, "AGENTS.md"),
        "project_doc_max_bytes": 0,
        # In an untrusted project it would ask before each write. The sandbox holds all the same.
        "approval_policy": "never",
    }
    overrides = [f"--config={key}={_inline_toml(value)}" for key, value in settings.items()]
    options = ["--json", "--ephemeral", "--sandbox=workspace-write", "--enable=hooks", "--disable=plugins"]
    return Launch(["exec", *options, "--dangerously-bypass-hook-trust", *overrides])


def _inline_toml(value: Any) -> str:
    # Inside an array, tables are written on one line.
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def _read_codex(events: Events) -> Report:
    turns = [event.get("usage", {}) for event in events if event.get("type") == "turn.completed"]
    usage = usage_of(
        [turn.get("input_tokens") for turn in turns], [turn.get("output_tokens") for turn in turns]
    )
    failed = [event["error"].get("message", "") for event in events if event.get("type") == "turn.failed"]
    if failed or not turns:
        return Report("", usage, "".join(failed[-1:]))
    items = [event["item"] for event in events if event.get("type") == "item.completed"]
    said = [item["text"] for item in items if item["type"] == "agent_message"]
    return Report(said[-1] if said else "", usage, None)


HOSTS = {
    "claude": Host(
        _launch_claude,
        _read_claude,
        b'"type":"assistant"',
        ("~/.claude", "~/.claude.{json,lock}*", "$CLAUDE_CONFIG_DIR"),
    ),
    "opencode": Host(
        _launch_opencode, _read_opencode, b'"type":"step_start"', _OPENCODE_STATE, qualified_models=True
    ),
    "codex": Host(_launch_codex, _read_codex, b'"type":"item.started"', ("~/.codex", "$CODEX_HOME")),
}
