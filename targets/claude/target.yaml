# The keys of a table are described in compiler/construct_compiler/source/host_tables/targets.py.
title: Claude Code
tested: run
markers: [.claude, CLAUDE.md]
fences: hook

instructions:
  file: CLAUDE.md
  legacy: [.claude/CLAUDE.md]
  fallback: AGENTS.md
  include: "@AGENTS.md"
  imports: true

places:
  specialist: [{path: .claude/agents}]
  rule: [{path: .claude/rules}]
  skill: [{path: .claude/skills}]
  command: [{path: .claude/commands}]

keys:
  specialist: [name, description, tools, disallowedTools, model, skills, hooks, isolation, permissionMode,
    maxTurns, effort, background, mcpServers, memory, omitClaudeMd, color, initialPrompt]
  rule: [description, paths]
  skill: [name, description, license, compatibility, metadata, allowed-tools, argument-hint, model, effort,
    context, agent, hooks, paths, disable-model-invocation, user-invocable, when_to_use]
  command: [name, description, allowed-tools, argument-hint, model, effort, context, agent, hooks,
    disable-model-invocation, user-invocable]

specialist:
  names: '\w[^:\n]*'
  read_only: {permissionMode: plan}
  limits: [hooks, isolation]

rule:
  globs_key: paths

command:
  separator: /
  arguments: $ARGUMENTS
  first_argument: 0
  shell: ["!`", "`"]
  delegate: {context: fork}
  limits: [hooks]

# Construct's own tool names are this host's, so its lists pass through as written.
tools:
  form: verbatim
  mcp: mcp__{server}__{tool}
  others: [Read, Grep, Glob, Edit, Write, NotebookEdit, Bash, Monitor, PowerShell, WebFetch, WebSearch, Agent,
    Skill, TodoWrite, AskUserQuestion, EnterPlanMode, ExitPlanMode, EnterWorktree, ExitWorktree, LSP,
    SendMessage, TaskCreate, TaskGet, TaskList, TaskOutput, TaskStop, TaskUpdate, TeamCreate, TeamDelete,
    CronCreate, CronDelete, CronList, ToolSearch, ListMcpResourcesTool, ReadMcpResourceTool, ListAgents,
    ReportFindings, ScheduleWakeup, Workflow]
  retired: {MultiEdit: Edit, LS: Glob, Task: Agent, NotebookRead: Read, TodoRead: TodoWrite,
    BashOutput: TaskOutput, KillBash: TaskStop, KillShell: TaskStop, SlashCommand: Skill}

models:
  tiers: {reasoning: opus, standard: sonnet, fast: haiku}
  known: [inherit, opus, sonnet, haiku, fable]
  families: {opus: reasoning, fable: reasoning, sonnet: standard, haiku: fast}

mcp:
  file: .mcp.json
  key: mcpServers
  variable: ${NAME}
  defaults: true
  types: {http: http, sse: sse}
  extras: [oauth, headersHelper, description]
  open: true
  limits: {disabled: false}
  limited_in: [.claude/settings.json, .claude/settings.local.json]
  barred: [[disabledMcpjsonServers], [deniedMcpServers], [permissions, deny], [permissions, ask]]
  only: [[allowedMcpServers]]

permissions:
  form: lists
  file: .claude/settings.json
  lists: {allow: [permissions, allow], ask: [permissions, ask], deny: [permissions, deny]}

sandbox:
  form: lists
  file: .claude/settings.json
  lists:
    write: [sandbox, filesystem, denyWrite]
    read: [sandbox, filesystem, denyRead]
    fetch: [sandbox, network, deniedDomains]
  # It cannot tell one agent from another, and allows no sandbox inside it. So on Linux it is left to the user.
  switch: [sandbox, enabled]
  switch_file: .claude/settings.local.json
  beside: {autoAllowBashIfSandboxed: false}

# The files in the home folder that `construct install` adds to.
user:
  hooks: .claude/settings.json
  instructions: .claude/CLAUDE.md
  mcp: .claude.json
