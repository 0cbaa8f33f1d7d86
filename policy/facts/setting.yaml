# A command's setting: what its options hold, and what stands around it in the command line.

option:
  effects: [run]
  params: {options...: strings, "file:": strings}
  type: string
  private: true
  doc: >-
    The last value given to one of these options, in any spelling, or empty. The options in `file` name a file, or `-`
    for the input, and its text is the value.
option-values:
  effects: [run]
  params: {options...: strings, "file:": strings}
  type: [string]
  private: true
  doc: The same for an option that may be repeated. Every value, in order.
stdin:
  effects: [run]
  type: string
  computed: true
  private: true
  doc: The text that a pipe, a heredoc or `<` gives the command.
stdout:
  effects: [run]
  type: terminal | pipe | file | variable | argument | nowhere
  computed: true
  doc: Where its output goes first. `$(…)` gives it to a `variable` or an `argument`, and `/dev/null` is `nowhere`.
redirected-to:
  effects: [run]
  type: string
  computed: true
  private: true
  doc: The path of the file into which `>` or `>>` puts its output, or that of its pipeline. Empty if there is none.
piped-to:
  effects: [run]
  params: {others...: strings}
  type: bool
  doc: A later command of its pipeline matches one of these command patterns. Any, if none is given.
piped-from:
  effects: [run]
  params: {others...: strings}
  type: bool
  doc: The same for an earlier command of its pipeline.
wrapped-in:
  effects: [run]
  params: {others...: strings}
  type: bool
  doc: The same for a command that runs it, such as `uv run`, `timeout`, `sudo`, `bash -c` or `ssh`.
program-path:
  effects: [run]
  type: string
  computed: true
  private: true
  doc: The program as it was spelt, such as `.venv/bin/python`.
