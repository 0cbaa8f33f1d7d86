import os
import shutil

import pytest

from tests.support.in_process import InProcessRepo
from tests.support.template import committed_project


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    """No credential or model of the developer's, and no project around the working directory."""
    for name in list(os.environ):
        if name.startswith(("CONSTRUCT_MODEL", "CONSTRUCT_DEPLOYMENT")) or name.endswith(("_KEY", "_TOKEN")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return committed_project(tmp_path_factory, {}, "--hosts", "claude")


@pytest.fixture
def repo(repo):
    return InProcessRepo(repo.root)


@pytest.fixture
def project(template, tmp_path, monkeypatch):
    """A synced project with the default profile, as the working directory."""
    root = shutil.copytree(template, tmp_path.resolve() / "project", symlinks=True)
    monkeypatch.chdir(root)
    return InProcessRepo(root)
