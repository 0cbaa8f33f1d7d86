"""Finds the function behind an entry's `analysis`, which handles what the table cannot describe.

A module is imported only when a command needs it, since a hook's time goes mostly to imports.
"""

from __future__ import annotations

from construct_evaluator.shell.commands.calls import Analyses, Call

_PRINTING = ("echo", "printf", "pathname", "which", "name", "digest", "mktemp", "base64", "ls", "seq")
_LAUNCHING = ("shell", "xargs", "parallel")
_TRANSFERS = ("dd", "tar", "unzip", "curl", "wget")
_FILE_LISTS = ("fd", "search")
_GIT_SETTINGS = ("git", "git-config")
_GIT_DISCARDS = (
    "git-reset",
    "git-clean",
    "git-stash",
    "git-reflog",
    "git-from-index",
    "git-worktree-remove",
    "git-submodule",
)
_GIT_BRANCHES = ("git-commit", "git-push", "git-branch", "git-rev-parse", "git-symbolic-ref")
_GIT = (*_GIT_SETTINGS, *_GIT_BRANCHES, *_GIT_DISCARDS, "git-files", "git-restore")
NAMES = ("builtin", "find", "rename", "replace", *_PRINTING, *_LAUNCHING, *_TRANSFERS, *_FILE_LISTS, *_GIT)


def analyse(call: Call, name: str) -> None:
    if name == "builtin" and call.program in ("cd", "pushd", "popd"):
        from construct_evaluator.shell.commands.change_folder import change_folder as handler
    elif name == "builtin":
        from construct_evaluator.shell.commands.builtins import run_builtin as handler
    elif name == "find":
        from construct_evaluator.shell.commands.searching.find import find as handler
    elif name == "rename":
        from construct_evaluator.shell.commands.files.copying import rename as handler
    elif name == "replace":
        from construct_evaluator.shell.commands.inline_code.edits import replace as handler
    else:
        _group_of(name)[name](call)
        return
    handler(call)


def _group_of(name: str) -> Analyses:
    if name in _PRINTING:
        from construct_evaluator.shell.commands.printing import ANALYSES
    elif name in _LAUNCHING:
        from construct_evaluator.shell.commands.launching import ANALYSES
    elif name in _TRANSFERS:
        from construct_evaluator.shell.commands.files.transfers import ANALYSES
    elif name in _FILE_LISTS:
        from construct_evaluator.shell.commands.searching.file_lists import ANALYSES
    elif name in _GIT_SETTINGS:
        from construct_evaluator.shell.commands.git.settings import ANALYSES
    elif name in _GIT_DISCARDS:
        from construct_evaluator.shell.commands.git.discards import ANALYSES
    elif name in _GIT_BRANCHES:
        from construct_evaluator.shell.commands.git.branches import ANALYSES
    else:
        from construct_evaluator.shell.commands.git.files import ANALYSES
    return ANALYSES
