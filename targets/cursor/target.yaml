title: Cursor
tested: engine
markers: [.cursor, .cursorrules]
fences: native

instructions:
  file: AGENTS.md
  reads: [CLAUDE.md]
  legacy: [.cursorrules]

places:
  specialist: [{path: .cursor/agents}]
  rule: [{path: .cursor/rules, suffix: .mdc}]
  skill: [{path: .cursor/skills}]
  command: [{path: .cursor/commands}]
reads:
  specialist: [.claude/agents, .codex/agents]
  skill: [.agents/skills, .claude/skills, .codex/skills]
merges: [specialist]

keys:
  specialist: [name, description, model, readonly, is_background]
  rule: [description, globs, alwaysApply]
  skill: [name, description, license, compatibility, metadata, paths, disable-model-invocation]
  command: [description]

specialist:
  names: .+
  read_only: {readonly: true}

rule:
  layout: cursor/rule.mdc.j2
  globs_key: globs
  joined: true
  always: {alwaysApply: true}
  otherwise: {alwaysApply: false}
  on_request: true

tools:
  form: read-only

models:
  tiers: {fast: fast}
  known: [inherit, fast]
  families: {opus: reasoning, sonnet: standard, haiku: fast}

mcp:
  file: .cursor/mcp.json
  key: mcpServers
  variable: ${env:NAME}
  editor: true
  extras: [envFile]
  limits: {disabled: false, disabledTools: []}
  limited_in: [.cursor/cli.json]
  barred: [[permissions, deny]]
  tool_prefix: "Mcp({server}:"

permissions:
  form: lists
  file: .cursor/cli.json
  lists: {deny: [permissions, deny]}
  # The file is not valid without both lists.
  required: [[permissions, allow]]
  tools: {Bash: Shell, Read: Read, Edit: Write}
  whole: {Bash: "*", Read: "**", Edit: "**"}
  program_only: true

sandbox:
  form: lists
  file: .cursor/sandbox.json
  lists: {fetch: [networkPolicy, deny]}
  ignore_file: .cursorignore
