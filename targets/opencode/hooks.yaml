# OpenCode has no command hooks. plugin.js, beside this file, sends these events and obeys these answers.
# docs/enforcement.md explains each key.

wiring:
  file: .opencode/plugins/construct.js
  plugin: plugin.js

version: {title: OpenCode, least: "1.18.33", program: opencode, ask_at_start: true}

shell_markers: [OPENCODE]

events:
  start: {moment: start}
  prompt: {moment: prompt}
  before: {moment: before}
  after: {moment: after}
  agent-start: {moment: agent-start}
  agent-stop: {moment: agent-stop}
  stop: {moment: stop}

fields:
  typed: typed

tools:
  bash: {run: command, folder: workdir}
  read: {read: filePath}
  grep: {search: path, names: include}
  write: {write: filePath, content: content}
  edit: {write: filePath, old: oldString, new: newString, all: replaceAll}
  multiedit: {write: filePath, edits: edits, old: oldString, new: newString, all: replaceAll}
  apply_patch: &patch {patch: patchText}
  patch: *patch
  webfetch: {fetch: url}
  task: {dispatch: subagent_type, prompt: prompt}
  skill: {loads: name}
inert: [codesearch, glob, invalid, list, lsp, plan_enter, plan_exit, question, todoread, todowrite, websearch]
mcp: {prefix: "", separator: _}

# A command that was killed has no status.
outcome:
  number: tool_response.exit
  otherwise: 1

notice: notice
stop_limit: not under opencode run
answers:
  start:
    warn: &context {context: $text}
  prompt: &either
    deny: &block {decision: block, reason: $text}
    warn: *context
  before: *either
  after: *either
  agent-start: {warn: *context}
  agent-stop: {deny: *block}
  stop: {deny: *block}
