"""The text of the installed git hooks. Each only hands over: to Construct, then to the user's own hook."""

from __future__ import annotations

MARK = "# Written by Construct, and removed by `construct uninstall`."
LAUNCHER = ".construct/generated/construct_evaluator/launcher.sh"
# `commit-msg` and not `pre-commit`, because a waiver is part of the message.
CHECKED = ("commit-msg", "pre-push")

_HEAD = f"""#!/bin/sh
{MARK}
common=$(git rev-parse --git-common-dir) || exit
"""

# Git starts a hook at the top of the work tree. A branch from before a project began has nothing to check.
_CHECK = f"""while IFS= read -r project; do
  if [ -f "$project/{LAUNCHER}" ]; then
    feed | sh "$project/{LAUNCHER}" git-hook "$project" "$name" "$@" || exit
  elif [ -f "$project/construct.config.json" ]; then
    echo "construct: $project/.construct/generated is incomplete. Run \\`construct sync\\`." >&2
    exit 1
  fi
done <"$common/construct/projects" || exit
"""

_NO_INPUT = "feed() { :; }\n"
_INPUT = """input=$(cat)
feed() { [ -z "$input" ] || printf '%s\\n' "$input"; }
"""

KEPT_FOLDER = '"$common/construct-kept"'
# Asked on every run, so that a tool that sets or moves its own folder later is still obeyed.
CONFIGURED_FOLDER = """$(git config --type=path --get-all core.hooksPath |
  grep -v '/construct/hooks$' | tail -n 1)
: "${theirs:=$common/hooks}\""""

# lefthook writes over the hooks that it manages whenever it installs, and never manages this one.
WATCHER_NAME = "post-index-change"
WATCHER = f"""{_HEAD}for name in {" ".join(CHECKED)}; do
  grep -qsF '{MARK}' "$common/hooks/$name" "$common/hooks/$name.legacy" && continue
  while IFS= read -r project; do
    [ -f "$project/{LAUNCHER}" ] && sh "$project/{LAUNCHER}" setup "$project" >/dev/null
  done <"$common/construct/projects"
done
"""


def hook_script(name: str, their_folder: str, note: str = "") -> str:
    """`their_folder` is shell text for the folder of the user's own hooks."""
    start = f"{_HEAD}{note}name={name}\ntheirs={their_folder}\n"
    if name not in CHECKED:
        return f'{start}[ ! -x "$theirs/$name" ] || exec "$theirs/$name" "$@"\n'
    feed = _INPUT if name == "pre-push" else _NO_INPUT
    return f'{start}{feed}{_CHECK}[ ! -x "$theirs/$name" ] || feed | "$theirs/$name" "$@"\n'
