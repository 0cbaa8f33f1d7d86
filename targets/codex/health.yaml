# What can turn Codex's hooks off. docs/sync.md explains each key.
strict_json: [.codex/hooks.json]
only_keys: [hooks, description]
switches:
  - {keys: [features, hooks], when: false, files: [.codex/config.toml, ~/.codex/config.toml]}
home: {folder: .codex, variable: CODEX_HOME}
trust:
  file: ~/.codex/config.toml
  folders: [projects]
  trusted: [{trust_level: trusted}]
  main_checkout: true
  hooks: {file: .codex/hooks.json, keys: [hooks, state]}
  how: start `codex` here, trust the project, and approve Construct's hooks in `/hooks`
