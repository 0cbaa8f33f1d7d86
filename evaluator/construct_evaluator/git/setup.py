"""`setup`: installs the git hooks in a clone that has no Construct installed."""

from __future__ import annotations

import os
import sys

from construct_evaluator.git.install import install
from construct_evaluator.git.repository import CONFIG, GitError, Repository, project_root


def main(argv: list[str]) -> int:
    if len(argv) > 1 or (argv and not os.path.isdir(argv[0])):
        print(
            "usage: setup [PROJECT]\nInstalls the git hooks for a project, by default this one.",
            file=sys.stderr,
        )
        return 2
    try:
        root = Repository(argv[0] if argv else project_root()).root
        if not os.path.exists(f"{root}/{CONFIG}"):
            raise GitError(f"there is no {CONFIG} in {root}. Run this in the project's folder.")
        notes = install(root)
    except GitError as error:
        print(f"construct setup: {error}", file=sys.stderr)
        return 2
    print("construct setup:", *notes or ["the git hooks are already installed"])
    return 0
