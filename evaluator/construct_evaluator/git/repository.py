"""Finds the project inside its repository."""

from __future__ import annotations

import os

from construct_evaluator.system.checkouts import find_checkout, is_top
from construct_evaluator.system.git import GitError
from construct_evaluator.system.layout import CONFIG


class Repository:
    """A project and the work tree that holds it. `prefix` leads from `top` to `root`: "" or "apps/web/".

    Git always runs in `top`, since the variables that it hands to a hook are relative to that folder.
    """

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        checkout = find_checkout(self.root)
        if checkout is None:
            raise GitError(f"{root} is not in a git repository; run `git init` first")
        self.checkout = checkout
        self.top = checkout.top
        self.prefix = (self.root + "/")[len(self.top) :].lstrip("/")


def project_root() -> str:
    """The nearest project at or above the working folder, else the top of the work tree."""
    folder = os.getcwd()
    while not (os.path.exists(f"{folder}/{CONFIG}") or is_top(folder)):
        if folder == "/":
            return os.getcwd()
        folder = os.path.dirname(folder)
    return folder
