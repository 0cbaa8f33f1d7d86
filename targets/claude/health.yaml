# What can turn Claude Code's hooks off. docs/sync.md explains each key.
strict_json: [.claude/settings.json, .claude/settings.local.json]
# One value of the wrong type, and a headless run drops every hook in the file.
types:
  model: string
  env: object
  permissions: object
  permissions.allow: array
  permissions.ask: array
  permissions.deny: array
  hooks.*.*.hooks.*.timeout: number
switches:
  - keys: [disableAllHooks]
    when: true
    files: [.claude/settings.local.json, .claude/settings.json, ~/.claude/settings.json]
home: {folder: .claude, variable: CLAUDE_CONFIG_DIR}
