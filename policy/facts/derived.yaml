# Paths and texts that are made from others.

parent:
  params: {path: string}
  type: string
  doc: The folder that holds a path. `.` is the project root.
basename:
  params: {path: string}
  type: string
  doc: The last part of a path.
stem:
  params: {path: string}
  type: string
  doc: The last part of a path, without its last extension.
ancestors:
  params: {path: string}
  type: [string]
  doc: Each folder above a path, nearest first, up to `.`.
nearest:
  params: {path: string, names...: strings}
  type: string
  doc: The nearest folder above a path that holds one of the names, such as `package.json`. `.` if none does.
capture:
  params: {text: string, expression: string}
  type: string
  private: true
  doc: What the first group of a regular expression matches, or all of it if it has none. Empty if it is not found.
replace:
  params: {text: string, old: string, new: string}
  type: string
  private: true
  doc: Text with each `old` replaced.
item:
  params: {list: list, position: number}
  type: any
  private: true
  doc: One item of a list. 1 is the first and -1 the last. Empty text if there is none.
