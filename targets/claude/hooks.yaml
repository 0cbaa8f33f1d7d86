# How Claude Code calls a hook and what it obeys. docs/enforcement.md explains each key.

wiring:
  file: .claude/settings.json
  # Started in a subfolder, the host loads only this file. One entry in both still fires once.
  local_file: .claude/settings.local.json
  # The hook's own folder follows the model's `cd`.
  start_in: CLAUDE_PROJECT_DIR
  # The local file is still there on a branch that does not use Construct.
  outlives_project: true
  # Cursor runs these lines too, and may append the payload to one.
  heredoc: true
  # Under `env`, each of these can switch hooks off or change what their line runs.
  fragile_variables: [
    CLAUDE_CODE_SIMPLE, CLAUDE_CODE_SAFE_MODE, CLAUDE_CODE_SHELL*, CLAUDE_PROJECT_DIR, CONSTRUCT_*, PATH, HOME,
    ENV, BASH_ENV, LD_*, DYLD_*, XDG_CACHE_HOME,
  ]
  grouped: true
  handler: {type: command, timeout: 300}
  guard: {onFailure: block}
  deny_commands: {file: .claude/settings.json, keys: [permissions, deny], rule: "Bash({command} *)"}

senders:
  - {host: cursor, keys: [cursor_version]}
  - {host: claude, keys: [permission_mode]}
  - {host: copilot, keys: [timestamp]}

version: {title: Claude Code, least: "2.1.328", program: claude, variable: AI_AGENT, prefix: claude-code_, ask_at_start: true}

shell_markers: [CLAUDECODE]
shell_session: CLAUDE_CODE_SESSION_ID
# Not CLAUDE_CODE_SHELL_PREFIX, which also wraps hooks and MCP servers, and must be one absolute path for those.
shell_start: CLAUDE_ENV_FILE

events:
  SessionStart: {moment: start}
  UserPromptSubmit: {moment: prompt, skip: {prompt: <task-notification>}}
  PreToolUse: {moment: before}
  PostToolUse: {moment: after}
  PostToolUseFailure: {moment: after, failed: true}
  SubagentStart: {moment: agent-start}
  SubagentStop: {moment: agent-stop}
  # The main agent is only waiting, and stops again when the subagent has reported.
  Stop: {moment: stop, skip: {background_tasks: {type: subagent, status: running}}}

prompts:
  nested: [CLAUDE_CODE_EXECPATH]
  untyped: [<task-notification, <teammate-message, <cross-session-message, <channel, <local-command, <<autonomous-loop]
  added: [[<system-reminder>, </system-reminder>], [<ide_selection>, </ide_selection>], [<ide_opened_file>, </ide_opened_file>]]

fields:
  server: mcp_server.name

tools:
  Bash: {run: command, background: run_in_background}
  Monitor:
    cases:
      - {when: {command: true}, run: command, background: true}
      - {when: {ws: true}, fetch: ws.url}
  PowerShell: {run: command, background: run_in_background}
  Read: {read: file_path}
  Grep: {search: path, names: glob}
  Write: {write: file_path, content: content}
  Edit: {write: file_path, old: old_string, new: new_string, all: replace_all}
  MultiEdit: {write: file_path, edits: edits, old: old_string, new: new_string, all: replace_all}
  NotebookEdit: {write: notebook_path, new: new_source}
  WebFetch: {fetch: url}
  Agent: &agent {dispatch: subagent_type, prompt: prompt, default: general-purpose}
  Task: *agent
  # Its script starts agents that cannot be named beforehand.
  Workflow: {dispatch: null, prompt: script, shows: scriptPath}
  Skill: {skill: skill, arguments: args, loads: skill}
  CronCreate: &schedule {sends: prompt}
  ScheduleWakeup: *schedule
  SendMessage: {sends: message}
  ExitWorktree:
    cases:
      - {when: {action: remove, discard_changes: true}, on_tree: git worktree remove --force}
  Artifact:
    call: true
    shows: [file_path, file_paths]
    cases:
      - {when: {action: read_asset, asset_id: true}, write: asset_id, folder: out_dir}
  Projects: {call: true, shows: local_path}
  SendUserFile: {call: true, shows: files}
  ReadMcpResourceTool: {resource_of: server, opens: uri}
  ReadMcpResourceDirTool: {resource_of: server}
  PushNotification: &elsewhere {call: true}
  RemoteTrigger: *elsewhere
  ProposeSkills: *elsewhere
inert: [
  AskUserQuestion, BashOutput, CronDelete, CronList, EnterPlanMode, EnterWorktree, ExitPlanMode,
  Glob, KillShell, LSP, ListAgents, ListMcpResourcesTool, OfferChromeSetup, ProposeGoal, ReadNotifications,
  RefreshMcpTools, ReportFindings, ShowOnboardingRolePicker,
  StructuredOutput, TaskCreate, TaskGet, TaskList, TaskOutput, TaskStop, TaskUpdate, TodoWrite, ToolSearch,
  WebSearch,
]
mcp: {prefix: mcp__, separator: __}

outcome:
  text: error
  after: "Exit code "
  # The second is set when a status such as grep's 1 was taken for no error.
  failed: [tool_response.interrupted, tool_response.returnCodeInterpretation]
  running: tool_response.backgroundTaskId
  otherwise: 0

notice: systemMessage
answers:
  start:
    warn: &context {hookSpecificOutput: {hookEventName: $event, additionalContext: $text}}
  prompt:
    deny: &block {decision: block, reason: $text}
    warn: *context
  before:
    deny: {hookSpecificOutput: {hookEventName: $event, permissionDecision: deny, permissionDecisionReason: $text}}
    ask: {hookSpecificOutput: {hookEventName: $event, permissionDecision: ask, permissionDecisionReason: $text}}
    warn: *context
  after: {deny: *block, warn: *context}
  agent-start: {warn: *context}
  agent-stop: {deny: *block}
  stop: {deny: *block}
