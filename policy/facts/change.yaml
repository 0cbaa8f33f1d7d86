# How a write differs from what was there.

old-content:
  effects: [write]
  type: string
  private: true
  computed: fallback
  doc: The file's text before the write. Of a folder, that of all its files.
removed:
  effects: [write]
  type: string
  private: true
  computed: fallback
  doc: The lines that the write takes away. A delete removes them all, and a move none.
matched-lines:
  effects: [write]
  type: string
  private: true
  computed: true
  doc: The lines in which an edit in place, such as `sed -i`, finds what it looks for.
file-size:
  effects: [write]
  type: number
  computed: fallback
  doc: The bytes that the write puts in the file. Unknown where the command does not show them.
changed-keys:
  effects: [write]
  params: {keys...: strings}
  type: [string]
  evidence: true
  doc: The matching keys that the write adds, removes or gives another value. All that change, if none is given.
value:
  params: {key: string, "of:": string}
  type: any
  private: true
  doc: The value at a key after the write, or in the file `of`. `null` if there is none, and a list for a key with a wildcard.
old-value:
  effects: [write]
  params: {key: string}
  type: any
  private: true
  doc: The same before the write.
