"""Edits that are worked out, against what sed and perl really print."""

import subprocess

import pytest

from construct_evaluator.shell.editing import edited

TEXT = '[project]\nversion = "1.0"\n\n[tool.ruff]\nselect = ["E", "F"]  # a+b (c)\n\tfix = true\n'
PROGRAMS = {"basic": ["sed"], "extended": ["sed", "-E"], "perl": ["perl", "-pe"]}


@pytest.mark.parametrize(
    ("dialect", "script"),
    [
        ("basic", r"s/^\(version = \).*/\1[&]/"),
        ("basic", "s|a+b (c)|x|;s/e/3/g"),
        ("basic", r"/^\[tool/,$d"),
        ("basic", "2,4!d"),
        ("basic", r"/project/,/^$/{s/1/2/;/^$/d;}"),
        ("basic", "s/[[:space:]]*=[[:blank:]]/=/"),
        ("basic", "/select/a\\\nignore = []"),
        ("basic", "1i\\\n# top"),
        ("basic", "2,3c\\\nnew"),
        ("extended", r's/"([0-9]+)\.[^"]"/\1/'),
        ("extended", r"s/(true|false)$/\&/"),
        ("perl", r's/"(\w)"/<$1>/g; s/VERSION/v/i'),
    ],
)
def test_gives_what_the_program_gives(dialect, script):
    done = subprocess.run(
        [*PROGRAMS[dialect], script], input=TEXT, capture_output=True, text=True, check=True
    )
    assert edited(TEXT, dialect, script) == done.stdout != TEXT


@pytest.mark.parametrize(
    "script", ["N;s/a/b/", r"s/\(a*\)*b//", "s/e/x/2", r"s/e/\U&/", r"s/e/\3/", "s/[/", "1~2d"]
)
def test_what_is_not_simple_stays_unknown(script):
    assert edited(TEXT, "basic", script) is None
