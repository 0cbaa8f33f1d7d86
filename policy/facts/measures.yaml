# Cuts a text into what a rule can count or compare.

lines:
  params: {text: string}
  type: [string]
  private: true
  doc: Its lines, as in `count(lines(added)) > 300`.
find-all:
  params: {text: string, expression: string}
  type: [string]
  private: true
  doc: Each match of a regular expression. If that has a group, only what the first group matched.
lowered:
  params: {before: any, after: any}
  type: bool
  doc: >-
    A number is smaller than before, or gone. Each side is a value or a list. In texts such as `"lines: 80"`,
    numbers that follow the same words are compared.
