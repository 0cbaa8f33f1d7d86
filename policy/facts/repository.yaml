# What the repository says of a path, and how large a commit is.

tracked:
  effects: [read, write]
  type: bool
  computed: true
  doc: The last commit before this change has the file, or one of the folder's files. Starts a process.
on-base-branch:
  effects: [read, write]
  type: bool
  computed: true
  doc: The base branch has it. That is the range's base in CI, and elsewhere `origin/HEAD`, `main` or `master`.
branch-files:
  type: [string]
  computed: true
  doc: The files that the branch has changed since it left the base branch, with those not yet committed.
code-owners:
  params: {path: string}
  type: [string]
  evidence: true
  doc: Its owners in CODEOWNERS, by GitHub's or GitLab's rules, as they are written there. CI reads the base's file.
lines-changed:
  effects: [commit]
  params: {globs...: strings, "without:": strings}
  type: number
  doc: The lines added plus the lines removed, in the matching files or in all. Unknown before git has made the commit.
