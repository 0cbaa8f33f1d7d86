# What can turn Copilot's hooks off. docs/sync.md explains each key.
switches:
  - keys: [disableAllHooks]
    when: true
    files: [.github/copilot/settings.local.json, .github/copilot/settings.json, ~/.copilot/settings.json, ~/.copilot/config.json]
home: {folder: .copilot, variable: COPILOT_HOME}
trust:
  file: ~/.copilot/config.json
  folders: [trustedFolders]
  inherited: true
  main_checkout: true
  how: start `copilot` in the project's top folder and trust it for future sessions
