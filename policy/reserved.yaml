# No `let` or `fact` may take one of these names. Any other built-in fact yields to a project's own name,
# so that a new fact never breaks a policy. This list must not grow.

facts: [
  absolute, action, added, agent, arguments, background, branch, changed-files, claims-done, code, command, content,
  copied-to, created-files, cwd, deleted, deleted-branches, deleted-elsewhere, discards, domain, downloaded, effect,
  empties-project, files, folder, forced, fresh, generated, holds-home, ignored, in-temp, keyless, lacks-header,
  layer, likely-secrets, loaded, located, merge, multiplies, name, new-branch, only-empty, opaque, operands, path,
  program, raw, read-elsewhere, recursive, remote, revision, roster, secrets, server, settings, statements,
  stays-usable, superseded, target, text, tool, url, was-read, whole, zone,
]
