# What a delete, an overwrite or a git command would lose, and whose it is.

overwrites:
  effects: [write, run]
  type: bool
  doc: A command replaces a file that exists, as `>` and `cp` do. On a run, it unpacks an archive over a folder.
replaces:
  effects: [write]
  type: bool
  doc: An edit tool writes the whole file anew, or a program's output option names a file that exists.
rebuilt:
  effects: [write]
  type: bool
  computed: true
  tables: [rebuilt]
  doc: The path alone shows that a tool makes it again, as with `node_modules` or a cache.
discarding:
  effects: [run]
  type: string
  doc: >-
    What git is told to throw away: `changes`, `files` that are named, `untracked`, `stashes` or `commits`.
    It is `nothing` where git only swaps files, as for a switch of branch.
discards:
  effects: [run]
  type: bool
  doc: git puts back a folder's files, or all that match a pattern, whatever changes they hold.
lost-work:
  effects: [write, run]
  type: [string]
  computed: true
  evidence: true
  tables: [rebuilt]
  doc: >-
    What the person would lose by its command, a line for each kind. Empty if git or a tool can bring back all
    that this effect takes, or this session's agents made it. May start git.
lost-files:
  effects: [write, run]
  type: [string]
  computed: true
  private: true
  tables: [rebuilt]
  doc: The files whose text neither git nor a tool could bring back, whoever made them. May start git.
unwired:
  effects: [run]
  params: {paths...: strings}
  type: [string]
  evidence: true
  doc: Construct's launcher and those of these files that call it, if git would remove them or that call.
