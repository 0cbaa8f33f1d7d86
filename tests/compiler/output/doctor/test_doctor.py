"""`construct doctor` finds each fault, and repairs none."""

import json

import pytest

from construct_compiler.output.doctor.run import examine
from construct_compiler.output.hosts.trust import our_hooks
from construct_compiler.source.host_tables.raw import HOSTS


def findings(session):
    found = [(check.name, one) for check in examine(session.project) for one in check.findings]
    assert all(one.help for _, one in found)
    return {(name, one.code) for name, one in found if one.severity == "error"}


def test_doctor_passes_a_healthy_project_on_every_host(session, repo):
    session.configure(*HOSTS, profile="rnd")
    session.sync()
    before = repo.files()
    result = json.loads(repo.construct("doctor", "--json").stdout)
    summaries = {check["name"]: check["summary"] for check in result["checks"]}
    assert all("denied" in summaries[host] for host in HOSTS)
    assert "%" in summaries["contracts"]
    assert {one["check"] for one in result["diagnostics"] if one["code"] == "not-trusted"} == {
        "codex",
        "copilot",
        "gemini",
    }
    assert repo.files() == before


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (".construct/org/policy/a.cx", 'gate a { on write "x" deny "No." }', ("bundle", "stale-bundle")),
        (".construct/org/policy/a.cx", "gate {", ("sources", "syntax")),
        (".claude/agents/a.md", "edited", ("drift", "hand-edited")),
        (".claude/settings.json", "{}", ("claude", "probe-failed")),
        (".claude/settings.local.json", '{"disableAllHooks": true}', ("claude", "hooks-disabled")),
        (".claude/settings.local.json", '{"model": 5}', ("claude", "hooks-disabled")),
        (
            ".construct/generated/construct_evaluator/launcher.sh",
            "exit 0",
            ("claude", "probe-failed"),
        ),
        (".git/hooks/commit-msg", "#!/bin/sh\n", ("git", "no-git-hooks")),
    ],
)
def test_doctor_finds_each_fault(session, repo, path, content, expected):
    session.configure("claude")
    session.specialist("a")
    session.sync()
    repo.write(path, content)
    assert expected in findings(session)


def test_doctor_follows_codexs_trust_in_each_hook(session, repo, home):
    session.configure("codex")
    session.sync()
    config = f'[projects."{repo.root}"]\ntrust_level = "trusted"\n'
    repo.write(str(home / ".codex/config.toml"), config)
    assert findings(session) == {("codex", "not-trusted")}
    hooks = our_hooks(session.json(".codex/hooks.json"))
    for hook in hooks:
        config += (
            f'[hooks.state."{repo.root}/.codex/hooks.json:{hook.key}"]\ntrusted_hash = "{hook.digest}"\n'
        )
    repo.write(str(home / ".codex/config.toml"), config.replace(hooks[0].digest, "sha256:0"))
    assert findings(session) == {("codex", "not-trusted")}
    assert "not approved as they now are" in repo.construct("sync").stderr
    repo.write(str(home / ".codex/config.toml"), config)
    assert repo.construct("sync").stderr == ""
    assert findings(session) == set()


def test_doctor_names_differences_between_hosts_and_exits_1_on_drift(session, repo):
    session.configure("claude", "codex")
    session.sync()
    repo.write(".claude/agents/mine.md", "mine")
    repo.write(".cursor/rules/mine.mdc", "mine")
    (repo.root / ".codex/hooks.json").unlink()
    output = repo.construct("doctor", expect=1).stdout
    assert "will not load `.claude/agents/mine.md`" in output
    assert "Cursor is used here" in output
    assert "out of date: `.codex/hooks.json`" in output


def test_doctor_warns_that_no_host_is_set_up(session, repo):
    session.configure()
    session.sync()
    assert "no tool call is checked" in repo.construct("doctor").stdout


def test_doctors_probe_is_not_counted_as_a_denial(session, repo):
    session.configure("claude")
    session.sync()
    repo.construct("doctor")
    assert json.loads(repo.construct("status", "--json").stdout)["denials"] == []
    assert json.loads(repo.construct("audit", "log", "--json").stdout) == []
    probes = json.loads(repo.construct("audit", "log", "--json", "--session", "construct-doctor").stdout)
    assert {record["verdict"] for record in probes} == {"deny"}
