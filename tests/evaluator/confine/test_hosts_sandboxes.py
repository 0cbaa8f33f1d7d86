"""What sync writes into the hosts' own sandboxes, and that the real hosts obey it."""

import json
import shutil
import sys
import tomllib

import pytest

from construct_compiler.base.project import Project
from construct_compiler.output.sync.rendering import render_project
from tests.evaluator.confine.conftest import FILES, POLICY, Confined
from tests.support.hosts import Shell, run_host
from tests.support.template import committed_project

NO_PASTING = 'gate no-pasting {\n  on fetch "*.paste.example", "example.com/admin/*"\n  deny "No."\n}\n'
USERS = {
    ".claude/settings.json": '{"sandbox": {"enabled": true, "filesystem": {"denyWrite": ["./mine"]}}}\n',
    ".codex/config.toml": '# Mine.\nsandbox_mode = "read-only"\n',
    ".cursor/sandbox.json": '{"type": "workspace_readonly", "networkPolicy": {"deny": ["mine.example"]}}\n',
    ".gemini/settings.json": '{"security": {"toolSandboxing": false}}\n',
    ".geminiignore": "mine/\n",
}
SCRIPT = """
for place in src vendor; do (echo x > $place/made.txt) 2>/dev/null && echo "wrote $place"; done
cat keys/deploy src/a.secret src/app.py 2>/dev/null || true
"""


@pytest.fixture(scope="session")
def all_hosts(tmp_path_factory):
    files = FILES | {".construct/org/policy/main.cx": POLICY + NO_PASTING, "tries.sh": SCRIPT}
    files["src/a.secret"] = "hidden words\n"
    return committed_project(tmp_path_factory, files, "--hosts", "claude,codex,cursor,gemini,opencode")


@pytest.fixture
def project(all_hosts, tmp_path):
    return Confined(shutil.copytree(all_hosts, tmp_path.resolve() / "project", symlinks=True))


def codex_settings(project):
    return tomllib.loads(project.read(".codex/config.toml"))


def test_each_host_gets_what_it_can_say_and_the_rest_is_reported(project):
    done = project.configure(confine=True)
    assert json.loads(project.read(".claude/settings.json"))["sandbox"] == {
        "filesystem": {
            "denyWrite": ["./.construct/generated", "./vendor"],
            "denyRead": ["./keys", "./**/*.secret", "~/diary.txt"],
        },
        "network": {"deniedDomains": ["*.paste.example"]},
    }
    assert codex_settings(project)["default_permissions"] == "construct"
    assert json.loads(project.read(".cursor/sandbox.json")) == {
        "networkPolicy": {"deny": ["*.paste.example"]}
    }
    assert "\n/keys\n/**/*.secret\n" in project.read(".cursorignore")
    said = " ".join((done.stdout + done.stderr).split())
    for words in (
        "`frozen`",
        "`no-pasting`",
        "`private` (",
        "holds no fence",
        "on OpenCode, `confine` does nothing",
    ):
        assert words in said
    project.construct("sync", "--check")


@pytest.mark.parametrize("ending", ["off", "uninstall"])
def test_the_users_settings_stand_and_come_back_as_they_were(project, ending):
    project.construct("uninstall")
    for path, text in USERS.items():
        project.write(path, text)
    if not (project.root / "construct.config.json").exists():
        project.construct("init", "--hosts", "claude,codex,cursor,gemini")
    project.construct("sync")
    before = {path: project.read(path) for path in USERS}

    done = project.configure(confine=True)
    assert "your own choice of sandbox stands" in done.stdout + done.stderr
    claude = json.loads(project.read(".claude/settings.json"))["sandbox"]
    assert (claude["enabled"], claude["filesystem"]["denyWrite"][0]) == (True, "./mine")
    assert codex_settings(project).keys() >= {"sandbox_mode", "permissions"}
    assert "default_permissions" not in codex_settings(project)
    assert json.loads(project.read(".cursor/sandbox.json"))["type"] == "workspace_readonly"
    assert json.loads(project.read(".gemini/settings.json"))["security"] == {"toolSandboxing": False}

    project.configure(confine=False) if ending == "off" else project.construct("uninstall")
    assert {path: project.read(path) for path in USERS} == (before if ending == "off" else USERS)
    assert not (project.root / ".cursorignore").exists()


def test_a_stricter_codex_sandbox_in_the_home_is_not_overridden(project, home):
    (home / ".codex").mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text('sandbox_mode = "read-only"\n')
    project.configure(confine=True)
    assert "default_permissions" not in codex_settings(project)
    # A teammate's clone renders the same.
    (home / ".codex/config.toml").unlink()
    project.commit()
    assert not any(getattr(one, "keys", ()) == ("default_permissions",) for one in outputs_of(project))


def outputs_of(project):
    return render_project(Project(project.root)).outputs


def test_claude_codes_sandbox_is_switched_on_only_on_macos_and_skips_no_prompt(project, monkeypatch):
    def local_sandbox():
        entries = (
            one for one in outputs_of(project) if one.local and getattr(one, "keys", [0])[0] == "sandbox"
        )
        return {one.keys[1]: one.value for one in entries}

    project.configure(confine=True)
    assert local_sandbox() == {}
    monkeypatch.setattr(sys, "platform", "darwin")
    assert local_sandbox() == {"enabled": True, "autoAllowBashIfSandboxed": False}


@pytest.mark.hosts
@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_the_real_host_holds_a_script(project, host):
    project.configure(confine=True)
    run = run_host(host, project.root, [step := Shell("sh tries.sh")], own_sandbox=True)
    assert "answer = 42" in run.result(step)
    assert "wrote src" in run.result(step)
    assert "hidden words" not in run.result(step)
    # Gemini CLI has no way to deny a write.
    assert (project.root / "vendor/made.txt").exists() == (host == "gemini")
