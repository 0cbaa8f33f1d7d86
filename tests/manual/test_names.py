"""What the pages name is there, and what the product has is named."""

import re

import pytest
from pydantic import TypeAdapter

from construct_compiler.source.config import Config, Orchestration
from construct_compiler.source.tables.entries import CommandEntry
from scripts.manual.commands import all_commands, options_of
from tests.manual.pages import PAGES, code_spans, headings, inline
from tests.support.repo import CHECKOUT

OPTION = r"(?<![\w-])--?[a-z][\w-]*"
# Options of git, of the hosts, and of the commands that examples judge.
FOREIGN_OPTIONS = {
    "--body",
    "--body-file",
    "--dangerously-bypass-hook-trust",
    "--delete",
    "--exclude-dir",
    "--hidden",
    "--name",
    "--no-verify",
    "--rec",
    "--recursive",
}


@pytest.fixture(scope="module")
def commands():
    """The options of each command, by its words after `construct`."""
    found = {(): {"--version"}}
    for path, command in all_commands():
        written = " ".join(row[0] for row in options_of(path, command))
        found[tuple(path.split()[1:])] = set(re.findall(OPTION, written))
    return found


def faults_in(span, commands):
    """What is wrong with a code span, if it is a command, a command without `construct`, or an option."""
    words = re.sub(r"""("[^"]*"|'[^']*')""", "TEXT", span).split()
    options = set(re.findall(OPTION, " ".join(words))) - {"--help"}
    if span.startswith("--"):
        return options - FOREIGN_OPTIONS - set().union(*commands.values())
    if words[0] == "construct":
        words = words[1:]
    elif words[0] not in {path[0] for path in commands if path} or "{" in span:
        return set()
    names = tuple(re.match(r"([a-z][a-z-]*( |$))*", " ".join(words))[0].split())
    meant = [
        path for path in commands if path[: len(names)] == names or (path and names[: len(path)] == path)
    ]
    return options - set().union(*map(commands.get, meant)) if meant else {" ".join(names)}


@pytest.mark.parametrize("page", PAGES)
def test_every_command_and_option_that_a_page_names_exists(page, commands):
    assert {span: faults for span in code_spans(page) if (faults := faults_in(span, commands))} == {}


@pytest.mark.parametrize(
    "span", ["construct snyc", "construct sync --staged", "audit show", "lint --force", "--no-such-option"]
)
def test_a_wrong_name_is_found(span, commands):
    assert faults_in(span, commands)


def test_every_command_is_documented(commands):
    assert {" ".join(["construct", *path]) for path in commands if path} <= set(headings("commands.md"))


@pytest.mark.parametrize(
    ("page", "model"), [("configuration.md", Config), ("runs.md", Orchestration), ("shell.md", CommandEntry)]
)
def test_a_table_that_is_not_generated_has_every_field(page, model):
    assert TypeAdapter(model).json_schema()["properties"].keys() <= set(code_spans(page))


@pytest.mark.parametrize("page", PAGES)
def test_every_file_of_ours_that_a_page_names_exists(page):
    ours = r"(compiler|evaluator|runtime|generated|targets|policy|scripts|tests|\.ci)/[a-z_./-]+"
    named = [span for span in code_spans(page) if re.fullmatch(ours, span)]
    assert [path for path in named if not (CHECKOUT / path).exists()] == []


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for link in inline(page, "link_open"):
        path, _, anchor = link.attrs["href"].partition("#")
        if path.startswith("https://"):
            continue
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            anchors = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings(target.name)]
            assert anchor in anchors, path


def test_the_readme_links_to_every_page():
    linked = {link.attrs["href"] for link in inline("README.md", "link_open")}
    assert {f"docs/{page}" for page in PAGES if page != "README.md"} <= linked
