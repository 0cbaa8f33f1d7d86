import pytest

from tests.support.in_process import InProcessRepo
from tests.sync.sessions import Session


@pytest.fixture
def session(repo):
    return Session(repo)


@pytest.fixture
def repo(repo):
    return InProcessRepo(repo.root)
