import pytest

from tests.lint.planted import CLEAN, PLANTED


def test_the_clean_project_has_no_finding(lint):
    assert lint(CLEAN) == []


@pytest.mark.parametrize(("code", "files"), PLANTED, ids=[code for code, _ in PLANTED])
def test_a_planted_defect_is_caught_and_nothing_else_is(lint, code, files):
    found = lint(CLEAN | files)
    assert {one["code"] for one in found} == {code}
    assert any(one["path"] in files and one["severity"] != "note" for one in found)
