# What came earlier in the session, and the tool call itself.

asked:
  params: {phrases...: strings}
  type: bool
  doc: The person's last prompt has one of these phrases as whole words, and not negated.
read-earlier:
  params: {globs...: strings}
  type: bool
  doc: An earlier call showed the actor a file that matches.
skill-loaded:
  params: {skills...: strings}
  type: bool
  doc: The actor has loaded one of these skills, by a tool, by a slash command or by reading its `SKILL.md`.
failed:
  params: {commands...: strings}
  type: bool
  doc: A matching command has failed since the actor's start. With `passed`, it failed and then passed.
earlier:
  params: {gates...: strings}
  type: bool
  doc: One of these gates, which may only observe, matched an earlier call of the session that went ahead.
alongside:
  params: {gates...: strings}
  type: bool
  doc: One of these gates matches some effect of the same call.
awaits-prompt:
  type: bool
  computed: true
  doc: Keys that are sent to a terminal now could pass for the person's consent.
arguments:
  effects: [call, run, read, write, fetch, dispatch, commit, push]
  type: any
  private: true
  computed: fallback
  doc: The tool's input, under the host's own names, such as `arguments.timeout`.
