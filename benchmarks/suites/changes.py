"""Rules that see a change, and a checkout that is told from a specialist's own work."""

import json
from dataclasses import replace

import yaml

from benchmarks.measure import Bench, Command
from benchmarks.suites.hook import hook_command, project, tool_call

RULES = """
gate keep-tests { on write "tests/**" when contains(removed, "def test_") ask "A test goes." }
gate keys { on write "data/**" when count(changed-keys("dependencies.*")) > 0 ask "A dependency changes." }
gate applied { on write "migrations/**" when tracked deny "Add a new migration." }
gate owned { on write "lib/**" when "@team7" in code-owners(path) ask "Ask its owners." }
"""


def run(bench: Bench) -> None:
    files = {
        "tests/test_a.py": "".join(f"def test_{n}(): ...\n" for n in range(200)) + "# old\n",
        "migrations/1.sql": "old\n",
        "lib/a.py": "old\n",
        "package.json": _manifests(40)["json"],
        "pyproject.toml": _manifests(40)["toml"],
        **{f"data/{n}.{kind}": text for n in (40, 5000) for kind, text in _manifests(n).items()},
    }
    owners = "".join(f"/lib/part{n}/ @team{n}\n" for n in range(200))
    setup = {".construct/org/policy/rules.cx": RULES, "CODEOWNERS": owners}
    root = project(bench, "changes", "rnd", files | setup)
    for path in files:
        edit = tool_call(root, "Edit", file_path=f"{root}/{path}", old_string="old", new_string="new")
        bench.compare(f"an edit of {path}", hook_command(root, "claude", edit))

    reviewer = {"agent_type": "cx-reviewer", "agent_id": "1"}
    before, after = (
        hook_command(root, "claude", tool_call(root, "Bash", moment, command="./switch") | reviewer)
        for moment in ("before", "after")
    )
    bench.run(
        Command(["sh", "-c", "git rm -rq data && git commit -qnm Drop && git checkout -qb pr @~"], root)
    )
    (root / ".git/before").write_bytes(before.stdin)
    line = f"({before.argv[2]}) < .git/before; git checkout -q -; {after.argv[2]}"
    bench.compare("both hooks around a reviewer's checkout", replace(after, argv=["/bin/sh", "-c", line]))


def _manifests(dependencies: int) -> dict[str, str]:
    versions = {f"part-{n}": f"1.{n}" for n in range(dependencies)}
    document = {"name": "old", "dependencies": versions}
    lines = "".join(f'{name} = "{version}"\n' for name, version in versions.items())
    return {
        "json": json.dumps(document, indent=2),
        "yaml": yaml.safe_dump(document),
        "toml": f'name = "old"\n[dependencies]\n{lines}',
    }
