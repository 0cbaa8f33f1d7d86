# How Gemini CLI calls a hook and what it obeys. docs/enforcement.md explains each key.

wiring:
  file: .gemini/settings.json
  # Older settings have these, and the host may still migrate them.
  former_switches: [[[hooks, disabled], [construct]], [[hooks, enabled], [false]]]
  grouped: true
  # Milliseconds.
  handler: {type: command, name: construct, timeout: 300000}

version: {title: Gemini CLI, least: "0.61.0", program: gemini, ask_at_start: true}

shell_markers: [GEMINI_CLI]
skips_git_hooks: true
unnamed_reports: true

events:
  SessionStart: {moment: start}
  BeforeAgent: {moment: prompt}
  BeforeTool: {moment: before}
  AfterTool: {moment: after}
  AfterAgent: {moment: stop}

prompts:
  nested: [GEMINI_CLI_IN_SHELL]
  untyped: ["System: ", Please continue.]
  added: [[<hook_context>, </hook_context>], [--- Content from referenced files ---, --- End of content ---]]

fields:
  server: mcp_context.server_name
  server_tool: mcp_context.tool_name
  message: prompt_response

tools:
  run_shell_command: {run: command, folder: dir_path, background: is_background}
  read_file: {read: file_path}
  read_many_files: {search: null, names: include}
  grep_search: &search {search: dir_path, names: include_pattern}
  search_file_content: *search
  write_file: {write: file_path, content: content}
  replace: {write: file_path, old: old_string, new: new_string, all: allow_multiple}
  web_fetch: {fetch: [url, prompt]}
  # Only the end of this call says which subagent has finished, so its report is judged there too.
  invoke_agent: {dispatch: agent_name, prompt: prompt, report: tool_response.llmContent.0.text}
  complete_task: {finish: result}
  activate_skill: {loads: name}
  read_mcp_resource: {call: true, opens: uri}
inert: [
  ask_user, enter_plan_mode, exit_plan_mode, get_internal_docs, glob, google_web_search,
  list_background_processes, list_directory, list_mcp_resources, read_background_output, save_memory,
  tracker_add_dependency, tracker_create_task, tracker_get_task, tracker_list_tasks, tracker_update_task,
  tracker_visualize, update_topic, write_todos,
]
mcp: {prefix: mcp_, separator: _}

outcome:
  text: tool_response.llmContent
  after: "\nExit Code: "
  failed: tool_response.error
  failed_text: ["\nSignal: ", Command was automatically cancelled, Command was cancelled]
  running_text: [Command moved to background, Command is running in background]
  otherwise: 0

# `ask` hangs a run that nobody attends, and a hook cannot tell whether anybody does.
notice: systemMessage
answers:
  # No context at the start: under `-p` it goes in front of the prompt, and a slash command is then plain text.
  prompt:
    deny: &block {decision: block, reason: $text}
    warn: &context {hookSpecificOutput: {hookEventName: $event, additionalContext: $text}}
  before:
    deny: {decision: deny, reason: $text}
  after: {deny: *block, warn: *context}
  agent-stop: {deny: *block, warn: *context}
  stop: {deny: *block}
