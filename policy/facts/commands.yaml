# Commands, fetches and calls of MCP tools.

command:
  effects: [run]
  type: string
  unknowable: true
  private: true
  doc: The words of one simple command, joined by spaces.
program:
  effects: [run]
  type: string
  unknowable: true
  doc: The program's base name, past any wrapper.
operands:
  effects: [run]
  type: [string]
  unknowable: true
  private: true
  doc: The words after the program that are neither options nor their values, subcommands first.
has:
  effects: [run]
  params: {options...: strings}
  type: bool
  doc: The command has one of these options, in any spelling. `--name=value` also tests the value, and `*` works.
env:
  effects: [run]
  params: {name: string}
  type: string
  private: true
  doc: What the command line itself exports under this name to the command. Empty if nothing.
cwd:
  effects: [run, commit, push]
  type: string
  unknowable: true
  doc: The absolute folder in which the command runs.
code:
  effects: [run]
  type: string
  private: true
  doc: The code that an interpreter is given in the command line, as by `python -c` or a heredoc.
opaque:
  effects: [run]
  type: bool
  doc: The command may write files that cannot be named beforehand.
background:
  effects: [run]
  type: bool
  doc: The command may go on after the command line has ended.
url:
  effects: [fetch]
  type: string
  unknowable: true
  private: true
  doc: The address fetched.
domain:
  effects: [fetch]
  type: string
  computed: true
  doc: The address's host name, in lower case.
tool:
  effects: [call]
  type: string
  unknowable: true
  doc: The MCP tool, as `server/tool`.
server:
  effects: [call]
  type: string
  unknowable: true
  doc: The MCP server.
