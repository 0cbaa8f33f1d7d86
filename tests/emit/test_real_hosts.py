"""The hosts themselves load what is emitted, once, and keep to its limits."""

import re
import shutil

import pytest

from tests.support.corpus import ORG, agent, configure, split, sync, write_all
from tests.support.hosts import Dispatch, Say, Shell, run_host

pytestmark = pytest.mark.hosts
RUNNABLE = ["claude", "opencode", "codex", "copilot", "gemini"]
WRITING = {
    "Edit",
    "Write",
    "Bash",
    "edit",
    "write",
    "bash",
    "create",
    "replace",
    "write_file",
    "run_shell_command",
}
SOURCES = {
    "specialists/a.md": "---\nname: look\ndescription: LOOKS --- closely\ntools: Read, Grep\ncolor: red\n---\nPROMPT",
    "specialists/b.md": agent("net-4.8", "disallowedTools: Agent, WebFetch"),
    "rules/always.md": "ALWAYS-RULE",
    "skills/s/SKILL.md": "---\nname: s\ndescription: SKILL-TEXT\n---\nSkill.",
}


@pytest.mark.parametrize("host", RUNNABLE)
def test_a_host_loads_each_thing_once_and_keeps_a_reader_read_only(repo, host):
    configure(repo, [*RUNNABLE, "vscode", "cursor"], profile="rnd")
    write_all(repo, SOURCES, ORG)
    sync(repo)
    look = Dispatch("look", [Say("REPORT")])
    run = run_host(host, repo.root, [look, Say("done")])
    first = run.seen()
    assert [first.count(text) for text in ("ALWAYS-RULE", "SKILL-TEXT", "LOOKS --- closely")] == [1, 1, 1]
    assert "About net-4.8" in first and "cx-engineer" in first
    assert "PROMPT" in run.seen(look) and "ALWAYS-RULE" in run.seen(look)
    if host != "codex":
        assert run.tools(look) and not WRITING & set(run.tools(look))


@pytest.mark.parametrize("host", ["claude", "opencode", "codex", "gemini"])
def test_a_host_obeys_a_permission_rule(repo, host):
    configure(repo, [host], permissions={"deny": ["Bash(touch no *)"]})
    sync(repo)
    run_host(host, repo.root, [Shell("touch no 1"), Shell("touch yes"), Say("done")])
    assert [(repo.root / name).exists() for name in ("no", "yes")] == [False, True]


@pytest.mark.parametrize("host", ["claude", "opencode"])
def test_a_public_collection_dropped_in_is_loaded(repo, public_data, host):
    folder = repo.root / ORG / "specialists"
    shutil.copytree(public_data / "collections/voltagent/categories", folder)
    configure(repo, ["claude", "opencode"])
    sync(repo)
    names = {split(file.read_text())[0]["name"] for file in (repo.root / ".claude/agents").iterdir()}
    assert len(names) == 158
    listed = set(re.findall(r"- ([\w.-]+): ", run_host(host, repo.root, [Say("done")]).seen()))
    assert names - listed == set()
