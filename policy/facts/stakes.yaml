# What a delete, an overwrite or a git command would lose, and whose it is.

overwrites:
  effects: [write, run]
  type: bool
  doc: A command replaces a file that exists, as `>` and `cp` do. On a run, it unpacks an archive over a folder.
replaces:
  effects: [write]
  type: bool
  doc: An edit tool writes the whole file anew.
discarding:
  effects: [run]
  type: string
  doc: >-
    What git is told to throw away: `changes`, `files` that are named, `untracked`, `stashes` or `commits`.
    It is `nothing` where git only swaps files, as for a switch of branch.
