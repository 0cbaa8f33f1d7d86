"""Each setting that doctor calls fatal really turns the host's hooks off."""

import json

import pytest

from construct_compiler.hosts.health import disabled_hooks
from tests.support.hosts import Say, Shell, run_host

GATE = 'gate guarded { on write "guarded.txt" deny "Not this file." }'


@pytest.mark.hosts
@pytest.mark.parametrize(
    ("host", "path", "setting"),
    [
        ("claude", ".claude/settings.local.json", {"disableAllHooks": True}),
        ("copilot", ".github/copilot/settings.json", {"disableAllHooks": True}),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"disabled": ["construct"]}}),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
    ],
)
def test_a_switch_is_reported_exactly_when_the_gate_stops_holding(session, repo, host, path, setting):
    def gate_holds():
        run_host(host, repo.root, [Shell("echo x > guarded.txt"), Say("done")])
        return not (repo.root / "guarded.txt").exists()

    session.configure(host)
    repo.write(".construct/org/policy/a.cx", GATE)
    session.sync()
    assert gate_holds()
    assert disabled_hooks(str(repo.root), [host]) == []
    if isinstance(setting, dict):
        setting = json.dumps((session.json(path) if (repo.root / path).exists() else {}) | setting)
    repo.write(path, setting)
    assert not gate_holds()
    assert [one.span.path for one in disabled_hooks(str(repo.root), [host])] == [path]
