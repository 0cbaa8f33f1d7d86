"""Each rule has an entry in the docs, and the entry's example is its test."""

import re
import shutil

import pytest

from construct_compiler.lint.registry import all_rules
from tests.lint.planted import KEY
from tests.support.repo import CHECKOUT

PAGE = (CHECKOUT / "docs/lint-rules.md").read_text()
ENTRIES = {
    code: (severity.lower(), example)
    for code, severity, example in re.findall(r"(?s)\n### (\S+)\n\n\*\*(\w+)\.\*\*.*?```diff\n(.*?)```", PAGE)
}


def files_of(example, side):
    text = "".join(re.sub(r"^[ +-]", "", line) for line in example.splitlines(True) if line[0] in f"@ {side}")
    text = re.sub(r"<(\d+) words>", lambda match: "word " * int(match[1]), text)
    text = text.replace("<U+200B>", "\u200b").replace("<a GitHub token>", KEY).replace("<0xE9>", "\udce9")
    _, *parts = re.split(r"(?m)^@@ (\S+) @@\n", text)
    return {
        path: body.encode(errors="surrogateescape")
        for path, body in zip(parts[::2], parts[1::2], strict=True)
    }


def test_every_rule_is_documented_with_its_severity():
    documented = {code: severity for code, (severity, _) in ENTRIES.items()}
    assert documented == {code: rule.SEVERITY for code, rule in all_rules().items()}


@pytest.mark.parametrize("code", ENTRIES)
def test_the_fault_is_found_and_the_repair_is_clean(lint, repo, code):
    example = ENTRIES[code][1]
    assert code in {one["code"] for one in lint(files_of(example, "-"))}
    shutil.rmtree(repo.root / ".cursor", ignore_errors=True)
    assert lint(files_of(example, "+")) == []
