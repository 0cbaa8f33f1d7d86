# What a command destroys on a service, and which credentials it shows. The `services` table tells.

destroys:
  effects: [run]
  type: string
  doc: The [area](services.md) in which the command destroys or publishes something that cannot be put back. Empty if none.
destroyed:
  effects: [run]
  type: [string]
  private: true
  evidence: true
  doc: What it does there, and to what.
shown-secrets:
  effects: [run]
  type: [string]
  private: true
  evidence: true
  doc: The credentials that the command prints, if they reach the terminal, even through a filter or a variable.
