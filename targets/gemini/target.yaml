title: Gemini CLI
tested: run
markers: [.gemini, GEMINI.md]
fences: native

instructions:
  file: GEMINI.md
  imports: true

places:
  specialist: [{path: .gemini/agents}]
  skill: [{path: .gemini/skills}]
  command: [{path: .gemini/commands, suffix: .toml}]
reads:
  skill: [.agents/skills]
merges: [skill]

# One unknown key or tool name drops the agent.
keys:
  specialist: [name, description, kind, display_name, tools, model, temperature, max_turns, timeout_mins,
    mcpServers]
  skill: [name, description, license, compatibility, metadata]
  command: [description, prompt]

command:
  layout: gemini/command.toml.j2
  body_key: prompt
  separator: /
  arguments: "{{args}}"
  shell: ["!{", "}"]
  active: ["!{", "@{"]

tools:
  form: list
  mcp: mcp_{server}_{tool}
  any_mcp: mcp_*
  names:
    read_file: [Read]
    read_many_files: [Read]
    grep_search: [Grep]
    glob: [Glob]
    list_directory: [Glob]
    replace: [Edit]
    write_file: [Write]
    run_shell_command: [Bash]
    web_fetch: [WebFetch]
    google_web_search: [WebSearch]
    activate_skill: [Skill]
    write_todos: [TodoWrite]
  aliases:
    search_file_content: [Grep]
  others: [ask_user, complete_task, enter_plan_mode, exit_plan_mode, get_internal_docs, invoke_agent,
    list_mcp_resources, read_mcp_resource, tracker_add_dependency, tracker_create_task, tracker_get_task,
    tracker_list_tasks, tracker_update_task, tracker_visualize, update_topic]

models:
  tiers: {reasoning: pro, fast: flash}
  known: [inherit, auto, pro, flash, flash-lite]
  families: {pro: reasoning, flash: fast}

mcp:
  file: .gemini/settings.json
  key: mcpServers
  variable: ${NAME}
  urls: {http: httpUrl}
  extras: [cwd, oauth, timeout, description]
  limits: {includeTools: null, excludeTools: []}
  limited_in: [.gemini/settings.json]
  barred: [[mcp, excluded], [tools, exclude], [tools, confirmationRequired]]
  only: [[mcp, allowed]]
  bare: true

permissions:
  form: lists
  file: .gemini/settings.json
  # Whole tools only: `run_shell_command(git push)` is accepted in these lists, and does nothing.
  lists: {ask: [tools, confirmationRequired], deny: [tools, exclude]}

sandbox:
  form: lists
  file: .gemini/settings.json
  ignore_file: .geminiignore
  switch: [security, toolSandboxing]
