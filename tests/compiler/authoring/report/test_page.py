import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from construct_compiler.analysis.testing.trials import Deed, Trial
from construct_compiler.authoring.report.page import as_page, report_data
from construct_compiler.base.project import Project
from construct_compiler.source.compile import compile_project
from tests.support.policy import POLICY_FILE

MARKUP = "</script><img src=x onerror=alert(1)>"
POLICY = f"""
gate vendored {{ on write "vendor/**" deny "{MARKUP}" }}
gate no-echo {{ on run "echo" deny "No." }}
"""
BY_FILE = """
gate made { on write "a/**" when contains(path, "gen") and agent != "cx-engineer" ask "Sure?" }
gate locks { on write when like(name, "[xy].lock") unless matches(path, "*/x.*") deny "No." }
gate nested { on write "**/c/*.{c,h}" deny "No." }
"""
FILES = [
    "src/app.py",
    "src/test_app.py",
    "tests/data/a.json",
    "docs/adr/1.md",
    "docs/reviews/1.md",
    "vendor/x.c",
    "pyproject.toml",
]


@pytest.fixture
def browse():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        trouble = []
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        yield lambda file: page.goto(file.as_uri()) and page
        assert trouble == []


def test_the_page_shows_the_policy_and_markup_stays_text(repo, session, browse):
    for path in [*FILES, "<b>bold.md"]:
        repo.write(path, "x\n")
    session(POLICY, "rnd")("Bash", command=f"echo '{MARKUP}'")
    repo.construct("report", "-o", "out.html")
    page = browse(repo.root / "out.html")

    page.get_by_role("button", name="vendor/").click()
    assert "gate vendored" in page.locator("tr", has_text="x.c").locator("td").first.get_attribute("title")
    assert page.locator("#access").get_by_text("<b>bold.md").count() == 1
    assert MARKUP in page.locator("#gates").inner_text()
    assert MARKUP in page.locator("#denials").text_content()
    assert page.locator("img, #access b").count() == 0
    page.locator("svg g", has_text="engineer-to-qa").focus()
    assert "cx-engineer → cx-qa" in page.locator("#contract").inner_text()
    assert "Claude Code" in page.locator("#hosts").inner_text()
    assert "1  deny  no-echo" in repo.construct("status").stdout


def test_every_cell_is_what_the_evaluator_says(repo):
    repo.write("construct.config.json", "{}")
    repo.write(POLICY_FILE, BY_FILE)
    alike = ["a/b/gen.c", "a/b/hen.c", "a/c/gen.c", "b/x.lock", "b/y.lock", "b/y.lock.keep", "ruff.toml"]
    for path in [*FILES, *alike]:
        repo.write(path, "")
    compilation = compile_project(Project(repo.root))
    data, bundle = report_data(compilation), compilation.loaded()
    files = {path: "" for path, _ in data["files"]}
    for path, row in data["files"]:
        edit = Deed("write", path, "{}")
        verdicts = [Trial(edit, agent, files=files).judged(bundle).verdict for agent in data["agents"]]
        assert [verdict for verdict, _ in data["rows"][row]] == verdicts, path
    assert json.loads(repo.construct("status", "--json").stdout)["synced"] is False


def test_fifty_thousand_files_stay_usable(repo, browse):
    repo.write("construct.config.json", "{}")
    data = report_data(compile_project(Project(repo.root)))
    data["files"] = [(f"big/{index % 2}/file{index}.py", 0) for index in range(50_000)]
    page = browse(repo.write("out.html", as_page(data)))
    page.get_by_role("button", name="big/").click()
    page.get_by_role("button", name="0/").click()
    assert page.locator("#access tbody tr").count() < 300
    page.get_by_label("Find a path").fill("file49999")
    assert page.locator("#access tbody th").all_inner_texts() == ["big/1/file49999.py"]


def test_the_page_sums_up_exports_and_what_was_only_observed(repo, session, browse):
    session(POLICY + 'adjust no-echo to observe because "A trial."')("Bash", command=f"echo '{MARKUP}'")
    repo.construct("audit", "export", "--actions", "-o", "ana.jsonl")
    repo.construct("report", "ana.jsonl", "-o", "out.html")
    page = browse(repo.root / "out.html")

    page.locator("#usage summary").first.click()
    row = page.locator("#usage tr", has_text="no-echo")
    assert MARKUP in row.inner_text() and row.locator("td").nth(5).inner_text() == "1"
    assert "vendored" in page.locator("#usage > details").text_content()
    assert "no-echo" in page.locator("#denials").inner_text()
