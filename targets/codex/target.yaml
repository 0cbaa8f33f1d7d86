title: Codex
tested: run
markers: [.codex]
fences: hook

instructions:
  file: AGENTS.md
  overrides: [AGENTS.override.md]
  limit: 32768
  limit_file: .codex/config.toml
  limit_key: project_doc_max_bytes

places:
  specialist: [{path: .codex/agents, suffix: .toml}]
  skill: [{path: .agents/skills}, {path: .codex/skills}]

keys:
  specialist: [name, description, developer_instructions, model, model_reasoning_effort, sandbox_mode,
    nickname_candidates, features, mcp_servers]
  skill: [name, description, license, compatibility, metadata]

specialist:
  layout: codex/agent.toml.j2
  body_key: developer_instructions
  names: .+
  # Accepted, but seen to have no effect on a subagent, so it never counts as enforced.
  read_only: {sandbox_mode: read-only}
  limits: [features]
  declared_in: [.codex/config.toml, agents, config_file]

# An agent has no tool list, and taking its shell away would also take away reading.
tools:
  form: none
  others: [exec_command, apply_patch, write_stdin, spawn_agent]

models:
  key: model_reasoning_effort
  tiers: {reasoning: high, standard: medium, fast: low}

mcp:
  file: .codex/config.toml
  key: mcp_servers
  # There is no substitution; a variable is passed on by name, under one of these keys.
  by_name: {env: env_vars, headers: env_http_headers, bearer: bearer_token_env_var}
  renames: {headers: http_headers}
  lacks: [sse]
  extras: [cwd]
  limits: {enabled: true, enabled_tools: null, disabled_tools: [], tools: {}}

permissions:
  form: prefixes
  file: .codex/rules/construct.rules
  layout: codex/permissions.rules.j2
  decisions: {deny: forbidden, ask: prompt}

sandbox:
  form: profile
  file: .codex/config.toml

# The files in the home folder that `construct install` adds to.
user:
  mcp: .codex/config.toml
