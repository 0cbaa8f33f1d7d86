# The files that connect a host to the policy.

keeps-hooks:
  effects: [write]
  type: bool
  computed: true
  tables: [wiring]
  doc: The write changes a host's settings, and is sure to leave Construct's hooks in them whole and on.
