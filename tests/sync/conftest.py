import pytest

from tests.sync.sessions import Session


@pytest.fixture
def session(repo):
    return Session(repo)
