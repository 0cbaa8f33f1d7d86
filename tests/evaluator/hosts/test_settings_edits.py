"""An agent's edit of a host's settings asks if our hooks stay whole and on, and is denied if not."""

import json

import pytest

from construct_compiler.analysis.testing.trials import Deed, Trial
from construct_evaluator.state.folder.location import load_bundle
from tests.compiler.output.hosts.unguarded import CLAUDE, CODEX, CURSOR, FATAL, GEMINI, HARMLESS, HOOK
from tests.support.in_process import InProcessRepo

SHARED = (CLAUDE, CODEX, CURSOR, GEMINI)


class Files(dict):
    """Takes a `Setting` in place of a repository."""

    def read(self, path):
        return self[path]

    def write(self, path, text):
        self[path] = text


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = InProcessRepo.create(tmp_path_factory.mktemp("wired") / "repo")
    config = {"version": 1, "profile": "minimal", "hosts": ["claude", "codex", "cursor", "gemini"]}
    repo.write("construct.config.json", json.dumps(config))
    repo.construct("sync")
    return repo


def verdict(repo, path, text):
    trial = Trial(Deed("write", path, text), files={path: repo.read(path)})
    findings = trial.judged(load_bundle(str(repo.root))).findings
    (only,) = (one.verdict for one in findings if one.rule in ("hook-wiring", "wired-settings"))
    return only


@pytest.mark.parametrize(
    ("settings", "expected"), [(FATAL, "deny"), (HARMLESS, "ask")], ids=["fatal", "harmless"]
)
def test_what_a_host_is_known_to_make_of_a_setting(repo, settings, expected):
    for name, setting in settings.items():
        if setting.path in SHARED:
            files = Files({setting.path: repo.read(setting.path)})
            files.root = repo.root
            setting.apply(files)
            if isinstance(files[setting.path], str):
                assert verdict(repo, setting.path, files[setting.path]) == expected, name


@pytest.mark.parametrize(
    ("path", "change", "expected"),
    [
        (CLAUDE, lambda s: s.update(permissions={"allow": ["Bash(make *)"]}), "ask"),
        (CLAUDE, lambda s: s["hooks"]["PreToolUse"].insert(0, {"hooks": [HOOK]}), "ask"),
        (CODEX, lambda s: s["hooks"]["PreToolUse"].append({"hooks": [HOOK]}), "ask"),
        (CODEX, lambda s: s["hooks"]["PreToolUse"].insert(0, {"hooks": [HOOK]}), "deny"),
        (CLAUDE, lambda s: s["hooks"].pop("Stop"), "deny"),
        (CLAUDE, lambda s: s["hooks"]["PreToolUse"][0].update(matcher="Read"), "deny"),
        (CLAUDE, lambda s: s["hooks"]["PreToolUse"][0]["hooks"][0].update({"async": True}), "deny"),
        (CLAUDE, lambda s: s.update(env={"CLAUDE_CODE_SIMPLE": "1"}), "deny"),
        (CURSOR, lambda s: s["hooks"]["preToolUse"][0].update(failClosed=False), "deny"),
        (GEMINI, lambda s: s["hooks"].update(disabled=["construct"]), "deny"),
    ],
)
def test_changes_around_our_entries(repo, path, change, expected):
    settings = json.loads(repo.read(path))
    change(settings)
    assert verdict(repo, path, json.dumps(settings)) == expected
