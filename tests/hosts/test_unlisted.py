"""Files that a search or an MCP tool reaches by more than one plain path."""

import json

import pytest

from tests.hosts import calls
from tests.hosts.calls import fire


@pytest.mark.parametrize(
    ("tool", "arguments", "permission"),
    [
        ("mcp__fs__move_file", {"source": "@/vendor/a.c", "destination": "@/src/a.c"}, "deny"),
        ("mcp__fs__move_file", {"source": "@/docs/index.md", "destination": "@/docs/a.md"}, "pass"),
        ("mcp__fs__read_multiple_files", {"paths": ["@/src/app.py", "@/.env"]}, "ask"),
        ("mcp__api__read_routes", {"paths": ["/api/v1/.env"]}, "pass"),
        ("Grep", {"pattern": "KEY", "glob": "{.env,other}"}, "ask"),
        ("Grep", {"pattern": "KEY", "glob": "*.{py,md}"}, "pass"),
    ],
)
def test_each_file_is_judged(project, tool, arguments, permission):
    project.write(".env", "A=1\n")
    placed = json.loads(json.dumps(arguments).replace("@", str(project.root)))
    reply = fire("claude", project.root, calls.tool("claude", project.root, tool, placed))
    assert reply.permission == permission
