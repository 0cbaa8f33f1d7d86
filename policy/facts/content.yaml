# What a write or a commit holds. Only what the change adds counts. The format is that of core.yaml.

secrets:
  effects: [write, commit]
  type: [string]
  computed: true
  evidence: true
  doc: The line and kind of each credential that the write adds, or that the commit message holds.
likely-secrets:
  effects: [write, commit]
  type: [string]
  computed: true
  evidence: true
  doc: The same for values that only look like credentials, such as a random string assigned to `api_key`.
ignored:
  effects: [write]
  type: bool
  computed: true
  doc: Git ignores the file. Starts a process, so put a cheaper test before it.
json-errors:
  effects: [write]
  params: {comments: bool, template-markers...: strings}
  type: [string]
  evidence: true
  doc: >-
    Why the write leaves the file malformed JSON. Empty if it was malformed before, or first fails at a
    template marker. `comments` admits comments and trailing commas, as does their presence before the write.
changed-sections:
  effects: [write]
  params: {names...: strings}
  type: [string]
  evidence: true
  doc: The named sections of a TOML or INI file, and their subsections, whose settings the write changes.
comments-saying:
  effects: [write]
  params: {phrases...: strings, "but:": strings}
  type: [string]
  evidence: true
  doc: >-
    The added comment lines that hold one of the phrases and none of those in `but`. Phrases are whole words in
    lower case; `N` stands for a number, and a leading `^` for the start of a comment.
lacks-header:
  effects: [write]
  type: bool
  computed: true
  doc: The file is in a known language and opens with neither a comment nor a documentation string.
merge:
  effects: [commit]
  type: bool
  doc: The commit is a merge. Its `files` are those that it edits itself.
