import os
import shutil

import pytest

from construct_compiler.compile import compile_project
from construct_compiler.config import Config
from construct_compiler.project import Project
from tests.support.repo import Repo


@pytest.fixture(scope="session")
def builtin(tmp_path_factory):
    """The default profile, compiled."""
    project = Project(tmp_path_factory.mktemp("empty"))
    return compile_project(project, config=Config(), user_tier=False).checked()


@pytest.fixture(scope="session")
def _synced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synced")
    repo = Repo.create(folder / "repo")
    repo.git("symbolic-ref", "HEAD", "refs/heads/main")
    repo.write("shop/cart.py", "def total(prices):\n    return sum(prices)\n")
    repo.write("shop/tax.py", "RATE = 0.2\n")
    repo.write("tests/check.sh", "grep -q 'sum(' shop/cart.py\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    repo.construct("init", "--hosts", "claude,opencode,codex", env=environment)
    repo.git("add", "-A", env=environment)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    repo.git(*author, "commit", "-qm", "Start", "--no-verify", env=environment)
    return repo.root


@pytest.fixture
def project(_synced, tmp_path):
    """A small committed project with the default profile. `sh tests/check.sh` is its test command."""
    return Repo(shutil.copytree(_synced, tmp_path.resolve() / "shop", symlinks=True))
