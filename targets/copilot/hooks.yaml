# How Copilot calls a hook and what it obeys. docs/enforcement.md explains each key.

# VS Code reads the same file. The events are in PascalCase, which both engines accept.
wiring:
  file: .github/hooks/construct.json
  whole_file: true
  defaults: {version: 1}
  handler: {type: command, timeout: 300}

senders:
  - {host: vscode, keys: [tool_use_id]}
  - {host: copilot, keys: [tool_name]}
  - {host: copilot, keys: [stop_reason]}
  - {host: copilot, keys: [initial_prompt]}
  - {host: copilot, keys: [parent_agent_id]}
  - {host: copilot, variable: COPILOT_CLI}
  - {host: vscode}

version: {title: Copilot CLI, least: "1.0.97", program: copilot, variable: COPILOT_CLI_BINARY_VERSION, ask_at_start: true}

shell_markers: [COPILOT_CLI]

events:
  SessionStart: {moment: start}
  UserPromptSubmit: {moment: prompt}
  PreToolUse: {moment: before}
  PostToolUse: {moment: after}
  SubagentStart: {moment: agent-start}
  SubagentStop: {moment: agent-stop}
  Stop: {moment: stop}

prompts:
  untyped: [<system_notification]
  added: [[<system_reminder>, </system_reminder>]]

fields:
  # Inside a subagent, `session_id` is the subagent's own.
  session: [parent_agent_id, session_id, sessionId]
names_parent_only: true
# Every copy of one event carries the same time.
delivery: [timestamp, agent_id]

tools:
  Bash: {run: command, background: detach}
  Read: {read: path}
  Grep: {search: [paths, path], names: glob}
  Write: {write: path, content: file_text}
  # GPT models send a patch under this name, as a bare string.
  Edit: {write: path, old: old_str, new: new_str}
  WebFetch: &fetch {fetch: url}
  web_fetch: *fetch
  Agent: {dispatch: agent_type, prompt: prompt}
  Skill: &skill {loads: skill}
  skill: *skill
  write_agent: {sends: message}
inert: [
  AskUserQuestion, Glob, TodoWrite, WebSearch, ask_user, fetch_copilot_cli_documentation, list_agents,
  list_bash, read_agent, read_bash, report_intent, session_store_sql, sql, stop_bash, task_complete,
  update_todo, web_search,
]
mcp: {prefix: "", separator: "-"}

# A failed command is reported as a success. Only the text's last line tells.
outcome:
  text: tool_result.text_result_for_llm
  after: "completed with exit code "
  last_line: true
  otherwise: running

# After exit status 2, stderr is dropped.
refusal: {permissionDecision: deny, permissionDecisionReason: $text}

# Copilot reads the outer keys and VS Code the inner ones, and not every event tells the two apart.
notice: systemMessage
answers:
  start:
    warn: &context
      additionalContext: $text
      hookSpecificOutput: {hookEventName: $event, additionalContext: $text}
  prompt:
    deny: &block {decision: block, reason: $text}
    warn: *context
  before:
    deny:
      permissionDecision: deny
      permissionDecisionReason: $text
      hookSpecificOutput: {hookEventName: $event, permissionDecision: deny, permissionDecisionReason: $text}
    ask:
      permissionDecision: ask
      permissionDecisionReason: $text
      hookSpecificOutput: {hookEventName: $event, permissionDecision: ask, permissionDecisionReason: $text}
    warn: *context
  after: {deny: *block, warn: *context}
  agent-start: {warn: *context}
  agent-stop: {deny: *block}
  stop:
    deny:
      decision: block
      reason: $text
      hookSpecificOutput: {hookEventName: $event, decision: block, reason: $text}
