"""Point each host at the scripted model, with the project trusted and tools approved.

A setup returns the host's arguments, its environment and the files to put in its home.
"""

import hashlib
import json


def claude(job, url):
    arguments = ["-p", job.prompt, "--output-format", "json", "--permission-mode", "acceptEdits"]
    arguments += ["--allowedTools", job.allowed_tools, *(["--model", job.model] if job.model else [])]
    environment = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }
    trust = {"projects": {str(job.project): {"hasTrustDialogAccepted": True}}}
    return arguments, environment, {".claude.json": json.dumps(trust)}


def opencode(job, url):
    model = job.model or "scripted"
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {model: {"tool_call": True}},
    }
    config = {"model": f"mock/{model}", "enabled_providers": ["mock"], "provider": {"mock": provider}}
    environment = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "npm_config_offline": "true",  # Otherwise a package install at start waits for the network.
    }
    return ["run", "--title", "scripted", *job.prompt.split(" ")], environment, {}


def codex(job, url):
    config = f"""
        model = "{job.model or "gpt-5.5"}"
        model_provider = "scripted"
        [model_providers.scripted]
        name = "scripted"
        base_url = "{url}/v1"
        wire_api = "responses"
        env_key = "SCRIPTED_KEY"
        request_max_retries = 0
        stream_max_retries = 0
        [projects.{json.dumps(str(job.project), ensure_ascii=False)}]
        trust_level = "trusted"
    """
    arguments = ["exec", "--disable", "plugins"]
    if not job.own_sandbox:
        arguments += ["--sandbox", "danger-full-access"]
    if job.approved is None:
        arguments.append("--dangerously-bypass-hook-trust")
    for key, digest in (job.approved or {}).items():
        config += f'[hooks.state.{json.dumps(key, ensure_ascii=False)}]\ntrusted_hash = "{digest}"\n'
    return [*arguments, job.prompt], {"SCRIPTED_KEY": "dummy"}, {".codex/config.toml": config}


def copilot(job, url):
    model = job.model or "claude-sonnet-4.5"
    environment = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": model,
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_PROVIDER_WIRE_API": "responses" if model.startswith("gpt-5") else "completions",
        "XDG_CACHE_HOME": str(job.tools / "cache"),  # It unpacks itself there, once.
    }
    files = {".copilot/config.json": json.dumps({"trustedFolders": [str(job.project)]})}
    return ["-p", job.prompt, "--allow-all-tools"], environment, files


def gemini(job, url):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    agents = {
        path.stem: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in job.project.glob(".gemini/agents/*.md")
    }
    files = {
        ".gemini/settings.json": json.dumps(settings),
        ".gemini/trustedFolders.json": json.dumps({str(job.project): "TRUST_FOLDER"}),
        ".gemini/acknowledgments/agents.json": json.dumps({str(job.project): agents}),
    }
    environment = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_NO_RELAUNCH": "true"}
    arguments = ["-m", job.model or "gemini-2.5-pro", "--approval-mode", "yolo", "-p", job.prompt]
    return arguments, environment, files


SETUPS = {setup.__name__: setup for setup in (claude, opencode, codex, copilot, gemini)}
