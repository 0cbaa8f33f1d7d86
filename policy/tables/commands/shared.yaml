# Words that the analysis looks for, whatever the program. No program's name has a slash, so none finds these.

# A file whose name holds one of these has settings, which may be loaded or listed without being shown.
shared/env-files: {words: [.env]}
# Printing a variable whose name ends so shows a file that the line has loaded.
shared/secret-endings: {words: [KEY, TOKEN, SECRET, PASSWORD, PASSWD, CREDENTIALS]}
# These take `$(cat FILE)` into the environment: the shell's own, or that of the command that follows.
shared/variable-loaders: {words: [export, eval]}
shared/variable-wrappers: {words: [env]}

# A delete that names each of a folder's entries empties it only if there are at least this many.
shared/whole-folder: {count: 4}
# After `sed -i`, one of these is the suffix for backups, as on BSD.
shared/backup-suffixes: {words: [.bak, .orig, .old, .backup, .tmp]}

# What runs a script that has no `#!` line, when it is given to a launcher such as `uv run`.
shared/script-endings: {words: [.py python, .js node, .mjs node, .cjs node, .ts node, .rb ruby, .pl perl, .php php]}
# Inline code that forks without end, with its spaces removed.
shared/fork-loops: {words: [forkwhile, "whileTrue:os.fork(", "while1:os.fork(", "loop{fork"]}
# Functions of inline code that give the home folder, a variable, or a path made of their arguments.
shared/home-functions: {words: [Path.home, homedir, Dir.home, env.HOME]}
shared/environment-functions: {words: [environ, getenv, environ.get, ENV]}
shared/path-functions: {words: [Path, join, resolve, joinpath, expanduser, expand_path, abspath, realpath, absolute, str]}

# Statements that change a database file.
shared/sql-changes: {words: [create, insert, replace, update, delete, drop, alter, vacuum, .import]}
# A client's own commands whose last word is a file to write, and those that may write any file.
shared/sql-saves: {words: [".output ", ".once ", ".backup ", ".save ", '\o ']}
shared/sql-client-writes: {words: ['\copy', '\o ', '\g ', '\! ']}
# A line that starts so is a whole statement with no semicolon: a client's own command, or one for Redis.
shared/sql-line-commands: {words: ['\', ., flush, auth]}
# A statement may follow one of these.
shared/sql-block-openers: {words: [begin, do, then, loop, go]}
# `ALTER … DROP` loses no data if one of these comes next.
shared/sql-not-columns: {words: [constraint, index, key, default, not, foreign, primary, check, identity]}
