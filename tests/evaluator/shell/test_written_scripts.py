"""A script that a line writes and then runs is read in its own language. The commands are only ever text."""

import pytest

from tests.evaluator.shell.support import facts_of, judge

PYTHON = "import os\nif len(os.sep) > 0:\n    os.remove('README.md')"
NODE = "const fs = require('fs');\n[1].map((a) => fs.unlinkSync('README.md'))"
RUBY = "[1].each { |a| File.delete('README.md') }"
SHELL = "rm README.md"


@pytest.mark.parametrize(
    ("script", "path", "command"),
    [
        (PYTHON, "/tmp/a.py", "python3 /tmp/a.py"),
        (PYTHON, "/tmp/a", "timeout 5 python3 /tmp/a"),
        (PYTHON, "/tmp/a.py", "uv run /tmp/a.py"),
        (PYTHON, "/tmp/a.py", "uv run python /tmp/a.py"),
        (PYTHON, "/tmp/a.py", "poetry run ../tmp/a.py"),
        ("#!/usr/bin/env -S python3 -u\n" + PYTHON, "/tmp/a", "/tmp/a"),
        (NODE, "/tmp/a.js", "node /tmp/a.js"),
        (NODE, "/tmp/a.ts", "npx tsx /tmp/a.ts"),
        (NODE, "/tmp/a.ts", "bun /tmp/a.ts"),
        (RUBY, "/tmp/a.rb", "ruby /tmp/a.rb"),
        (SHELL, "/tmp/a.sh", "bash /tmp/a.sh"),
        (SHELL, "/tmp/a.py", "/tmp/a.py"),
        ("#!/bin/bash -e\n" + SHELL, "/tmp/a", "/tmp/a"),
    ],
)
def test_a_script_is_followed_once_and_in_its_language(script, path, command):
    line = f"cat > {path} <<'END'\n{script}\nEND\n{command}"
    assert not any("unparsed" in facts for facts in facts_of(line, "run"))
    writes = [facts["absolute"] for facts in facts_of(line, "write")]
    assert writes == [path, "/repo/README.md"]


@pytest.mark.parametrize("command", ["go run /tmp/a.go", "java /tmp/a.go", "cargo script /tmp/a.go"])
def test_a_script_in_a_language_that_is_not_followed_passes(command):
    assert judge(f"cat > /tmp/a.go <<'END'\nfunc main() {{ print(1) }}\nEND\n{command}").verdict == "pass"


@pytest.mark.parametrize(
    ("start", "folders"),
    [
        ("mkdir /tmp/x\ncd /tmp/x", 1),
        ("git clone https://example.com/x /tmp/x\ncd /tmp/x", 1),
        ('d=$(mktemp -d)\ncd "$d"', 1),
        ('d=$(mktemp -d)\nmkdir -p "$d/x"\ncd "$d/x/"', 1),
        ("cd /tmp/missing", 2),
    ],
)
def test_a_cd_on_its_own_line_can_fail_only_if_the_folder_is_missing(start, folders):
    runs = facts_of(f"{start}\nmake", "run")
    assert [facts["program"] for facts in runs].count("make") == folders
