"""The text of the installed git hooks. Each only hands over: to Construct, then to the user's own hook.

People and installers add lines to whatever hook they find, so only a marked block of the file is ours.
"""

from __future__ import annotations

MARK = "# Written by Construct, and removed by `construct uninstall`."
LAUNCHER = ".construct/generated/construct_evaluator/launcher.sh"
# `commit-msg` and not `pre-commit`, because a waiver is part of the message.
CHECKED = ("commit-msg", "pre-push")

EMPTY = "#!/bin/sh\n"
_END = "# End of Construct's lines.\n"
_FIND_GIT_FOLDER = "common=$(git rev-parse --git-common-dir) || exit\n"
# An installer may rename our hook and call it from its own, which ours then calls: this ends the circle.
_UNLESS_RENAMED = 'case ${0##*/} in "$name" | "$name.legacy") ;; *) theirs=/dev/null ;; esac\n'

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

_FORWARD = '[ ! -x "$theirs/$name" ] || "$theirs/$name" "$@" || exit\n'
_COMMIT_MSG = "feed() { :; }\n" + _CHECK + _FORWARD

# Git LFS uploads its files from this hook, and does not add its own where it finds one.
# The input is put back at the end, for lines that someone adds below.
_PRE_PUSH = f"""input=$(cat)
feed() {{ [ -z "$input" ] || printf '%s\\n' "$input"; }}
{_CHECK}if [ -x "$theirs/$name" ]; then
  feed | "$theirs/$name" "$@" || exit
elif [ -d "$common/lfs/objects" ] && command -v git-lfs >/dev/null; then
  feed | git lfs pre-push "$@" || exit
fi
[ -z "$input" ] || exec <<INPUT
$input
INPUT
"""

KEPT_FOLDER = '"$common/construct-kept"'
# Asked on every run, so that a tool that sets or moves its own folder later is still obeyed.
CONFIGURED_FOLDER = """$(git config --type=path --get-all core.hooksPath |
  grep -v '/construct/hooks$' | tail -n 1)
: "${theirs:=$common/hooks}\""""

# Installers write over the hooks that they manage, and none manages this one.
# It runs at each `git add`, so it starts no process while all is well.
WATCHER_NAME = "post-index-change"
WATCHER = f"""hooks=${{0%/*}}
is_ours() {{
  [ -f "$1" ] && while IFS= read -r line; do [ "$line" = '{MARK}' ] && return; done <"$1"
  return 1
}}
for name in {" ".join(CHECKED)}; do
  is_ours "$hooks/$name" || is_ours "$hooks/$name.legacy" && continue
  while IFS= read -r project; do
    [ ! -f "$project/{LAUNCHER}" ] || sh "$project/{LAUNCHER}" setup "$project"
  done <"$hooks/../construct/projects"
done
"""


def hook_block(name: str, their_folder: str, note: str = "") -> str:
    """`their_folder` is shell text for the folder of the user's own hooks."""
    body = {"commit-msg": _COMMIT_MSG, "pre-push": _PRE_PUSH}.get(name, _FORWARD)
    return f"{note}{_FIND_GIT_FOLDER}name={name}\ntheirs={their_folder}\n{_UNLESS_RENAMED}{body}"


def with_block(script: str, block: str) -> str:
    before, after = _around_block(script or EMPTY)
    return f"{before}{MARK}\n{block}{_END}{after}"


def without_block(script: str) -> str:
    return "".join(_around_block(script))


def _around_block(script: str) -> tuple[str, str]:
    before, _, rest = script.partition(MARK)
    return before, rest.partition(_END)[2]
