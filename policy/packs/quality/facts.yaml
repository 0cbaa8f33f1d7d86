# The facts that only this pack needs. policy/facts/README.md gives the format.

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
  doc: The named sections of a JSON, TOML, YAML or INI file in or under which the write changes a setting.
