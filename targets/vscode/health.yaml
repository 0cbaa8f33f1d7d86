# What can turn VS Code's hooks off. docs/sync.md explains each key.
switches:
  - {keys: [chat.useHooks], when: false, files: [.vscode/settings.json]}
trust:
  how: open the folder in VS Code and trust the workspace
