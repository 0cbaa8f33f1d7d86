"""CODEOWNERS is read as GitHub and GitLab describe it."""

import pytest

from construct_evaluator.content.formats.code_owners import CodeOwners

GITHUB = """
* @all
*.js @web a@example.com # not @this
/build/logs/ @logs
docs/* @docs
apps/ @apps
/apps/open
**/tmp @tmp
"""
GITLAB = """
* @all
[Docs][2] @writers
docs/
README.md @readers
!docs/internal/
"""


@pytest.mark.parametrize(
    ("text", "path", "owners"),
    [
        (GITHUB, "a.py", ["@all"]),
        (GITHUB, "src/a.js", ["@web", "a@example.com"]),
        (GITHUB, "build/logs/old/a.js", ["@logs"]),
        (GITHUB, "docs/a.md", ["@docs"]),
        (GITHUB, "docs/deep/a.md", ["@all"]),
        (GITHUB, "x/apps/a.py", ["@apps"]),
        (GITHUB, "apps/open/a.py", []),
        (GITHUB, "x/tmp/a.py", ["@tmp"]),
        (GITLAB, "docs/deep/a.md", ["@all", "@writers"]),
        (GITLAB, "x/README.md", ["@all", "@readers"]),
        (GITLAB, "docs/internal/README.md", ["@all"]),
    ],
    ids=range(11),
)
def test_owners(text, path, owners):
    for saved in (text, text.replace("\n", "\r\n")):
        assert CodeOwners(saved, on_gitlab=text is GITLAB).of(path) == owners
