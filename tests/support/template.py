"""A synced and committed project that a session's tests each copy."""

import pytest

from tests.support.repo import Repo


def committed_project(tmp_path_factory, files, *init_options):
    """A session's fixture runs before the throw-away home exists, so this brings its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        repo = Repo.create(tmp_path_factory.mktemp("template") / "repo")
        repo.git("symbolic-ref", "HEAD", "refs/heads/main")
        for path, text in files.items():
            repo.write(path, text)
        repo.construct("init", *init_options)
        repo.git("add", "-A")
        repo.git("-c", "user.name=Test", "-c", "user.email=t@example.com", "commit", "-qm", "Start", "-n")
    return repo.root
