import os

import pytest


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    """No credential or model of the developer's, and no project around the working directory."""
    for name in list(os.environ):
        if name.startswith(("CONSTRUCT_MODEL", "CONSTRUCT_DEPLOYMENT")) or name.endswith(("_KEY", "_TOKEN")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(repo, monkeypatch):
    """A synced project with the default profile, as the working directory."""
    repo.construct("init", "--hosts", "claude")
    monkeypatch.chdir(repo.root)
    return repo
