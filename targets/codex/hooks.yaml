# How Codex calls a hook and what it obeys. docs/enforcement.md explains each key.

wiring:
  # Any change to an entry, or to its position, switches it off until the user trusts it again.
  file: .codex/hooks.json
  trusted_by_position: true
  login_shell: true
  # A linked worktree runs the main checkout's hooks, whatever its own branch holds.
  main_checkout: true
  grouped: true
  handler: {type: command, timeout: 300}
  guard: {onFailure: block}
  deny_commands:
    file: .codex/rules/construct.rules
    rule: 'prefix_rule(pattern={words}, decision="forbidden", justification={reason})'

version:
  title: Codex
  least: "0.166.0"
  lacks: does not tell hooks which folder a command runs in, so a gated file can be changed
  program: codex
  transcript: cli_version
  ask_at_start: true

shell_markers: [CODEX_THREAD_ID, CODEX_SANDBOX]
shell_session: CODEX_THREAD_ID

events:
  SessionStart: {moment: start}
  UserPromptSubmit: {moment: prompt}
  PreToolUse: {moment: before}
  PostToolUse: {moment: after}
  SubagentStart: {moment: agent-start}
  SubagentStop: {moment: agent-stop}
  Stop: {moment: stop}

prompts:
  nested: [CODEX_THREAD_ID]
  untyped: [<hook_prompt, <subagent_notification, <turn_aborted]
  skill_mark: $

tools:
  # `write_stdin` types into a running command, and raises no hook.
  Bash: {run: command, unseen_input: true}
  apply_patch: {patch: command}
  view_image: {read: path}
  spawn_agent:
    dispatch: agent_type
    prompt: message
    default: default
    cases:
      # Current models encrypt the task.
      - {when: {message: gAAAAA}, prompt: null}
  send_input: &message {sends: message}
  send_message: *message
  followup_task: *message
  read_mcp_resource: {resource_of: server, opens: uri}
inert: [
  close_agent, create_goal, get_goal, interrupt_agent, list_agent_models, list_agents,
  list_mcp_resource_templates, list_mcp_resources, request_user_input, request_user_input_async, resume_agent,
  send_message_to_user_async, sleep, tool_search, update_goal, update_plan, wait,
  wait_agent, web_search,
]
# A namespace is joined to the front of a tool's name with nothing between.
namespaced: true
mcp: {prefix: mcp__, separator: __}

# An answer with one key more than these is ignored, and so is `ask`.
notice: systemMessage
answers:
  start:
    warn: &context {hookSpecificOutput: {hookEventName: $event, additionalContext: $text}}
  prompt:
    deny: &block {decision: block, reason: $text}
    warn: *context
  before:
    deny: {hookSpecificOutput: {hookEventName: $event, permissionDecision: deny, permissionDecisionReason: $text}}
    warn: *context
  after: {deny: *block, warn: *context}
  agent-start: {warn: *context}
  agent-stop: {deny: *block}
  stop: {deny: *block}
