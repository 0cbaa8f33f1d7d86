# What can turn Gemini's hooks off. docs/sync.md explains each key.
switches:
  - {keys: [hooksConfig, enabled], when: false, files: [.gemini/settings.json, ~/.gemini/settings.json]}
  - {keys: [hooksConfig, disabled], when: construct, files: [.gemini/settings.json, ~/.gemini/settings.json]}
home: {folder: .gemini}
trust:
  file: ~/.gemini/trustedFolders.json
  folders: []
  trusted: [TRUST_FOLDER]
  inherited: true
  unless: {keys: [security, folderTrust, enabled], when: false, files: [~/.gemini/settings.json]}
  how: start `gemini` in the project's top folder, trust it, and accept its agents
