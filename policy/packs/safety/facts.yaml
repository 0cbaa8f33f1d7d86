# The facts that only this pack needs. policy/facts/README.md gives the format.

# Deletes
whole:
  effects: [read, write]
  type: bool
  computed: true
  doc: The effect is on the path itself and all under it, and not on some of a folder's files.
only-empty:
  effects: [write]
  type: bool
  doc: A delete takes only empty files and folders, as `find -empty` does.
fresh:
  effects: [write]
  type: bool
  doc: A delete is in a folder that the same command line made.
holds-home:
  effects: [write]
  type: bool
  computed: true
  doc: The path is the user's home, or a folder that the home lies in.
empties-project:
  effects: [run]
  type: bool
  doc: A delete names everything that shows in the project's root, as `rm -r *` does there.
deleted-elsewhere:
  effects: [run]
  type: [string]
  unknowable: true
  doc: The folders that the command deletes on another machine or in a container.

# Other writes
stays-usable:
  effects: [write]
  type: bool
  doc: A change of mode or owner takes away no right to read or run the file.
raw:
  effects: [write]
  type: bool
  doc: The command is one that is meant for disks, such as `dd` or `mkfs`.
generated:
  effects: [write]
  type: bool
  computed: true
  doc: The manifest says that `construct sync` writes the whole of this file, or files in this folder.
in_repository:
  params: {path: string}
  type: bool
  doc: The path lies in the project's own git work tree, which may reach above its root, and in no clone inside it.

# Reads of secret files
loaded:
  effects: [read]
  type: bool
  doc: The file is run, as by `source`, or taken into the environment, or only the names of its settings are shown.
copied-to:
  effects: [read]
  type: string
  doc: The name of the copy, where the read only copies the file to a place on this machine.
keyless:
  effects: [read]
  type: bool
  computed: true
  knows: {key_marks: [PRIVATE KEY]}
  doc: The file is there, and holds no private key in PEM form.
read-elsewhere:
  effects: [run]
  type: [string]
  doc: The names of the files that the command reads on another machine or in a container.

# git
in-temp:
  effects: [run]
  type: bool
  doc: The command line takes git to a throw-away repository in the temp folder.
settings:
  effects: [run]
  type: [string]
  private: true
  doc: Each git setting that the command passes, sets or unsets, as `key=value` with the key in lower case.
deleted-branches:
  effects: [run]
  type: [string]
  unknowable: true
  doc: The local branches that git deletes.

# Other commands
statements:
  effects: [run]
  type: [string]
  private: true
  doc: >-
    The kinds of statement that a database client is given, in lower case: the first word, or `drop table`,
    `drop column`, `delete all` and `update all` (no condition), or a method such as `dropdatabase()`.
downloaded:
  effects: [run]
  type: bool
  doc: What runs is text that the same command line downloaded.
multiplies:
  effects: [run]
  type: bool
  doc: The command starts copies of itself without end.
