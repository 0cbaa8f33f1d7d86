import json
import re

import pytest

from construct_compiler.doctor.probe import installed_line, shell_call
from tests.support.corpus import agent
from tests.support.policy import POLICY_FILE
from tests.support.repo import CHECKOUT

PAGES = {page.name: page for page in [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "cx")])
def test_a_pages_policy_compiles_and_passes_its_tests(repo, page):
    repo.write("construct.config.json", "{}")
    repo.write(".construct/org/specialists/cx-writer.md", agent("cx-writer"))
    repo.write(POLICY_FILE, "\n".join(blocks(page, "cx")))
    assert json.loads(repo.construct("test", "--json").stdout)["failed"] == 0


def test_the_readme_shows_the_real_denial(repo):
    repo.write(POLICY_FILE, blocks("README.md", "cx")[0])
    repo.write("vendor/x.c", "a")
    repo.construct("init", "--profile", "minimal")
    call = shell_call("claude", str(repo.root), "cd vendor && sed -i s/a/b/ x.c")
    answer = repo.run(
        "sh", "-c", installed_line("claude", repo.root, "PreToolUse"), input=json.dumps(call), expect=None
    )
    assert (
        json.loads(answer.stdout)["hookSpecificOutput"]["permissionDecisionReason"]
        == blocks("README.md", "text")[0].strip()
    )


def test_the_authoring_page_shows_a_real_diff(repo):
    repo.write("construct.config.json", '{"profile": "minimal"}')
    repo.write(POLICY_FILE, 'gate vendored { on write "vendor/**", "third_party/**" deny "No." }')
    repo.commit()
    repo.write(POLICY_FILE, 'gate vendored { on write "vendor/**" deny "No." }')
    assert (
        "$ construct diff main\n" + repo.construct("diff", "main", expect=1).stdout
        == blocks("authoring.md", "console")[0]
    )


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1|`[^`\n]*`", "", PAGES[page].read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
